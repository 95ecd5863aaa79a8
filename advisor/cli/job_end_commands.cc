// The hidden commands that the SPANK plugin runs when a step or a job has ended.
#include "advisor/cli/commands.h"
#include "advisor/cli/output.h"
#include "advisor/job_end/check_work.h"
#include "advisor/job_end/finish.h"
#include "advisor/job_end/publish.h"
#include "common/base/child.h"

namespace sadvise::cli {

void AddFinishCommand(Command& root) {
  const auto step = std::make_shared<job_end::EndedStep>();
  step->job.restart = ParseNumber<std::uint32_t>(Variable(kRestartsVariable)).value_or(0);
  const auto add = [&](const char* name, const Action& action) {
    return root.Add(name, "", action)
        .Option({.names = "--stage", .required = true}, step->staging)
        .Option({.names = "--job", .required = true}, step->job.id)
        .Option({.names = "--step", .required = true}, step->job.step)
        .Option({"--node"}, step->job.node)
        .Option({"--note"}, step->note)
        .Option({"--program"}, step->program)
        .Option({"--trace"}, step->summary.trace_mode)
        .Option({.names = "--start-ns", .required = true}, step->summary.start_unix_ns);
  };
  add("snapshot", [=] { return job_end::PublishSnapshot(*step); });
  add("finish", [=] { return job_end::FinishStep(*step).and_then(Print); })
      .Option({.names = "--end-ns", .required = true}, step->summary.end_unix_ns)
      .Option({"--exit-code"}, step->summary.exit_code)
      .Option({"--cpu-seconds"}, step->summary.usage.cpu_seconds)
      .Option({"--written-bytes"}, step->writes.written_bytes)
      .Option({"--dirtied-bytes"}, step->writes.dirtied_bytes)
      .Option({"--suspended-seconds"}, step->suspended_seconds)
      .Option({"--restarts"}, step->job.restart)
      .Option({"--rehearsal"}, step->rehearsal)
      .Flag("--stopped", "", step->stopped)
      .Flag("--overran", "", step->overran)
      .Flag("--goes-back", "", step->goes_back)
      .Flag("--taken-back", "", step->taken_back);
  root.Add("finish-allocation", "",
           [=] {
             return LoadSiteConfig(SiteConfigPath())
                 .and_then([&](const SiteConfig& site) {
                   return job_end::EndAllocation(site, step->job.id);
                 })
                 .and_then(Print);
           })
      .Option({.names = "JOB", .required = true}, step->job.id);
}

void AddCheckWorkCommand(Command& root) {
  const auto given = std::make_shared<job_end::EndedScript>();
  root.Add("check-work", "", [=] { return job_end::CheckScript(*given).and_then(Print); })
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
