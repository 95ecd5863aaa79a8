// What a job's own threads did, as sampled from outside. It holds the names of files and functions,
// and never source text or values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/base/names.h"

namespace sadvise::inline profile {

// A frame of Python has a file and no module. One of native code has a module. A named span of an
// imported trace has neither.
struct StackFrame {
  std::string function;
  std::string file;
  std::uint32_t line = 0;
  std::string module;
  std::uint64_t offset = 0;    // in the program itself, until the step's end turns it into a line
  bool calls_gpu = false;      // its line has a call that waits for the GPU, such as .item()
  std::uint32_t build_id = 0;  // of the program, until the step's end
  auto operator<=>(const StackFrame&) const = default;
};

// A running thread may also be waiting for a core. A peer is whatever a socket or a poll waits for.
enum class ThreadState : std::uint8_t { kRunning, kFile, kChild, kPeer, kAsleep };
constexpr auto NamesOf(ThreadState /*tag*/) {
  return Names("running", "file", "child", "peer", "asleep");
}

// A run is divided into at most this many equal steps. When they are used up, each two become one.
inline constexpr std::size_t kHostSteps = 64;

// The wall time that the samples of one stack stand for, and what else went on in it.
struct StackTime {
  std::uint64_t ns = 0;
  std::uint64_t gpu_idle_ns = 0;    // by the GPU's busy share; exact in an imported trace
  std::uint64_t gpu_unused_ns = 0;  // with a busy share of 0
  std::uint64_t cpu_ns = 0;         // of all the step's threads on the node
  std::uint64_t own_cpu_ns = 0;     // of those in the sampled process
  std::uint64_t queued_ns = 0;      // for which the step's threads waited for a core
  std::uint64_t launches = 0;       // only an imported trace can tell
  std::uint64_t steps = 0;          // a bit for each step of the run in which it was seen

  StackTime& operator+=(const StackTime& other) {
    ns += other.ns;
    gpu_idle_ns += other.gpu_idle_ns;
    gpu_unused_ns += other.gpu_unused_ns;
    cpu_ns += other.cpu_ns;
    own_cpu_ns += other.own_cpu_ns;
    queued_ns += other.queued_ns;
    launches += other.launches;
    steps |= other.steps;
    return *this;
  }
};

struct StackGroup {
  std::vector<std::uint32_t> frames;  // indexes into HostProfile::frames, outermost first
  std::uint32_t pid = 0;              // of a process that used CUDA; else 0
  bool worker = false;                // of a process beside the one that the run waited for
  ThreadState state = ThreadState::kRunning;
  StackTime time;
};

// Means over one step of the run, of all the job's processes on the node.
struct HostStep {
  double cores = 0;
  std::uint64_t memory_bytes = 0;
};

// The stacks that are not a worker's add up to the time that was watched.
struct HostProfile {
  std::uint64_t start_unix_ns = 0;
  double step_seconds = 0;
  std::vector<HostStep> steps;
  std::vector<StackFrame> frames;
  std::vector<StackGroup> stacks;  // longest first
  std::uint64_t samples = 0;
  std::vector<std::string> notes;  // what could not be sampled, and why
};

}  // namespace sadvise::inline profile
