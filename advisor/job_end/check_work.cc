#include "advisor/job_end/check_work.h"

#include "advisor/assess/run_record.h"
#include "advisor/job_end/own_rate.h"
#include "advisor/policy/policy_file.h"
#include "common/base/child.h"
#include "common/profile/staging_folder.h"
#include "common/protocol/batch_staging.h"
#include "common/protocol/site_config.h"

namespace sadvise::job_end {
namespace {

// The script may not have named it, as when it calls another script. A library is known by its
// table.
std::optional<policy::Application> ApplicationThatRan(const std::string& named,
                                                      const record::WorkSigns& signs,
                                                      const std::vector<OutputFile>& outputs) {
  const policy::Policy policy =
      LoadSiteConfig(SiteConfigPath())
          .and_then([](const SiteConfig& site) { return policy::LoadPolicy(site.policy); })
          .value_or(policy::Policy{});
  const policy::Application* found = policy.ApplicationNamed(named);
  for (const auto* programs : {&signs.gpu_programs, &signs.programs}) {
    if (found == nullptr) found = slurm::ApplicationOf(policy, *programs, {});
  }
  for (const policy::Application& application : policy.applications) {
    if (found == nullptr && application.rate_table &&
        ReadOwnRate(*application.rate_table, outputs).value > 0)
      found = &application;
  }
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

}  // namespace

Result<std::string> CheckScript(EndedScript given) {
  const Path staging = given.staging.empty() ? "/dev/null" : given.staging;
  NodeSummary script{.usage = {.cpu_seconds = given.cpu_seconds}};
  CollectStagingFolder(staging, script);
  const std::string_view stop_line = script.usage.told_to_stop ? kToldToStopWord : "";
  // mpirun does not wait for the step in which it starts its daemons, whose work counts too.
  if (!given.staging.empty()) AwaitOtherSteps(staging, std::chrono::seconds(1));
  auto ticket = record::ParseTicket(Variable(kTicketVariable), kTicketVariable);
  if (!ticket) return Format("{}\n{}", stop_line, Variable(kTicketVariable));

  std::vector<OutputFile> outputs;
  for (std::size_t i = 0; i < std::min(given.outputs.size(), given.output_bytes.size()); ++i)
    outputs.push_back({given.outputs[i], given.output_bytes[i]});
  record::RunEnd& ending = ticket->ending;
  // Other tasks add to a shared file, and each empties it as it starts.
  const std::vector<OutputFile> own_outputs =
      ticket->shares_output ? std::vector<OutputFile>{} : outputs;
  given.writes.profile_bytes = BytesOfProfiles(staging);
  record::WorkSigns signs = SignsOfStep(script, given.writes, "");
  signs.failed_steps = given.failed_steps;
  AddSignsOfSteps(staging, signs);
  FileSearch search{given.folder, given.since_unix_ns, outputs};
  const auto application = ApplicationThatRan(ticket->submission.application, signs, own_outputs);
  if (application) ticket->submission.application = application->name;
  ending.work = CountedWork(staging / kProgressFile, own_outputs,
                            application ? application->progress : std::nullopt);
  signs.counted = ending.work;
  if (application && application->rate) {
    policy::RatePattern pattern = *application->rate;
    // The tasks of an array share a folder, and that of a job that is only watched is left alone.
    if (ticket->submission.array_tasks > 0 || !ticket->checks_work) pattern.logs.clear();
    ending.rate = ReadOwnRate(pattern, own_outputs, search);
  } else if (application && application->rate_table) {
    ending.rate = ReadOwnRate(*application->rate_table, own_outputs);
  }
  if (ending.work == 0) ending.work = ending.rate.Work();
  if (ticket->checks_work) {
    if (ticket->submission.array_tasks > 0) {
      for (const char* name : {"SLURM_ARRAY_TASK_ID", "SLURM_JOB_ID"})
        search.task_numbers.push_back(ParseNumber<std::uint32_t>(Variable(name)).value_or(0));
      signs.task = search.task_numbers.front();
    }
    AddOutput(own_outputs, signs);
    AddFiles(search, signs);
    ending.signs = std::move(signs);
    ending.check = assess::CheckWork(*ticket);
  }
  const bool less = stop_line.empty() && ending.check.result == record::Proof::kLess;
  return Format("{}\n{}", less ? Printable(ending.check.reason) : std::string(stop_line),
                ToJson(*ticket));
}

}  // namespace sadvise::job_end
