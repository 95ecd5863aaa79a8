#include "advisor/placement/speedups.h"

#include <algorithm>

#include "common/base/quantities.h"

namespace sadvise::placement {
namespace {

// Assumed: two savings are never all that there is.
constexpr double kLeastRest = 0.1;

// In the order of Speedup.
constexpr auto kSpeedupWords = Names("", "faster copies", "reused allocations", "MPS");

}  // namespace

// Such a run is not traced, so a job that names its tracing gets none.
void ProposeSpeedup(Speedup speedup, const JobContext& job, record::Ticket& ticket) {
  if (job.Allows(speedup) && !job.request.script.empty() && job.resources.UsesGpu() &&
      !job.request.options.contains("offload-trace"))
    ticket.speedups.insert(speedup);
}

bool StartsItsOwnMps(const JobContext& job) {
  return std::ranges::any_of(job.words, [](const std::string& word) {
    return Contains(word, "cuda-mps") || Contains(word, "CUDA_MPS_");
  });
}

Candidates SpeedupCandidates(record::Change change, const record::Ticket& ticket) {
  if (!ticket.speedups.contains(ParseName<Speedup>(Name(change)).value())) return {};
  Candidates candidates{{.change = change, .billing = ticket.billing}};
  for (record::CandidateChange offer : ticket.gpu_offers) {
    if (std::exchange(offer.change, change) != record::Change::kMoreCores) continue;
    offer.with = {Speedup::kMoreCores};
    candidates.push_back(std::move(offer));
  }
  return candidates;
}

std::optional<Estimate> AfterSaving(const record::RunRecord& baseline, double seconds) {
  const double wall = baseline.measured.seconds;
  if (!(seconds > 0 && seconds < wall)) return std::nullopt;
  Estimate estimate = record::Scaled(baseline.measured, 1 - seconds / wall);
  estimate.low = std::max(wall - 1.2 * seconds, estimate.seconds / 2);
  estimate.high = wall;
  estimate.basis = Basis::kModelled;
  return estimate;
}

std::string DescribeSpeedups(const record::CandidateChange& candidate, const Moves& /*moves*/) {
  std::string text;
  const std::set<Speedup> speedups = candidate.Speedups();
  for (const Speedup speedup : speedups) {
    if (!text.empty()) text += speedup == *speedups.rbegin() ? " and " : ", ";
    text += speedup == Speedup::kMoreCores ? FormatCores(candidate.cores)
                                           : kSpeedupWords.at(static_cast<std::size_t>(speedup));
  }
  return text;
}

std::string TriedOrStaysWithSpeedups(const Plan& plan) {
  return Format("{} {}", plan.trial ? "is tried with" : "keeps", DescribeSpeedups(plan.candidate));
}

void SetVariablesOf(const record::CandidateChange& candidate, const JobContext& job,
                    const record::Evidence& evidence, Environment& environment) {
  std::set<record::Change> changes{candidate.change};
  std::string& list = environment[kCarriedApplyVariable];
  for (const Speedup speedup : candidate.Speedups()) {
    changes.insert(ParseName<record::Change>(Name(speedup)).value());
    if (speedup != Speedup::kMoreCores)
      list += Format("{}{}", list.empty() ? "" : ",", Name(speedup));
  }
  if (list.empty()) environment.erase(kCarriedApplyVariable);
  for (const record::Change change : changes) {
    if (const auto set = KindOf(change).set_variables) set(job, evidence, environment);
  }
}

std::optional<Plan> Combined(const Plan& settled, const Plan& alone, const Estimate& baseline) {
  const std::set<Speedup> had = settled.candidate.Speedups();
  const auto own = ParseName<Speedup>(Name(alone.change()));
  if (!own || had.empty() || had.contains(*own) || !alone.expected ||
      (settled.candidate.cores > 0 && settled.candidate.cores != alone.candidate.cores))
    return std::nullopt;
  Plan plan = alone;
  plan.candidate.with.insert(had.begin(), had.end());
  const double before = settled.expected->seconds;
  const auto rest = [&](double seconds) {
    return std::max(before - (baseline.seconds - seconds), kLeastRest * before);
  };
  plan.expected =
      record::Scaled(*alone.expected, rest(alone.expected->seconds) / alone.expected->seconds);
  plan.expected->low = rest(alone.expected->low);
  plan.expected->high = before;
  return plan;
}

}  // namespace sadvise::placement
