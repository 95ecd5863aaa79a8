#include <algorithm>
#include <cmath>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

constexpr double kFewestWorkers = 4;
constexpr double kMostWorkers = 16;

std::string Remedy(const FindingContext& context, const HostCause& loader, int workers) {
  if (context.framework != Framework::kPytorch &&
      loader.called.find("DataLoader") == std::string::npos) {
    return Format(
        "Load the next batches in {} other processes while the GPU works, and ask for "
        "--cpus-per-task={}.",
        workers, workers + 1);
  }
  if (!loader.with_workers) {
    return Format(
        "The DataLoader has no workers. Set num_workers={}, and ask for --cpus-per-task={}.",
        workers, workers + 1);
  }
  const std::string line =
      BusiestLine(context.run.host_profile, [](const StackGroup& stack) { return stack.worker; });
  return Format(
      "The DataLoader's workers fall behind{}. Raise num_workers and --cpus-per-task, and set "
      "persistent_workers=True.",
      line.empty() ? "" : ", mostly at " + line);
}

// Workers load side by side, and behind the rest of a step.
std::optional<Finding> FindSlowLoader(const FindingContext& context, RemainingTime& remaining) {
  const CauseTotal loading = remaining.TotalOf(HostActivity::kLoadingData);
  if (loading.seconds <= 0) return std::nullopt;
  const double step_seconds = remaining.kernel + remaining.launch + remaining.host.dispatch;
  const double workers =
      std::clamp(std::ceil(1.25 * loading.seconds / std::max(step_seconds, 1e-9)), kFewestWorkers,
                 kMostWorkers);
  const double left = std::max(0.0, loading.seconds / workers - step_seconds);
  return Finding{.saving_seconds = remaining.TakeFromHost(loading.seconds - left),
                 .evidence = "The GPU waits for data",
                 .place = loading.largest.place,
                 .remedy = Remedy(context, loading.largest, static_cast<int>(workers))};
}

}  // namespace

const FindingRule kDataLoading{.name = "data_loading",
                               .short_name = "the GPU waits for data",
                               .needs = Signal::kSampler,
                               .option = SavingOption::kGpu,
                               .find = FindSlowLoader};

}  // namespace sadvise::model
