#include "advisor/job_end/publish.h"

#include <unistd.h>

#include <algorithm>

#include "advisor/history/array_tasks.h"
#include "advisor/history/parts.h"
#include "advisor/history/retention.h"
#include "advisor/job_end/assessor.h"
#include "advisor/policy/policy_file.h"
#include "advisor/report/report.h"
#include "common/base/quantities.h"
#include "common/profile/summary_io.h"

namespace sadvise::job_end {
namespace {

Result<> MergeJob(const history::Spool& spool, std::uint32_t job, RunMerger& merger) {
  return spool.FindJob(job).and_then(
      [&](const Path& folder) { return history::MergeParts(folder, merger); });
}

Result<> PutOnRecord(const history::Spool& spool, const JobStep& job,
                     const assess::Assessment& report) {
  const record::RunRecord& record = report.conclusion.record;
  if (record.network && record.network->mappable_ranks > 0) {
    static_cast<void>(spool.Publish(job, history::kMatrixFile,
                                    report::ReportMatrix(report)));  // or there is no map
  }
  if (const auto& first = report.conclusion.cleared_trial) {  // or its path stays revoked
    static_cast<void>(
        history::Spool::Amend(spool.RecordFile(getuid(), job.id, job.restart - 1), *first));
  }
  return (record.token.empty() ? Result<>{} : spool.Publish(job, record))
      .and_then([&] { return spool.Publish(job, "report.txt", report::FullText(report)); })
      .and_then([&] { return spool.Publish(job, "report.json", report::ReportJson(report)); });
}

Result<std::string> ReportOnArray(const history::Spool& spool, const Assessor& assessor,
                                  const record::RunRecord& own) {
  const record::RunEnd& ending = own.ending;
  const Path folder = spool.JobFolder(getuid(), ending.array_job);
  const std::vector<record::ArrayTask> tasks = history::EndedTasks(folder);
  if (tasks.size() < own.submission.array_tasks || tasks.empty() ||
      !history::ClaimArrayReport(folder))
    return "";
  RunMerger merger;
  if (const auto merged = MergeJob(spool, tasks.back().job, merger); !merged) return Pass(merged);
  assess::Assessment report = assessor.Assess(std::move(merger).Finish());
  const auto [least, most] = std::ranges::minmax(tasks, {}, &record::ArrayTask::seconds);
  report.notes.insert(
      report.notes.begin(),
      Format("Array {}: {} tasks took {} to {}, and {} failed. This is the worst, "
             "task {}.",
             ending.array_job, FormatCount(tasks.size()), FormatDuration(least.seconds),
             FormatDuration(most.seconds),
             std::ranges::count(tasks, true, &record::ArrayTask::failed), tasks.back().task));
  return report::BriefText(report);
}

// The ticket of srun or salloc had no room for the job's past, which its owner can read.
Result<> CompleteTicket(const history::Spool& spool, const Path& file,
                        std::uint32_t evidence_days) {
  auto part = history::ReadPart(file);
  if (!part || !part->job || part->job->step == kBatchStep) return {};
  auto ticket = record::ParseTicket(part->job->ticket, "");
  if (!ticket) return {};
  std::vector<record::RunRecord> records = spool.LastRunsOf(ticket->identity);
  std::erase_if(records, [&](const record::RunRecord& run) { return run.token == ticket->token; });
  ticket->earlier =
      record::StillValid(record::Evidence(records).Records(), ticket->submission, evidence_days);
  if (!ticket->submission.applied.gres.empty()) ticket->gpu_offers = {ticket->submission.applied};
  part->job->ticket = ToJson(*ticket);
  return WriteFile(file, ToJson(*part));
}

}  // namespace

Result<std::string> EndBatchJob(const SiteConfig& site, const BatchEnd& end) {
  const history::Spool spool(site.spool);
  const JobStep& job = end.part.job.value();
  RunMerger merger;
  merger.Add(end.part);
  Result<> published = end.published.and_then([&] { return MergeJob(spool, job.id, merger); });
  const Assessor assessor = Assessor::OfSite();
  assess::Assessment report = assessor.Assess(std::move(merger).Finish());
  record::RunRecord& record = report.conclusion.record;
  record.requeued = end.goes_back;
  const bool silent = end.quiet || end.goes_back;  // its second start gets the report
  published = published.and_then([&] { return PutOnRecord(spool, job, report); });
  if (!published) {
    report.notes.insert(report.notes.begin(),
                        "This run is not on record, and its srun steps may be missing: " +
                            published.error().message);
    report.conclusion.next.clear();
    return silent ? "" : report::BriefText(report);
  }
  if (!end.goes_back) history::PruneNowAndThen(site);
  const bool is_listed =
      record.ending.array_job != 0 && !end.goes_back &&
      history::NoteTaskEnd(spool, record.ending.array_job,
                           {record.ending.array_task, record.job, record.measured.seconds,
                            record.outcome == record::Outcome::kFailed});
  if (silent) return "";
  if (!is_listed) return report::BriefText(report);
  return ReportOnArray(spool, assessor, record).value_or(report::BriefText(report));
}

Result<std::string> EndAllocation(const SiteConfig& site, std::uint32_t job) {
  const history::Spool spool(site.spool);
  const auto folder = spool.FindJob(job);
  if (!folder) return Pass(folder);
  const std::vector<Path> parts = history::PartsIn(*folder);
  if (parts.empty())
    return Fail("job {}: no step of it has ended yet; try sadvise report later", job);
  const Assessor assessor = Assessor::OfSite();
  const std::uint32_t days =
      policy::LoadPolicy(site.policy).value_or(policy::Policy{}).evidence_days;
  // A merge takes its ticket from the first part.
  Result<> published = CompleteTicket(spool, parts.front(), days);
  RunMerger merger;
  if (const auto merged = history::MergeParts(*folder, merger); !merged) return Pass(merged);
  assess::Assessment report = assessor.Assess(std::move(merger).Finish());
  const JobStep step = report.run.job.value_or(JobStep{});
  // An srun with the option, in a batch job without it, reports on a job that is not its own.
  if (step.step != kBatchStep && !report.conclusion.record.token.empty()) {
    published = published.and_then([&] { return PutOnRecord(spool, step, report); });
    if (published)
      static_cast<void>(spool.NoteRun(report.conclusion.record));  // only reports read it
    // The ticket does not tell which GPUs there are to try.
    const record::Ticket ticket = record::ParseTicket(step.ticket, "").value_or(record::Ticket{});
    const bool unsure =
        ticket.gpu_offers.empty() && (ticket.paths.contains(ExecutionPath::kGpu) ||
                                      ticket.paths.contains(ExecutionPath::kShared));
    if (!published || unsure) report.conclusion.next.clear();
  }
  history::PruneNowAndThen(site);
  return report::BriefText(report);
}

}  // namespace sadvise::job_end
