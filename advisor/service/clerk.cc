#include "advisor/service/clerk.h"

#include <algorithm>
#include <ctime>

#include "plugin/protocol/channel.h"

namespace sadvise {

bool IsTestOnly(std::string_view submit_line) {
  const auto words = Split(submit_line, " ");
  return words.size() > 1 && words[1] == "--test-only";
}

Clerk::Clerk(const SiteConfig& config, Index& index)
    : config_(config),
      index_(index),
      slurm_(config.scan_period, index),
      keeper_(config, index, slurm_) {}

Circumstances Clerk::Recall(const Dossier& job, const std::string& outage) {
  Circumstances now{.outage = outage,
                    .token = Format("{:08x}{:08x}", random_(), random_()),
                    .unix_seconds = std::time(nullptr)};
  if (!job.watched) return now;
  const uid_t uid = job.request.uid;
  // Read first, as a trial's record may replace it at any moment.
  const std::string trial = index_.TrialToken(uid, job.job.identity).value_or("unknown");
  auto records = index_.RecordsOf(uid, job.job.identity);
  index_condition_.Note(records);
  if (!records) now.outage = "the service cannot read its index";
  if (records) now.records = std::move(*records);
  now.trial_under_way =
      !trial.empty() && std::ranges::count(now.records, trial, &RunRecord::token) == 0;
  if (job.options.size) {
    const std::int64_t life = std::int64_t{job.site.policy.evidence_days} * 86'400;
    now.sizes = index_.SizesOf(uid, job.job, now.unix_seconds - life).value_or(now.sizes);
  }
  return now;
}

void Clerk::NoteTrial(const Dossier& job, const Decision& decision, std::int64_t unix_seconds) {
  const Trial trial{job.request.uid, decision.edit.token, unix_seconds};
  index_condition_.Note(index_.AddTrial(job.job.identity, trial));
}

Result<> Clerk::Attend(const Descriptor& client) {
  const Deadline deadline = std::chrono::steady_clock::now() + config_.deadline;
  bool no_default = !HasDefault(*keeper_.policy());
  const auto answer = [&](Edit edit) {
    edit.no_default = no_default;
    return SendAll(client, Serialise(edit), deadline);
  };
  const auto request = ReceiveAll(client, kMaxMessageBytes, deadline).and_then(ParseRequest);
  if (!request) return Pass(request);
  if (request->options.empty() && !request->explain && no_default) return answer({});

  const auto cluster = slurm_.cluster();
  Keeper::View view = keeper_.Ask(request->uid);
  std::optional<Dossier> job;
  Circumstances now;
  Decision decision;
  const auto decide = [&] {
    return OpenDossier(*request, {*view.policy, *cluster, view.person}).map([&](Dossier opened) {
      job.emplace(std::move(opened));
      if (view.switched_off) {
        job->rule = {.name = "kill switch", .stage = Stage::kOff};
        job->watched = false;
      }
      job->segments_spoken_for = cluster == spoken_for_;
      now = Recall(*job, view.outage);
      decision = Decide(*job, now);
    });
  };
  // Meanwhile the keeper looks for news, which it seldom finds.
  Result<> decided = decide();
  if (Keeper::View fresh = keeper_.Await(request->uid); fresh != view) {
    view = std::move(fresh);
    decided = decide();
  }
  if (!decided || !job) return decided;
  no_default = !HasDefault(*view.policy);
  if (request->explain) return answer({.message = ToJson(RulingOf(*job, decision))});
  if (!job->watched || IsTestOnly(request->submit_line)) return answer(decision.edit);

  const auto audited = AppendToAudit(
      config_.AuditFolder(),
      allowance_.Fit({now.unix_seconds, now.token, *request, false, RulingOf(*job, decision)}));
  audit_condition_.Note(audited);
  if (!audited) {
    now.outage = "the service cannot write its audit log";
    decision = Decide(*job, now);
  }
  if (decision.edit.segment > 0) spoken_for_ = cluster;
  // Before the answer, so that no trial runs unnoted. The queue shows if the answer was lost.
  if (decision.starts_trial) NoteTrial(*job, decision, now.unix_seconds);
  const Result<> sent = answer(decision.edit);
  LogInfo(Format("uid {}, key {}, token {}: {}{}", request->uid, job->job.identity.key, now.token,
                 decision.account, sent ? "" : " (too late: the job went in unchanged)"));
  return {};
}

}  // namespace sadvise
