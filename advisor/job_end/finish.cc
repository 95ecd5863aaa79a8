#include "advisor/job_end/finish.h"

#include <unistd.h>

#include "advisor/history/condensed_files.h"
#include "advisor/history/parts.h"
#include "advisor/job_end/allocation.h"
#include "advisor/job_end/hung_spool.h"
#include "advisor/job_end/node.h"
#include "advisor/job_end/publish.h"
#include "advisor/job_end/symbols.h"
#include "advisor/job_end/work_signs.h"
#include "advisor/placement/rollback_plan.h"
#include "common/base/child.h"
#include "common/base/clock.h"
#include "common/profile/summary_io.h"
#include "common/protocol/batch_staging.h"
#include "common/protocol/speedups.h"

namespace sadvise::job_end {
namespace {

std::uint32_t Number(std::string_view text, std::uint32_t otherwise = 0) {
  return ParseNumber<std::uint32_t>(text).value_or(otherwise);
}

// With what the batch step knows of the job's end.
std::string CompletedTicket(const EndedStep& step) {
  std::string text = Variable(kTicketVariable);
  if (step.job.step != kBatchStep) return text;
  if (step.taken_back && step.job.restart == 0) return "";  // by its owner, to who knows what
  auto ticket = record::ParseTicket(text, kTicketVariable);
  if (!ticket) return text;
  record::RunEnd& ending = ticket->ending;
  ending.rehearsal = step.rehearsal;
  ending.stopped = step.stopped;
  ending.overran = step.overran;
  if (ticket->submission.array_tasks > 0) {  // else these came from the job that submitted it
    ending.array_job = Number(Variable("SLURM_ARRAY_JOB_ID"));
    ending.array_task = Number(Variable("SLURM_ARRAY_TASK_ID"));
  }
  return ToJson(*ticket);
}

// The record of the first start tells the report on the second why there was one.
void RecallFirstStart(const history::Spool& spool, bool spool_answers, NodeSummary& part) {
  JobStep& job = part.job.value();
  auto ticket = record::ParseTicket(job.ticket, kTicketVariable);
  if (!ticket) return;
  JobStep first_start = job;
  --first_start.restart;
  const Path file = spool.RecordFile(getuid(), job.id, first_start.restart);
  if (spool_answers && job.restart == 1 && !history::Spool::ReadRecord(file, getuid())) {
    // Its node could not write it. Without it, the next run would be changed again.
    static_cast<void>(spool.Publish(
        first_start, placement::FailureOf(*ticket, job.id, part.start_unix_ns / 1'000'000'000)));
  }
  const auto first =
      spool_answers ? history::Spool::ReadRecord(file, getuid()) : Fail("the spool hangs");
  ticket->untraced &= part.trace_mode == TraceMode::kNone;
  job.ticket = ToJson(
      placement::AsSecondStart(*std::move(ticket), first ? std::optional(*first) : std::nullopt));
}

NodeSummary Described(EndedStep& step) {
  step.job.partition = Variable("SLURM_JOB_PARTITION");
  step.job.resources = JobResources(Variable);
  NodeSummary summary = std::move(step.summary);
  summary.job = step.job;
  summary.host = HostName();  // SLURMD_NODENAME is still that of the node that ran srun
  summary.cores = Number(Variable("SLURM_CPUS_ON_NODE"));
  summary.suspended_ns = step.suspended_seconds * 1'000'000'000;
  if (!step.note.empty()) summary.notes.push_back(step.note);
  return summary;
}

NodeSummary Gather(EndedStep& step) {
  step.job.ticket = CompletedTicket(step);
  NodeSummary summary = Described(step);
  if (step.taken_back && step.job.restart == 0) {
    summary.notes.emplace_back("The change that sadvise had made to this job was taken back.");
  }
  const Path staging = step.staging;
  step.writes.profile_bytes = BytesOfProfiles(staging);
  EmptyStagingFolder(staging, summary);
  summary.usage.told_to_stop |= step.stopped;
  const auto batch_staging = FindBatchStagingFolder(staging.parent_path(), step.job.id);
  if (batch_staging && step.job.step != kBatchStep)
    LeaveSigns(SignsOfStep(summary, step.writes, step.program), *batch_staging);
  if (batch_staging == staging)
    unlink(BatchStagingLink(staging.parent_path(), step.job.id).c_str());
  return summary;
}

// With the name under which it stood in for the batch step's, for the ranks of mpirun.
void RemoveStagingFolder(const Path& staging, std::uint32_t job) {
  for (const Path& other : StagingFoldersOf(staging.parent_path(), std::to_string(job))) {
    if (std::error_code ignored; std::filesystem::read_symlink(other, ignored) == staging)
      unlink(other.c_str());
  }
  // An srun or a step that outlives the script may add a file until the folder is gone.
  for (int tries = 0; tries < 3; ++tries) {
    std::error_code error;
    std::filesystem::remove_all(staging, error);
    if (!error) return;
  }
}

void CondenseNowAndThen(const SiteConfig& site, const JobStep& job, const Path& staging) {
  constexpr std::chrono::seconds kPatience{2};
  if (job.node != 0 ||
      !history::IsTimeToCondense(Number(job.step), Number(Variable("SLURM_STEP_NUM_NODES"))))
    return;
  const Path folder = history::Spool(site.spool).JobFolder(getuid(), job.id);
  const Deadline deadline = std::chrono::steady_clock::now() + kPatience;
  static_cast<void>(WriteOrDie(staging, [&] {  // a later step makes up for a failure
    return history::Condense(folder, history::PartsIn(folder), Number(job.step), deadline);
  }));
}

}  // namespace

Result<> PublishSnapshot(EndedStep step) {
  step.summary.end_unix_ns = std::max(step.summary.start_unix_ns, UnixNs());
  NodeSummary part = Described(step);
  CollectStagingFolder(step.staging, part);
  CollectSpeedups(step.staging, part);
  for (ProcessSummary& process : part.processes) {
    process.complete = true;  // as far as it can be
    process.timeline = {};
  }
  SymboliseStacks(part);
  return LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
    return history::Spool(site.spool)
        .Publish(step.job, history::SnapshotName(step.job.step), ToJson(part));
  });
}

Result<std::string> FinishStep(EndedStep step) {
  NodeSummary part = Gather(step);
  const Path staging = step.staging;
  const bool is_batch = step.job.step == kBatchStep;
  const SpoolHealth health = HealthOfSpool(staging.parent_path(), step.job.id);
  if (health == SpoolHealth::kHungEarlier)
    part.notes.emplace_back("The spool hung for a while, so some steps are missing.");
  if (is_batch) {  // no later step could learn from it
    RemoveMarkedStagingFolders(staging.parent_path(), step.job.id);
    RemoveStagingFolder(staging, step.job.id);
  }
  const auto site = LoadSiteConfig(SiteConfigPath());
  Result<> published = site.and_then([&](const SiteConfig& config) {
    return WriteOrDie(staging, [&]() -> Result<> {
      const history::Spool spool(config.spool);
      const bool answers = health != SpoolHealth::kHungJustNow;
      if (step.taken_back && step.job.restart > 0) RecallFirstStart(spool, answers, part);
      if (!answers) return Fail("{}: it does not answer; check its server", config.spool.string());
      Result<> written = spool.Publish(part);
      if (step.job.node == 0)
        unlink((spool.JobFolder(getuid(), step.job.id) / history::SnapshotName(step.job.step))
                   .c_str());
      return written;
    });
  });
  if (!is_batch && published) CondenseNowAndThen(*site, step.job, staging);
  if (!is_batch) RemoveStagingFolder(staging, step.job.id);
  if (!is_batch || !site) return published.map([] { return std::string(); });
  // A cancellation or the time limit ends all steps at once, so the others may not have published.
  if (part.exit_code > 128 || part.usage.told_to_stop)
    AwaitOtherSteps(staging, std::chrono::seconds(3));

  const BatchEnd end{.part = part,
                     .published = published,
                     .goes_back = step.goes_back,
                     .quiet = !Variable(kQuietVariable).empty()};
  return EndBatchJob(*site, end);
}

}  // namespace sadvise::job_end
