#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "advisor/model/rank_list.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// A rank that may run anywhere is near its GPU part of the time.
constexpr double kLeastCopyShareIfUnbound = 0.1;

std::optional<Finding> FindFarRanks(const FindingContext& context, RemainingTime& /*remaining*/) {
  const Run& run = context.run;
  const auto any_far = [](const Binding& binding) { return !binding.far_ranks.empty(); };
  const bool far = std::ranges::any_of(run.bindings, any_far);
  if (!far && Seconds(run.critical.split.copy_ns) < kLeastCopyShareIfUnbound * run.WallSeconds())
    return std::nullopt;
  std::vector<std::uint32_t> ranks;
  const Binding* first = nullptr;
  for (const Binding& binding : run.bindings) {
    const auto& faulty = far ? binding.far_ranks : binding.unbound_ranks;
    ranks.insert(ranks.end(), faulty.begin(), faulty.end());
    if (first == nullptr && !faulty.empty()) first = &binding;
  }
  if (first == nullptr) return std::nullopt;
  const bool one = ranks.size() == 1;
  const bool masks = first->option.starts_with("--cpu-bind");
  return Finding{
      .evidence = Format("Rank{} {} {} on cores far from {} GPU, which slows copies and launches",
                         one ? "" : "s", FormatRanks(ranks), far ? "ran" : "could run",
                         one ? "its" : "their"),
      .remedy = masks ? Format("Give srun {} (for ranks {} on {}).", first->option,
                               FormatRanks(first->ranks), first->node)
                      : Format("Ask Slurm for cores near the GPUs: {}.", first->option)};
}

}  // namespace

const FindingRule kFarFromGpu{.name = "far_from_gpu",
                              .short_name = "ranks far from their GPU",
                              .needs = Signal::kRanks,
                              .find = FindFarRanks};

}  // namespace sadvise::model
