#include <unistd.h>

#include <thread>

#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/cli/job_end.h"
#include "advisor/history/work_done.h"
#include "advisor/policy/policy_file.h"
#include "profiler/format/child.h"

namespace sadvise {
namespace {

// What the SPANK plugin knows of a step that has ended on this node.
struct FinishArguments {
  std::string stage;
  JobStep job;
  NodeSummary summary;
  std::string note;
  bool taken_back = false;
};

std::uint32_t Number(std::string_view text, std::uint32_t otherwise = 0) {
  return ParseNumber<std::uint32_t>(text).value_or(otherwise);
}

Resources AllocatedResources() {
  Resources resources{.nodes = Number(Variable("SLURM_JOB_NUM_NODES"), 1)};
  const std::string cores = Variable("SLURM_JOB_CPUS_PER_NODE");  // such as "16(x3),8"
  for (const std::string_view run : Split(cores, ",")) {
    const auto figures = Split(run, "(x)");
    if (figures.empty()) continue;
    resources.cores += Number(figures.front()) * (figures.size() > 1 ? Number(figures.back()) : 1);
  }
  const std::string total = Variable("SLURM_GPUS");  // "4" or "a100:4", if the job gave --gpus
  resources.gpus = Number(total.substr(total.rfind(':') + 1),
                          Number(Variable("SLURM_GPUS_ON_NODE")) * resources.nodes);
  return resources;
}

// With what the batch step knows of the job's end.
std::string CompletedTicket(const FinishArguments& step, const Path& policy_file) {
  std::string text = step.taken_back ? "" : Variable(kTicketVariable);
  if (step.job.step != kBatchStep) return text;
  auto ticket = ParseTicket(text, kTicketVariable);
  if (!ticket) return text;
  const Policy policy = LoadPolicy(policy_file).value_or(Policy{});
  const Application* application = policy.ApplicationNamed(ticket->submission.application);
  ticket->ending.work =
      WorkDone(step.stage, application != nullptr ? application->progress : std::nullopt);
  if (ticket->submission.array_tasks > 0) {  // else these came from the job that submitted it
    ticket->ending.array_job = Number(Variable("SLURM_ARRAY_JOB_ID"));
    ticket->ending.array_task = Number(Variable("SLURM_ARRAY_TASK_ID"));
  }
  return ToJson(*ticket);
}

NodeSummary Gather(FinishArguments& step, const Path& policy_file) {
  std::error_code ignored;
  const Path stage = step.stage;
  step.job.restart = Number(std::filesystem::read_symlink(stage / kRestartsLink, ignored).string(),
                            Number(Variable(kRestartsVariable)));
  step.taken_back = std::filesystem::is_symlink(stage / kTakenBackLink, ignored);
  step.job.partition = Variable("SLURM_JOB_PARTITION");
  step.job.resources = AllocatedResources();
  step.job.ticket = CompletedTicket(step, policy_file);
  NodeSummary summary = std::move(step.summary);
  summary.job = step.job;
  summary.host = HostName();  // SLURMD_NODENAME is still that of the node that ran srun
  summary.cores = Number(Variable("SLURM_CPUS_ON_NODE"));
  if (!step.note.empty()) summary.notes.push_back(step.note);
  if (step.taken_back) {
    summary.notes.emplace_back("The change that sadvise had made to this job was taken back.");
  }
  EmptyStage(step.stage, summary);
  return summary;
}

// With the name under which it stood in for the batch step's, for the ranks of mpirun.
void RemoveStage(const Path& stage, std::uint32_t job) {
  for (const Path& other : StagesOf(stage.parent_path(), std::to_string(job))) {
    if (std::error_code ignored; std::filesystem::read_symlink(other, ignored) == stage)
      unlink(other.c_str());
  }
  rmdir(stage.c_str());
}

// A cancellation or the time limit ends all steps at once, so the others may not have published
// yet.
void AwaitOtherSteps(const Path& stages, std::uint32_t job) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  while (!StagesOf(stages, std::to_string(job)).empty() &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(20ms);
}

Result<> FinishCommand(FinishArguments step) {
  const auto site = LoadSiteConfig(SiteConfigPath());
  const NodeSummary part = Gather(step, site ? site->policy : Path());
  if (!site) return Pass(site);
  const Spool spool(site->spool);
  Result<> published = spool.Publish(part);
  RemoveStage(step.stage, step.job.id);
  if (step.job.step != kBatchStep) return published;
  if (part.exit_code > 128 || part.usage.told_to_stop) AwaitOtherSteps(site->stage, step.job.id);

  BatchEnd end{.part = part,
               .published = published,
               .may_requeue = !step.taken_back && !Variable(kRequeueVariable).empty(),
               .quiet = !Variable(kQuietVariable).empty()};
  return EndBatchJob(*site, end).and_then(Print);
}

}  // namespace

void AddFinishCommand(Command& root) {
  const auto step = std::make_shared<FinishArguments>();
  root.Add("finish", "", [=] { return FinishCommand(*step); })
      .Option({.names = "--stage", .required = true}, step->stage)
      .Option({.names = "--job", .required = true}, step->job.id)
      .Option({.names = "--step", .required = true}, step->job.step)
      .Option({"--node"}, step->job.node)
      .Option({"--note"}, step->note)
      .Option({.names = "--start-ns", .required = true}, step->summary.start_unix_ns)
      .Option({.names = "--end-ns", .required = true}, step->summary.end_unix_ns)
      .Option({"--exit-code"}, step->summary.exit_code)
      .Option({"--cpu-seconds"}, step->summary.usage.cpu_seconds)
      .Option({"--trace"}, step->summary.trace_mode);
  root.Add(
          "finish-allocation", "",
          [=] {
            return LoadSiteConfig(SiteConfigPath())
                .and_then([&](const SiteConfig& site) { return EndAllocation(site, step->job.id); })
                .and_then(Print);
          })
      .Option({.names = "JOB", .required = true}, step->job.id);
}

}  // namespace sadvise
