#include <unistd.h>

#include <thread>

#include "advisor/cli/adviser.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "plugin/protocol/site_config.h"
#include "profiler/format/child.h"

namespace sadvise {
namespace {

// What the SPANK plugin knows of a step that has ended on this node.
struct FinishArguments {
  std::string stage;
  JobStep job;
  NodeSummary summary;
  std::string note;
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

NodeSummary Gather(FinishArguments& step) {
  step.job.restart = Number(Variable("SLURM_RESTART_COUNT"));
  step.job.partition = Variable("SLURM_JOB_PARTITION");
  step.job.resources = AllocatedResources();
  step.job.ticket = Variable(kTicketVariable);
  NodeSummary summary = std::move(step.summary);
  summary.job = step.job;
  summary.host = HostName();  // SLURMD_NODENAME is still that of the node that ran srun
  summary.cores = Number(Variable("SLURM_CPUS_ON_NODE"));
  if (!step.note.empty()) summary.notes.push_back(step.note);
  EmptyStage(step.stage, summary);
  return summary;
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
  const NodeSummary part = Gather(step);
  const auto site = LoadSiteConfig(SiteConfigPath());
  if (!site) return Pass(site);
  const Spool spool(site->spool);
  Result<> published = spool.Publish(part);
  rmdir(step.stage.c_str());
  if (step.job.step != kBatchStep) return published;
  if (part.exit_code > 128 || part.usage.told_to_stop) AwaitOtherSteps(site->stage, step.job.id);

  RunMerger merger;
  merger.Add(part);
  published = published.and_then([&] { return spool.FindJob(step.job.id); })
                  .and_then([&](const Path& folder) { return MergeParts(folder, merger); });
  const auto adviser = Adviser::Load({});
  if (!adviser) return Pass(adviser);
  Report report = adviser->Advise(std::move(merger).Finish());
  if (const RunRecord& record = report.conclusion.record; !record.token.empty()) {
    published = published.and_then([&] { return spool.Publish(step.job, record); });
  }
  published =
      published.and_then([&] { return spool.Publish(step.job, "report.txt", FullText(report)); })
          .and_then([&] { return spool.Publish(step.job, "report.json", ReportJson(report)); });
  if (!published) {
    report.notes.insert(report.notes.begin(),
                        "This run is not on record, and its srun steps may be missing: " +
                            published.error().message);
    report.conclusion.next.clear();
  }
  return Print(BriefText(report));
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
}

}  // namespace sadvise
