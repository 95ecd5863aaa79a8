// `sadvise status`. It needs only squeue and the spool, so it works on a login node.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <thread>

#include "advisor/cli/commands.h"
#include "advisor/cli/show.h"
#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "advisor/job_end/assessor.h"
#include "advisor/report/status_report.h"
#include "advisor/slurm/commands.h"
#include "common/protocol/site_config.h"

namespace sadvise::cli {
namespace {

// Each refresh asks the controller, and the figures change no faster than the site has them
// written.
constexpr std::chrono::seconds kLongestRefresh{15};

enum class StatusFormat : std::uint8_t { kText, kJson, kPrometheus };
constexpr auto NamesOf(StatusFormat /*tag*/) { return Names("text", "json", "prometheus"); }

struct StatusArguments {
  std::string job;
  bool all = false;
  bool watch = false;
  std::optional<double> idle_minutes;
  StatusFormat format = StatusFormat::kText;
  std::string output;
};

bool IsNamed(const slurm::RunningJob& job, const std::string& name) {
  return name.empty() || name == std::to_string(job.id) || name == job.shown_id ||
         job.shown_id.starts_with(name + "_");
}

assess::JobStatus ReadStatus(const slurm::RunningJob& job, const SiteConfig& site,
                             const job_end::Assessor& assessor) {
  RunMerger merger;
  const auto merged =
      history::MergeSoFar(history::Spool(site.spool).JobFolder(job.uid, job.id), merger);
  Run run = std::move(merger).Finish();
  if (!merged || !run.running) return assess::StatusOf(job, nullptr, std::time(nullptr));
  const assess::Assessment so_far = assessor.Assess(std::move(run));
  return assess::StatusOf(job, &so_far, std::time(nullptr));
}

// Old figures do not show that a GPU is still idle.
bool IsIdle(const assess::JobStatus& status, double minutes, const SiteConfig& site) {
  return status.idle_seconds > 0.0 && status.idle_seconds >= 60 * minutes &&
         status.age_seconds <= static_cast<double>(site.StaleAge().count());
}

// Returns whether any job was listed.
Result<bool> ShowStatus(const SiteConfig& site, const StatusArguments& given,
                        std::string_view lead) {
  const bool everyones = given.all || !given.job.empty();
  const auto running = slurm::AskForRunningJobs(everyones ? std::nullopt : std::optional(getuid()));
  if (!running) return Pass(running);
  const job_end::Assessor assessor = job_end::Assessor::OfSite();
  std::vector<assess::JobStatus> jobs;
  std::size_t forbidden = 0;
  for (const slurm::RunningJob& job : *running) {
    if (!IsNamed(job, given.job)) continue;
    const Path folder = history::Spool(site.spool).JobFolder(job.uid, job.id);
    forbidden += access(folder.c_str(), R_OK) != 0 && errno == EACCES ? 1 : 0;
    assess::JobStatus status = ReadStatus(job, site, assessor);
    if (!given.idle_minutes || IsIdle(status, *given.idle_minutes, site))
      jobs.push_back(std::move(status));
  }
  std::string text = report::StatusText(jobs, given.all);
  if (jobs.empty()) {
    text = given.idle_minutes
               ? "No running job is known to have left its GPUs idle for that long.\n"
           : given.job.empty()
               ? Format("No job {}is running.\n", given.all ? "" : "of yours ")
               : Format("Job {0} is not running. If it has ended, try: sadvise report {0}\n",
                        Printable(given.job));
  }
  if (forbidden > 0)
    Complain({Format("jobs whose figures you may not read: {}; run this as SlurmUser", forbidden)});
  text.insert(0, lead);
  if (given.format == StatusFormat::kJson) text = Dump(report::StatusJson(jobs), 2) + "\n";
  const bool as_metrics = given.format == StatusFormat::kPrometheus;
  if (as_metrics) text = report::StatusPrometheus(jobs, site.StaleAge(), std::time(nullptr));
  // The node exporter has a user of its own.
  return PrintTo(given.output, text, as_metrics ? 0644 : 0640).map([&] { return !jobs.empty(); });
}

Result<> StatusCommand(const StatusArguments& given) {
  const auto site = LoadSiteConfig(SiteConfigPath());
  if (!site) return Pass(site);
  constexpr std::string_view kClearScreen = "\x1b[H\x1b[2J";
  for (;;) {
    const auto listed = ShowStatus(
        *site, given,
        given.watch && given.output.empty() && isatty(STDOUT_FILENO) != 0 ? kClearScreen : "");
    if (!listed) return Pass(listed);
    if (!given.watch || (!*listed && !given.job.empty())) return {};
    std::fflush(stdout);
    std::this_thread::sleep_for(std::min(site->status_period, kLongestRefresh));
  }
}

}  // namespace

void AddStatusCommand(Command& root) {
  const auto given = std::make_shared<StatusArguments>();
  root.Add("status", "Show how your running jobs use their GPUs",
           [=] { return StatusCommand(*given); })
      .Option({"JOBID", "", "Only this job, array or task"}, given->job)
      .Flag("--watch", "Refresh until you press Ctrl-C, or the named job ends", given->watch)
      .Flag("--all", "Every user's jobs; their figures need the right to read the spool",
            given->all)
      .Option({"--idle", "MINUTES", "Only jobs whose GPUs have all been idle this long"},
              given->idle_minutes)
      .Option({"-o,--output", "FILE", "Replace this file in one step"}, given->output)
      .FormatOption(given->format)
      .Check([=]() -> Result<> {
        if (given->job.find_first_not_of("0123456789_+") != std::string::npos)
          return Fail("'{}' is not a job's id; give one such as 123, or 123_4 for a task",
                      given->job);
        return given->idle_minutes.value_or(0) >= 0 ? Result<>{} : Fail("--idle must be 0 or more");
      });
}

}  // namespace sadvise::cli
