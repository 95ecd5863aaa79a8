#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

std::optional<Finding> FindSlowCalls(const FindingContext& /*context*/, RemainingTime& remaining) {
  const CauseTotal queries = remaining.TotalOf(HostActivity::kQueries);
  if (!queries.recurs) return std::nullopt;
  const std::string& called = queries.largest.called;
  return Finding{
      .saving_seconds = remaining.TakeFromHost(queries.seconds),
      .evidence = Format("The loop keeps asking about the device{}",
                         called.empty() ? "" : Format(", with {}()", called)),
      .place = queries.largest.place,
      .remedy = "Ask once before the loop. If it is for a log, ask only every 100 steps."};
}

}  // namespace

const FindingRule kSlowCalls{.name = "slow_calls",
                             .short_name = "device queries at every step",
                             .needs = Signal::kSampler,
                             .option = SavingOption::kGpu,
                             .find = FindSlowCalls};

}  // namespace sadvise::model
