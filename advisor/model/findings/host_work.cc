#include <algorithm>
#include <cmath>

#include "advisor/model/finding_rules.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Assumed, of the work that is too long to hide behind the kernels: what eight threads take away.
constexpr double kSpedUpShare = 0.85;
// Assumed, of work that already runs on several threads: what doubling them takes away.
constexpr double kDoubledShare = 0.4;
constexpr double kOneCore = 1.3;

constexpr Wordings kHostRemedy{
    .cuda =
        "Prepare the next piece on more threads while the GPU works, or move that work to the GPU.",
    .pytorch =
        "Do that work on the GPU with torch operations, or in the Dataset, where the "
        "DataLoader's workers do it ahead.",
    .cupy = "Do that work with CuPy, on whole arrays, so that it runs on the GPU.",
    .jax = "Move that work into the jitted function, or do it ahead in other processes.",
    .openmp = "Run that loop in parallel, or offload it too.",
    .openacc = "Run that loop in parallel, or offload it too."};
constexpr const char* kThreadsRemedy =
    "It runs on one core. If the program has threads, ask for --cpus-per-task=8 and set "
    "OMP_NUM_THREADS=8; else move that work to the GPU.";
constexpr const char* kWaitingRemedy =
    "Take that wait out of the loop, or leave it to another thread while the GPU goes on.";

// The cores on which a compiled program does that work, or 0 if it is under two.
int ThreadsOf(const HostCause& cause) {
  if (cause.in_python || cause.activity != HostActivity::kOwnWork || cause.time.ns == 0) return 0;
  const auto cores =
      static_cast<int>(std::lround(Seconds(cause.time.own_cpu_ns) / Seconds(cause.time.ns)));
  return cores >= 2 ? cores : 0;
}

std::string Remedy(const HostCause& cause, Framework framework) {
  if (cause.activity == HostActivity::kWaiting) return kWaitingRemedy;
  if (const int threads = ThreadsOf(cause); threads > 0) {
    return Format(
        "It runs on {} cores. If the node has them, ask for --cpus-per-task={} and as many "
        "threads; or have the program do that work on the GPU, or less often.",
        threads, 2 * threads);
  }
  const bool one_core =
      cause.time.cpu_ns > 0 && Seconds(cause.time.cpu_ns) < kOneCore * Seconds(cause.time.ns);
  return one_core && !cause.in_python ? kThreadsRemedy : kHostRemedy.For(framework);
}

const char* Verb(const HostCause& cause) {
  if (cause.activity != HostActivity::kWaiting) return "works";
  if (cause.state == ThreadState::kChild) return "waits for another program";
  return cause.state == ThreadState::kPeer ? "waits for the network" : "sleeps";
}

std::optional<Finding> FindHostWork(const FindingContext& context, RemainingTime& remaining) {
  const bool exact = context.run.imported;
  const HostCause* largest = nullptr;
  double seconds = 0;
  double threaded = 0;
  for (const HostCause& cause : remaining.causes) {
    // A wait with no line to show for it may well be one for the GPU.
    const bool counts = cause.activity == HostActivity::kOwnWork ||
                        (cause.activity == HostActivity::kWaiting && !cause.place.empty());
    if (!counts || !(cause.recurs || exact)) continue;
    seconds += cause.seconds;
    if (ThreadsOf(cause) > 0) threaded += cause.seconds;
    if (largest == nullptr || cause.seconds > largest->seconds) largest = &cause;
  }
  if (largest == nullptr) return std::nullopt;
  const double threaded_share = seconds > 0 ? threaded / seconds : 0;
  // A sample on the owner's line may be of a call that drives the GPU. The trace tells how much is
  // not.
  if (!exact && !context.trace.pauses.empty()) seconds = std::min(seconds, remaining.host.between);
  const double hidden = std::min(seconds, remaining.kernel);
  const double saving = remaining.TakeFromHost(
      std::lerp(std::lerp(hidden, seconds, kSpedUpShare), kDoubledShare * seconds, threaded_share));
  TakeUpTo(remaining.host.between, seconds - saving);  // or starved_gpu would name it again
  return Finding{.saving_seconds = saving,
                 .evidence = Format("The GPU idles while the host {}", Verb(*largest)),
                 .place = largest->place,
                 .remedy = Remedy(*largest, context.framework)};
}

}  // namespace

const FindingRule kHostWork{.name = "host_work",
                            .short_name = "host work between GPU steps",
                            .needs = Signal::kSampler,
                            .option = SavingOption::kGpu,
                            .find = FindHostWork};

}  // namespace sadvise::model
