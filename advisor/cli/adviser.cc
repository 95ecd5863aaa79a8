#include "advisor/cli/adviser.h"

#include "advisor/policy/policy_file.h"
#include "plugin/protocol/site_config.h"
#include "profiler/format/machine_io.h"

namespace sadvise {

void AddAdviceOptions(Command& command, AdviceArguments& advice) {
  command.FormatOption(advice.format)
      .Word<Objective>("--objective", "What to minimise", advice.objective)
      .Option({"--machine", "FILE", "A profile from `sadvise calibrate`"}, advice.machine)
      .Option({"--policy", "FILE", "A policy in place of the site's"}, advice.policy)
      .Flag("--brief", "Only the advice, as at the end of a job's output", advice.brief);
}

Result<Adviser> Adviser::Load(const AdviceArguments& arguments) {
  Adviser adviser;
  adviser.arguments_ = arguments;
  const auto policy = arguments.policy.empty()
                          ? LoadSiteConfig(SiteConfigPath()).and_then([](const SiteConfig& site) {
                              return LoadPolicy(site.policy);
                            })
                          : LoadPolicy(arguments.policy);
  if (!policy && !arguments.policy.empty()) return Pass(policy);
  if (!policy) adviser.note_ = "The site's policy was not used: " + policy.error().message;
  adviser.policy_ = policy.value_or(Policy{});
  if (arguments.objective) adviser.policy_.criteria.objective = *arguments.objective;
  if (!arguments.machine.empty()) {
    const auto machine = LoadMachine(arguments.machine);
    if (!machine) return Pass(machine);
    adviser.machine_ = *machine;
  }
  return adviser;
}

Report Adviser::Advise(Run run) const {
  if (!note_.empty()) run.notes.insert(run.notes.begin(), note_);
  return MakeReport(std::move(run), policy_, machine_);
}

std::string Adviser::Render(const Report& report) const {
  if (arguments_.format == OutputFormat::kJson) return ReportJson(report);
  return arguments_.brief ? BriefText(report) : FullText(report);
}

}  // namespace sadvise
