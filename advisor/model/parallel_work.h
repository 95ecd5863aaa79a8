// Whether a sample of a job on CPUs shows work that a GPU would do faster.
#pragma once

#include <optional>

#include "common/profile/host_profile.h"

namespace sadvise::model {

enum class ParallelWork : std::uint8_t {
  kTensors,
  kFactorisations,
  kFfts,
  kProducts,
  kArrays,
  kLoops
};

inline constexpr double kThreadedCores = 1.5;

// Whether the process kept more than one core busy under this stack.
bool IsThreaded(const StackGroup& stack);

class WorkReader {
 public:
  explicit WorkReader(const HostProfile& profile);

  // Nothing for serial code, and for a library that is preparing a call.
  std::optional<ParallelWork> WorkIn(const StackGroup& stack) const;

  // How much of the time stands for the fixed cost of calls, such as choosing a loop for the
  // arrays' types, or starting threads. The smaller the arrays are, the more samples show it.
  double ShareOfCalling(const StackGroup& stack) const;

 private:
  // The innermost frame but for the C library's, which works for its caller.
  const StackFrame& WorkingFrame(const StackGroup& stack) const;
  bool IsUnderOpenMp(const StackGroup& stack) const;
  bool EndsInOverhead(const StackGroup& stack) const;
  bool IsBlasInsideSerialCode(const StackGroup& stack) const;
  bool IsOnWholeArrays(const StackGroup& stack) const;

  const HostProfile& profile_;
  bool numpy_is_stripped_ = false;  // of its functions' names, as in Debian
  bool loops_are_short_ = false;    // OpenMP spends most of its time starting and ending them
};

}  // namespace sadvise::model
