#include "advisor/service/replay.h"

#include <algorithm>

#include "advisor/history/spool.h"
#include "advisor/record/evidence.h"
#include "advisor/slurm/commands.h"

namespace sadvise::service {
namespace {

struct JobPast {
  std::vector<record::RunRecord> known;
  std::multimap<std::int64_t, record::RunRecord> coming;  // by their ends

  void AdvanceTo(std::int64_t unix_seconds) {
    const auto end = coming.upper_bound(unix_seconds);
    for (auto run = coming.begin(); run != end; ++run) known.push_back(std::move(run->second));
    coming.erase(coming.begin(), end);
    if (coming.empty()) known = record::Evidence(known).Records();  // no array is half done
  }
};

struct UserPast {
  slurm::UserInfo user_info;
  std::multimap<std::string, record::RunRecord> by_token;
  // The policy's patterns may group runs otherwise than they were grouped then.
  std::map<record::JobIdentity, JobPast> jobs;
};

}  // namespace

Result<PolicyReplay> ReplayAudit(const SiteConfig& site, const policy::Policy& policy,
                                 std::int64_t since_unix_seconds) {
  auto cluster = slurm::AskForCluster().and_then([](slurm::Cluster found) {
    return slurm::AskForAccounts(found).map([&](auto accounts) {
      found.accounts = std::move(accounts);
      return found;
    });
  });
  if (!cluster) return Fail("{}; a replay needs Slurm's commands", cluster.error().message);
  PolicyReplay replay;
  std::map<uid_t, UserPast> users;
  const auto take = [&](const history::AuditEntry& entry) {
    const Request& request = entry.request;
    const auto [place, is_new] = users.try_emplace(request.uid);
    UserPast& user = place->second;
    if (is_new) {
      user.user_info = slurm::LookUp(request.uid);
      for (auto& [file, record] : history::Spool(site.spool).Records(request.uid)) {
        // Under another policy, a job that was only watched would have gathered these.
        if (!record.ending.signs) record.ending.signs.emplace();
        if (record.ending.rehearsal == DryRun::kNone) record.ending.rehearsal = DryRun::kPassed;
        user.by_token.emplace(std::string(record.token), std::move(record));
      }
    }
    const bool counts = entry.unix_seconds >= since_unix_seconds;
    const auto job = placement::MakeJobContext(request, {policy, *cluster, user.user_info});
    if (!job || entry.script_cut) {
      replay.left_out += counts ? 1 : 0;
      return;
    }
    JobPast& past = user.jobs[job->identification.identity];
    past.AdvanceTo(entry.unix_seconds);
    const placement::Decision decision =
        placement::Decide(*job, {.records = past.known, .unix_seconds = entry.unix_seconds});
    Replayed result{entry.unix_seconds, request.uid,         std::nullopt,    request.name,
                    job->rule.name,     entry.ruling.change, decision.change, decision.explanation};
    if (decision.change != record::Change::kNone && decision.expected && decision.baseline) {
      result.saved_seconds = decision.baseline->seconds - decision.expected->seconds;
      result.saved_cost = decision.baseline->cost - decision.expected->cost;
    }
    while (auto run = user.by_token.extract(entry.token)) {
      result.job = run.mapped().job;
      if (job->watched) past.coming.emplace(run.mapped().end_unix_seconds, run.mapped());
    }
    if (counts) replay.jobs.push_back(std::move(result));
  };
  const std::int64_t life = std::int64_t{policy.evidence_days} * 86'400;
  return history::ReadAudit(site.AuditFolder(),
                            std::max<std::int64_t>(since_unix_seconds - life, 0), take)
      .map([&](std::size_t unread) {
        replay.left_out += unread;
        return std::move(replay);
      });
}

}  // namespace sadvise::service
