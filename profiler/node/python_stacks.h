// The Python stacks of one process over a few seconds, as py-spy reads them from its memory. The
// process is never stopped.
#pragma once

#include <sys/types.h>

#include "common/base/files.h"
#include "common/profile/host_profile.h"
#include "profiler/node/helper.h"

namespace sadvise::node {

// The main thread's stack from `seconds` into a recording, until the next. Outermost first.
struct TimedStack {
  double seconds = 0;
  std::vector<StackFrame> frames;
};

// Reads py-spy's format `chrometrace`.
std::vector<TimedStack> ParsePythonStacks(std::string_view text);

// py-spy reads from the innermost frame outwards, and loses the rest if the program returns
// meanwhile. Such a stack gets the outer frames of the nearest whole one that entered its folder.
void MendTornStacks(std::vector<TimedStack>& stacks);

// py-spy writes its samples only when it ends, so each recording is a process of its own.
class PythonRecording {
 public:
  // It ends by itself after `seconds`, or with `target`, or with this process.
  PythonRecording(const Path& py_spy, pid_t target, int samples_per_second, int seconds);

  void EndSoon() const { py_spy_.Interrupt(); }  // at its next sample
  bool HasEnded() { return py_spy_.HasEnded(); }
  // Once it has ended. Empty if it could read nothing.
  std::vector<TimedStack> Stacks() const;

 private:
  Descriptor output_;
  Helper py_spy_;
};

}  // namespace sadvise::node
