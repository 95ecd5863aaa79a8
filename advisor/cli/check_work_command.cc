// `sadvise check-work`, which the SPANK plugin runs as the user when a batch script has ended.
#include "advisor/assess/run_record.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/job_end/work_signs.h"
#include "advisor/policy/policy_file.h"
#include "common/base/child.h"
#include "common/protocol/batch_staging.h"
#include "common/protocol/site_config.h"

namespace sadvise::cli {
namespace {

struct CheckArguments {
  std::string staging;  // empty if the job is not profiled
  std::string folder;
  std::uint64_t since_unix_ns = 0;
  std::vector<std::string> outputs;
  std::vector<std::uint64_t> output_bytes;
  double cpu_seconds = 0;
  job_end::StepWrites writes;
  bool failed_steps = false;
};

std::optional<policy::Regex> CounterOf(const std::string& application) {
  if (application.empty()) return std::nullopt;
  const policy::Policy policy =
      LoadSiteConfig(SiteConfigPath())
          .and_then([](const SiteConfig& site) { return policy::LoadPolicy(site.policy); })
          .value_or(policy::Policy{});
  const policy::Application* found = policy.ApplicationNamed(application);
  return found != nullptr ? found->progress : std::nullopt;
}

// Prints why the job should go back, kToldToStopWord or an empty line, and then the ticket.
Result<> CheckWorkCommand(CheckArguments given) {
  const Path staging = given.staging.empty() ? "/dev/null" : given.staging;
  NodeSummary script{.usage = {.cpu_seconds = given.cpu_seconds}};
  CollectStagingFolder(staging, script);
  const std::string_view stop_line = script.usage.told_to_stop ? kToldToStopWord : "";
  // mpirun does not wait for the step in which it starts its daemons, whose work counts too.
  if (!given.staging.empty()) AwaitOtherSteps(staging, std::chrono::seconds(1));
  auto ticket = record::ParseTicket(Variable(kTicketVariable), kTicketVariable);
  if (!ticket) return Print(Format("{}\n{}", stop_line, Variable(kTicketVariable)));

  std::vector<job_end::OutputFile> outputs;
  for (std::size_t i = 0; i < std::min(given.outputs.size(), given.output_bytes.size()); ++i)
    outputs.push_back({given.outputs[i], given.output_bytes[i]});
  record::RunEnd& ending = ticket->ending;
  ending.work = job_end::CountedWork(staging / kProgressFile, outputs,
                                     CounterOf(ticket->submission.application));
  if (ticket->checks_work) {
    given.writes.profile_bytes = job_end::BytesOfProfiles(staging);
    record::WorkSigns& signs = ending.signs.emplace(job_end::SignsOfStep(script, given.writes, ""));
    signs.counted = ending.work;
    signs.failed_steps = given.failed_steps;
    job_end::FileSearch search{given.folder, given.since_unix_ns, outputs};
    if (ticket->submission.array_tasks > 0) {
      for (const char* name : {"SLURM_ARRAY_TASK_ID", "SLURM_JOB_ID"})
        search.task_numbers.push_back(ParseNumber<std::uint32_t>(Variable(name)).value_or(0));
      signs.task = search.task_numbers.front();
    }
    job_end::AddSignsOfSteps(staging, signs);
    job_end::AddOutput(outputs, signs);
    job_end::AddFiles(search, signs);
    ending.check = assess::CheckWork(*ticket);
  }
  const bool less = stop_line.empty() && ending.check.result == record::Proof::kLess;
  return Print(Format("{}\n{}", less ? Printable(ending.check.reason) : std::string(stop_line),
                      ToJson(*ticket)));
}

}  // namespace

void AddCheckWorkCommand(Command& root) {
  const auto given = std::make_shared<CheckArguments>();
  root.Add("check-work", "", [=] { return CheckWorkCommand(*given); })
      .Option({"--stage"}, given->staging)
      .Option({"--folder"}, given->folder)
      .Option({"--since-ns"}, given->since_unix_ns)
      .Option({.names = "--output", .repeats = true}, given->outputs)
      .Option({.names = "--output-bytes", .repeats = true}, given->output_bytes)
      .Option({"--cpu-seconds"}, given->cpu_seconds)
      .Option({"--written-bytes"}, given->writes.written_bytes)
      .Option({"--dirtied-bytes"}, given->writes.dirtied_bytes)
      .Flag("--failed-steps", "", given->failed_steps);
}

}  // namespace sadvise::cli
