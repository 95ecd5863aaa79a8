#include "advisor/decide/plan.h"

namespace sadvise {
namespace {

constexpr double kHeadroom = 1.25;
constexpr double kMostCopyShare = 0.5;

std::optional<Estimate> Predict(const ChangeOffer& offer, const RunRecord& baseline) {
  if (offer.change == Change::kBatch) return baseline.batch;
  if (offer.change == Change::kCpu) return baseline.cpu;
  if (offer.change == Change::kToGpu) return std::nullopt;
  const double busy = offer.change == Change::kShared ? baseline.gpus.busy_share : 0;
  Estimate estimate = Scaled(baseline.measured, 1 + busy);
  estimate.low = baseline.measured.low;
  if (busy > 0) {
    estimate.high =
        std::max(estimate.high, baseline.measured.seconds * (1 - busy + busy / offer.share));
  }
  estimate.basis = Basis::kAssumed;
  return estimate;
}

}  // namespace

bool Holds(const ChangeOffer& offer, const GpuUse& use) {
  if (offer.change == Change::kFewerGpus) return use.needed > 0 && offer.gpus >= use.needed;
  if (offer.change != Change::kShared) return true;
  return use.peak_memory_mb > 0 && use.peak_memory_mb * kHeadroom <= offer.gpu_memory_mb &&
         use.busy_share * kHeadroom <= offer.share && use.copy_share < kMostCopyShare;
}

Estimate Billed(Estimate estimate, std::optional<double> billing_per_hour) {
  if (billing_per_hour) estimate.cost = *billing_per_hour * estimate.seconds / 3600;
  return estimate;
}

Options Billed(Options options, const Ticket& ticket) {
  if (options.gpu) options.gpu = Billed(*options.gpu, ticket.billing);
  if (options.batch) options.batch = Billed(*options.batch, ticket.billing);
  if (options.cpu) options.cpu = Billed(*options.cpu, ticket.cpu.billing);
  return options;
}

std::vector<ChangeOffer> OpenOffers(const Ticket& ticket) {
  if (!ticket.obstacle.empty()) return {};
  std::vector<ChangeOffer> offers = ticket.gpu_offers;
  if (ticket.paths.contains(Way::kBatch) && !ticket.submission.on_cpus) {
    offers.push_back({.change = Change::kBatch, .billing = ticket.billing});
  }
  if (ticket.paths.contains(Way::kCpu) && ticket.cpu_obstacle.empty()) {
    offers.emplace_back(ticket.cpu).change = Change::kCpu;
  }
  return offers;
}

std::string WhyIncomparable(const Evidence& evidence) {
  const RunRecord* baseline = evidence.Baseline();
  if (baseline == nullptr || !baseline->RanToLimit() || baseline->ending.work > 0) return "";
  return Format("it runs to its time limit and counts no work (see {})", kProgressVariable);
}

Plan ChoosePlan(const Evidence& evidence, const std::vector<ChangeOffer>& offers,
                const Ticket& ticket, const Criteria& criteria, bool may_try) {
  const RunRecord* baseline = evidence.Baseline();
  if (baseline == nullptr || !WhyIncomparable(evidence).empty()) return {};
  const double limit_seconds = ticket.submission.time_limit_minutes * 60.0;
  std::vector<Plan> plans;
  std::vector<Estimate> with_waits;
  for (const ChangeOffer& offer : offers) {
    // Once one size has been tried, trying others would never end.
    const RunRecord* tried = evidence.Last(offer.change);
    if (tried != nullptr ? tried->submission.applied.gres != offer.gres : !may_try) continue;
    if (!Holds(offer, baseline->gpus)) continue;
    if (offer.change == Change::kToGpu && tried == nullptr) {
      if (offer.wait_seconds > baseline->measured.seconds) continue;  // no speed makes up for that
      return {offer, true};
    }
    const auto estimate =
        tried != nullptr ? evidence.Measured(offer.change) : Predict(offer, *baseline);
    if (!estimate ||
        (limit_seconds > 0 && !baseline->RanToLimit() && estimate->high > 0.9 * limit_seconds))
      continue;
    plans.push_back({offer, tried == nullptr, Billed(*estimate, offer.billing)});
    Estimate& total = with_waits.emplace_back(*plans.back().expected);
    total.seconds += offer.wait_seconds;
    total.high += offer.wait_seconds;
  }
  const auto best = BestChange(Billed(baseline->measured, ticket.billing), with_waits, criteria);
  return best ? plans[*best] : Plan{};
}

}  // namespace sadvise
