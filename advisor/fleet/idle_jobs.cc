#include "advisor/fleet/idle_jobs.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <ctime>
#include <span>

#include "advisor/fleet/mail.h"
#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "advisor/slurm/commands.h"
#include "common/base/quantities.h"
#include "common/base/sql_file.h"

namespace sadvise::fleet {
namespace {

constexpr std::size_t kMostJobsInAMail = 20;
// So that job ids, which come round again, meet no old note.
constexpr std::int64_t kNoteLifeSeconds = std::int64_t{90} * 86'400;

using Jobs = std::vector<IdleJob*>;

std::optional<IdleStretch> ReadStretch(const SiteConfig& site, const slurm::RunningJob& job) {
  const auto snapshot = history::ReadSnapshot(history::Spool(site.spool).JobFolder(job.uid, job.id),
                                              kBatchStep, job.uid);
  return snapshot ? IdleStretchOf(job, *snapshot, std::time(nullptr), site.StaleAge())
                  : std::nullopt;
}

std::uint64_t CountGpuCalls(const SiteConfig& site, const slurm::RunningJob& job) {
  RunMerger merger;
  if (!history::MergeSoFar(history::Spool(site.spool).JobFolder(job.uid, job.id), merger)) return 0;
  const Run run = std::move(merger).Finish();
  return run.work.kernels.count + record::CallCountsOf(run.work).copies;
}

// NVML's samples can miss short bursts of work, which the profiler counts. So a stretch begins no
// sooner than the call of ours that first found today's count.
Result<> ShortenByCalls(SqlFile& notes, bool act, IdleJob& idle) {
  if (idle.gpu_calls == 0) return {};
  const SqlFile::Row key{std::to_string(idle.job.id), std::to_string(idle.job.start),
                         std::to_string(idle.gpu_calls)};
  const auto seen =
      notes.Column("SELECT at FROM counted WHERE job = ? AND start = ? AND calls = ?", key);
  if (!seen) return Pass(seen);
  const double since = seen->empty()
                           ? idle.stretch.until
                           : ParseNumber<double>(seen->front()).value_or(idle.stretch.until);
  idle.stretch.since = std::clamp(since, idle.stretch.since, idle.stretch.until);
  if (!act || !seen->empty()) return {};
  return notes.Run("REPLACE INTO counted VALUES (?, ?, ?, ?)",
                   {key[0], key[1], key[2], std::to_string(std::time(nullptr))});
}

Result<std::optional<IdleWarning>> LastWarning(SqlFile& notes, const slurm::RunningJob& job) {
  std::optional<IdleWarning> warning;
  const auto take = [&](const SqlRow& row) {
    warning = {row.Count<std::int64_t>(0), row.Count<std::int64_t>(1)};
    return Result<>{};
  };
  return notes
      .ForEachRow("SELECT at, cancel_at FROM warned WHERE job = ? AND start = ?",
                  {std::to_string(job.id), std::to_string(job.start)}, take)
      .map([&] { return warning; });
}

std::string ListOf(const Jobs& jobs) {
  std::string text;
  for (const IdleJob* idle : std::span(jobs).first(std::min(jobs.size(), kMostJobsInAMail))) {
    text +=
        Printable(Format("  job {} ({}): idle for {}", idle->job.shown_id,
                         CutText(idle->job.name, 40), FormatDuration(idle->stretch.Seconds()))) +
        "\n";
  }
  if (jobs.size() > kMostJobsInAMail)
    text += Format("  and {} more\n", jobs.size() - kMostJobsInAMail);
  return text;
}

Result<> MailOwner(const policy::IdleGpuRules& rules, const Jobs& jobs, std::string_view what,
                   const std::string& body) {
  const slurm::RunningJob& first = jobs.front()->job;
  const std::string address = AddressOf(slurm::LookUp(first.uid).name, rules.domain);
  if (address.empty()) return Fail("uid {} has no mail address", first.uid);
  const std::string which =
      jobs.size() == 1 ? Format("job {}", first.id) : Format("{} jobs", jobs.size());
  return Mail(rules.mail_program, address, Format("sadvise: {} {}", what, which), body);
}

// The note comes after the mail, so that no job is cancelled whose owner was not told.
void Warn(const policy::IdleGpuRules& rules, const Jobs& jobs, SqlFile& notes) {
  if (jobs.empty()) return;
  std::string body = Format(
      "These jobs of yours hold GPUs that do no work:\n\n{}\n"
      "To see what a job is doing, type: sadvise report {}\n"
      "If it no longer needs its GPUs, please end it with scancel.\n",
      ListOf(jobs), jobs.front()->job.id);
  std::int64_t cancel_at = 0;
  for (const IdleJob* idle : jobs)
    cancel_at = std::max(cancel_at, idle->decision.cancel_unix_seconds);
  if (cancel_at > 0) {
    body += Format("\nA job whose GPUs stay idle may be cancelled in {}, from {}.\n",
                   FormatDuration(static_cast<double>(cancel_at - std::time(nullptr))),
                   FormatUtc(cancel_at, "%F %T UTC"));
  }
  const Result<> mailed = MailOwner(rules, jobs, "idle GPUs in", body);
  for (IdleJob* idle : jobs) {
    const Result<> noted = mailed.and_then([&] {
      return notes.Run("REPLACE INTO warned VALUES (?, ?, ?, ?)",
                       {std::to_string(idle->job.id), std::to_string(idle->job.start),
                        std::to_string(std::time(nullptr)),
                        std::to_string(idle->decision.cancel_unix_seconds > 0 ? cancel_at : 0)});
    });
    if (!noted) idle->fault = noted.error().message;
  }
}

void Cancel(const SiteConfig& site, const policy::IdleGpuRules& rules, const Jobs& jobs) {
  Jobs cancelled;
  for (IdleJob* idle : jobs) {
    // Mailing others may have taken minutes. To scancel, the plain id of an array's last task would
    // mean the whole array.
    const auto now = ReadStretch(site, idle->job);
    const auto done =
        now && now->Seconds() >= idle->stretch.Seconds() &&
                CountGpuCalls(site, idle->job) == idle->gpu_calls
            ? slurm::RunSlurm({"scancel", "--state=RUNNING", Format("--user={}", idle->job.uid),
                               idle->job.shown_id})
            : Fail("it is no longer known to be idle");
    if (done) cancelled.push_back(idle);
    if (!done) idle->fault = done.error().message;
  }
  if (cancelled.empty()) return;
  const Result<> mailed = MailOwner(rules, cancelled, "cancelled",
                                    Format("These jobs of yours were cancelled, since their GPUs "
                                           "stayed idle after a warning:\n\n{}\n"
                                           "To see what a job was doing, type: sadvise report {}\n",
                                           ListOf(cancelled), cancelled.front()->job.id));
  if (!mailed) cancelled.front()->fault = "it was cancelled, but " + mailed.error().message;
}

Result<> PrepareNotes(SqlFile& notes, bool act) {
  const std::string expiry = std::to_string(act ? std::time(nullptr) - kNoteLifeSeconds : 0);
  Result<> done;
  for (const char* sql : {"CREATE TABLE IF NOT EXISTS warned (job INTEGER PRIMARY KEY, start "
                          "INTEGER, at INTEGER, cancel_at INTEGER)",
                          "CREATE TABLE IF NOT EXISTS counted (job INTEGER PRIMARY KEY, start "
                          "INTEGER, calls INTEGER, at INTEGER)"})
    done = done.and_then([&] { return notes.Run(sql); });
  for (const char* sql : {"DELETE FROM warned WHERE at < ?", "DELETE FROM counted WHERE at < ?"})
    done = done.and_then([&] { return notes.Run(sql, {expiry}); });
  return done;
}

Result<std::vector<IdleJob>> FindIdleJobs(const SiteConfig& site, const policy::Policy& policy,
                                          SqlFile& notes, bool act) {
  const auto running = slurm::AskForRunningJobs(std::nullopt);
  if (!running) return Pass(running);
  std::vector<IdleJob> found;
  for (const slurm::RunningJob& job : *running) {
    // To cancel one component of a heterogeneous job would end the others.
    const auto stretch = Contains(job.shown_id, "+") ? std::nullopt : ReadStretch(site, job);
    if (!stretch) continue;
    IdleJob idle{.job = job, .stretch = *stretch, .gpu_calls = CountGpuCalls(site, job)};
    const auto warning =
        ShortenByCalls(notes, act, idle).and_then([&] { return LastWarning(notes, job); });
    if (!warning) return Pass(warning);
    idle.decision = DecideOnIdleJob(job, slurm::LookUp(job.uid), idle.stretch, *warning, policy,
                                    std::time(nullptr));
    if (idle.decision.action != IdleAction::kNone) found.push_back(std::move(idle));
  }
  return found;
}

}  // namespace

Result<std::vector<IdleJob>> HandleIdleJobs(const SiteConfig& site, const policy::Policy& policy,
                                            bool act) {
  // Apart from the index, which may be rebuilt.
  const Path folder = site.index.parent_path();
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock) {
    return Fail("{}: {}; run this on the controller as SlurmUser", folder.string(),
                LastSystemError());
  }
  if (act && flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    return Fail("another `sadvise idle` is still at work; call it less often");
  std::error_code ignored;
  const Path file = folder / "idle.sqlite";
  SqlFile notes(act || std::filesystem::exists(file, ignored) ? file : ":memory:");
  auto jobs =
      PrepareNotes(notes, act).and_then([&] { return FindIdleJobs(site, policy, notes, act); });
  if (!jobs || !act) return jobs;

  std::map<std::uint32_t, std::map<IdleAction, Jobs>> by_user;
  for (IdleJob& idle : *jobs) by_user[idle.job.uid][idle.decision.action].push_back(&idle);
  for (auto& [uid, by_action] : by_user) {
    Warn(policy.idle_gpus.value(), by_action[IdleAction::kWarn], notes);
    Cancel(site, policy.idle_gpus.value(), by_action[IdleAction::kCancel]);
  }
  return jobs;
}

}  // namespace sadvise::fleet
