#include "advisor/service/request_handler.h"

#include <algorithm>
#include <ctime>

#include "common/protocol/channel.h"

namespace sadvise::service {

bool IsTestOnly(std::string_view submit_line) {
  const auto words = Split(submit_line, " ");
  return words.size() > 1 && words[1] == "--test-only";
}

RequestHandler::RequestHandler(const SiteConfig& config, history::Index& index)
    : config_(config),
      index_(index),
      slurm_(config.scan_period, index),
      refresher_(config, index, slurm_) {}

placement::DecisionInputs RequestHandler::Recall(const placement::JobContext& job,
                                                 const std::string& outage) {
  placement::DecisionInputs now{.outage = outage,
                                .token = Format("{:08x}{:08x}", random_(), random_()),
                                .unix_seconds = std::time(nullptr)};
  if (!job.watched) return now;
  const uid_t uid = job.request.uid;
  // Read first, as a trial's record may replace it at any moment.
  const std::string trial = index_.TrialToken(uid, job.identification.identity).value_or("unknown");
  auto records = index_.RecordsOf(uid, job.identification.identity);
  index_condition_.Note(records);
  if (!records) now.outage = "the service cannot read its index";
  if (records) now.records = std::move(*records);
  now.trial_under_way =
      !trial.empty() && std::ranges::count(now.records, trial, &record::RunRecord::token) == 0;
  if (job.options.size) {
    const std::int64_t life = std::int64_t{job.site.policy.evidence_days} * 86'400;
    now.sizes =
        index_.SizesOf(uid, job.identification, now.unix_seconds - life).value_or(now.sizes);
  }
  return now;
}

void RequestHandler::NoteTrial(const placement::JobContext& job,
                               const placement::Decision& decision, std::int64_t unix_seconds) {
  const history::Trial trial{job.request.uid, decision.edit.token, unix_seconds};
  index_condition_.Note(index_.AddTrial(job.identification.identity, trial));
}

Result<> RequestHandler::Handle(const Descriptor& client) {
  const Deadline deadline = std::chrono::steady_clock::now() + config_.deadline;
  bool no_default = !placement::HasDefault(*refresher_.policy());
  const auto answer = [&](Edit edit) {
    edit.no_default = no_default;
    return SendAll(client, Serialise(edit), deadline);
  };
  const auto request = ReceiveAll(client, kMaxMessageBytes, deadline).and_then(ParseRequest);
  if (!request) return Pass(request);
  if (request->options.empty() && !request->explain && no_default) return answer({});

  const auto cluster = slurm_.cluster();
  StateRefresher::View view = refresher_.Ask(request->uid);
  std::optional<placement::JobContext> job;
  placement::DecisionInputs now;
  placement::Decision decision;
  const auto decide = [&] {
    return placement::MakeJobContext(*request, {*view.policy, *cluster, view.user_info})
        .map([&](placement::JobContext opened) {
          job.emplace(std::move(opened));
          if (view.switched_off) {
            job->rule = {.name = "kill switch", .stage = policy::RolloutStage::kOff};
            job->watched = false;
          }
          job->segments_spoken_for = cluster == spoken_for_;
          now = Recall(*job, view.outage);
          decision = placement::Decide(*job, now);
        });
  };
  // Meanwhile the keeper looks for news, which it seldom finds.
  Result<> decided = decide();
  if (StateRefresher::View fresh = refresher_.Await(request->uid); fresh != view) {
    view = std::move(fresh);
    decided = decide();
  }
  if (!decided || !job) return decided;
  progress_condition_.Note(view.outage == kSilentSpool ? Fail("it does not answer") : Result<>{});
  no_default = !placement::HasDefault(*view.policy);
  if (request->explain)
    return answer({.message = ToJson(history::AuditedDecisionOf(*job, decision))});
  if (!job->watched || IsTestOnly(request->submit_line)) return answer(decision.edit);

  const auto audited =
      history::AppendToAudit(config_.AuditFolder(),
                             allowance_.Fit({now.unix_seconds, now.token, *request, false,
                                             history::AuditedDecisionOf(*job, decision)}),
                             (config_.audit_limit_mb << 20) / history::kLeastAuditedDays);
  audit_condition_.Note(audited);
  if (!audited) {
    now.outage = "the service cannot write its audit log";
    decision = placement::Decide(*job, now);
  }
  if (decision.edit.segment > 0) spoken_for_ = cluster;
  // Before the answer, so that no trial runs unnoted. The queue shows if the answer was lost.
  if (decision.starts_trial) NoteTrial(*job, decision, now.unix_seconds);
  Result<> sent = answer(decision.edit);
  LogInfo(Format("uid {}, key {}, token {}: {}{}", request->uid, job->identification.identity.key,
                 now.token, decision.explanation,
                 sent ? "" : " (too late: the job went in unchanged)"));
  return sent;
}

}  // namespace sadvise::service
