#include "advisor/decide/choice.h"

#include <algorithm>
#include <limits>

#include "advisor/decide/way_back.h"
#include "advisor/model/quantities.h"

namespace sadvise {
namespace {

std::string Describe(const ChangeOffer& offer, const Moves& moves) {
  if (offer.change == Change::kBatch) return Format("{}=batch", kModeVariable);
  const Move& move = moves.at({offer.change, offer.gres});
  return Format("partition {}, {}", move.partition,
                offer.gres.empty() ? SayCores(move.tasks * move.cpus_per_task) : offer.gres);
}

Choice Explain(const Plan& plan, const Evidence& evidence, const Moves& moves) {
  const RunRecord& baseline = *evidence.Baseline();
  const std::string expected = plan.expected
                                   ? Format("{} {}", plan.trial ? "predicted" : "measured",
                                            SayDuration(plan.expected->seconds))
                                   : "its declared gpu path";
  return {plan, !plan.trial,
          Format("{} {} ({} against {}; evidence: job {})", plan.trial ? "trying" : "staying on",
                 Describe(plan.offer, moves), expected, SayDuration(baseline.measured.seconds),
                 plan.trial ? baseline.job : evidence.Last(plan.change())->job)};
}

// `change` might pay, but has no way back.
std::string SayNoWayBack(Change change, const std::string& why) {
  const std::string_view choice = change == Change::kToGpu ? "gpu" : Name(change);
  const std::string remedy = ParseName<Way>(choice)
                                 ? Format("; --offload={} takes that path at your own risk", choice)
                                 : "";
  return Format("a run on its {} path must be able to go back, but {}{}", Name(change), why,
                remedy);
}

}  // namespace

std::string WhyRevoked(Change change, const Evidence& evidence) {
  if (!evidence.Failed(change) && !evidence.Unproven(change)) return "";
  const RunRecord& run = *evidence.Last(change);
  const WorkCheck& check = run.ending.check;
  const auto say = [&](std::string_view what, std::string_view more = "") {
    return Format("its {} path {} in job {}{}", Name(change), what, run.job, more);
  };
  if (check.result == Proof::kIgnored) return say("changed nothing", Format(": {}", check.reason));
  if (run.MayBeConfirmed()) {
    return say(check.result == Proof::kLess ? "fell short" : "could not be checked",
               Format(": {}. If that run did all its work, type `sadvise confirm {}`", check.reason,
                      run.job));
  }
  const bool cancelled = run.ending.stopped && !run.RanToLimit();
  return say(run.ending.overran ? "took far too long"
             : cancelled        ? "was cut short"
                                : "failed",
             Format(" (`sadvise forget {}` starts afresh)", run.job));
}

Choice AsSubmitted(std::string_view why) {
  return {.account = Format("running as submitted: {}", why)};
}

std::string WhatHinders(const Evidence& evidence, const Ticket& ticket, const Policy& policy) {
  if (std::string why = WhyIncomparable(evidence); !why.empty()) return why;
  const auto best = [&](const std::vector<ChangeOffer>& offers) {
    return ChoosePlan(evidence, offers, ticket, policy.criteria, true).change();
  };
  std::vector<ChangeOffer> offers = SafeOffers(ticket, evidence);
  if (const Change change = best(OpenOffers(ticket));
      change != Change::kNone && best(offers) == Change::kNone) {
    return SayNoWayBack(change, WhyNoWayBack(change, ticket, evidence));
  }
  if (ticket.too_large_to_try && best(offers) != Change::kNone) {
    return Format(
        "a large array moves only after a measured trial: submit it once with at most "
        "{} of its tasks",
        policy.trial_tasks);
  }
  if (best(offers) != Change::kNone) return "";
  for (ChangeOffer& offer : offers) offer.wait_seconds = 0;
  if (const Change change = best(offers); change != Change::kNone) {
    return Format("the queue on its {} path would take the gain", Name(change));
  }
  ChangeOffer cpus = ticket.cpu;
  cpus.change = Change::kCpu;
  if (ticket.paths.contains(Way::kCpu) && best({cpus}) == Change::kCpu) return ticket.cpu_obstacle;
  Criteria fearless = policy.criteria;
  fearless.max_slowdown = std::numeric_limits<double>::infinity();
  if (const Plan plan = ChoosePlan(evidence, offers, ticket, fearless, true); plan.expected) {
    return Format("its {} path might take {}, over {} times as long (max_slowdown)",
                  Name(plan.change()), SayDuration(plan.expected->high),
                  policy.criteria.max_slowdown);
  }
  return ticket.gpu_obstacle;
}

Choice Chooser::ByName(Way way) const {
  const auto as_asked = [&](const ChangeOffer& offer) {
    return Choice{{offer}, false, Format("{}, as asked", Describe(offer, moves))};
  };
  if (way == Way::kBatch) return as_asked({.change = Change::kBatch, .billing = ticket.billing});
  if (way == Way::kCpu) {
    return ticket.cpu_obstacle.empty() ? as_asked(ticket.cpu) : AsSubmitted(ticket.cpu_obstacle);
  }
  std::vector<ChangeOffer> offers = ticket.gpu_offers;
  if (way == Way::kShared) {
    const RunRecord* baseline = evidence.Baseline();
    if (!ticket.gpu_obstacle.empty()) return AsSubmitted(ticket.gpu_obstacle);
    if (baseline == nullptr) return AsSubmitted("a first run shows which part of a GPU it needs");
    std::erase_if(offers, [&](const ChangeOffer& offer) {
      return offer.change != Change::kShared || !Holds(offer, baseline->gpus);
    });
    if (offers.empty()) return AsSubmitted("no part of a GPU is known to hold it");
    return as_asked(std::ranges::min(offers, {}, &ChangeOffer::share));
  }
  if (ticket.submission.on_cpus) {
    return offers.empty() ? AsSubmitted(ticket.gpu_obstacle) : as_asked(offers.front());
  }
  offers = SafeOffers(ticket, evidence);
  std::erase_if(offers,
                [](const ChangeOffer& offer) { return offer.change != Change::kFewerGpus; });
  const Plan plan = ChoosePlan(evidence, offers, ticket, policy.criteria,
                               !trial_under_way && !ticket.too_large_to_try);
  if (plan.change() != Change::kNone) return Explain(plan, evidence, moves);
  return {.account = Format("{}=gpu, as asked", kModeVariable)};
}

Choice Chooser::ByEvidence() const {
  if (evidence.Baseline() == nullptr) {
    return {.account = "first run of this job: profiling it as submitted"};
  }
  const auto choose = [&](bool may_try) {
    return ChoosePlan(evidence, SafeOffers(ticket, evidence), ticket, policy.criteria,
                      may_try && !ticket.too_large_to_try);
  };
  const Plan plan = choose(!trial_under_way);
  if (plan.change() != Change::kNone) return Explain(plan, evidence, moves);
  if (choose(true).trial) return AsSubmitted("a trial of this job is under way");
  for (const Change change : Enumerators<Change>()) {
    if (const std::string why = WhyRevoked(change, evidence); !why.empty()) return AsSubmitted(why);
  }
  if (const std::string why = WhatHinders(evidence, ticket, policy); !why.empty()) {
    return AsSubmitted(why);
  }
  return AsSubmitted(
      Format("no path that it declares does better (evidence: job {})", evidence.Baseline()->job));
}

}  // namespace sadvise
