#include "advisor/cli/adviser.h"

#include <unistd.h>

#include "advisor/policy/policy_file.h"
#include "common/base/child.h"
#include "common/profile/machine_io.h"

namespace sadvise::cli {

void AddAdviceOptions(Command& command, AdviceArguments& advice) {
  command.FormatOption(advice.format)
      .Word<model::Objective>("--objective", "What to minimise", advice.objective)
      .Option({"--machine", "FILE", "A profile from `sadvise calibrate`"}, advice.machine)
      .Option({"--policy", "FILE", "A policy in place of the site's"}, advice.policy)
      .Read(
          {.names = "--link-speed",
           .type = "LINK",
           .help = "What if the link were this: rated GB/s each way, pcie4, pcie4x8 or nvlink-c2c",
           .repeats = true},
          [&advice](const std::string& text) {
            return model::ParseLinkSpeed(text).map(
                [&](const model::LinkSpeed& link) { advice.links.push_back(link); });
          })
      .Option({.names = "--on-machine",
               .type = "FILE",
               .help = "What if it ran on the machine of this profile",
               .repeats = true},
              advice.other_machines)
      .Option({"--on-fabric", "FILE",
               "What if its network had the options (`offers`) of this fabric file"},
              advice.fabric)
      .Flag("--brief", "Only the advice, as at the end of a job's output", advice.brief);
}

Result<Adviser> Adviser::Load(const AdviceArguments& arguments) {
  Adviser adviser;
  adviser.arguments_ = arguments;
  job_end::Assessor& assessor = adviser.assessor_;
  if (arguments.policy.empty()) {
    assessor = job_end::Assessor::OfSite();
  } else {
    const auto policy = policy::LoadPolicy(arguments.policy);
    if (!policy) return Pass(policy);
    assessor.policy = *policy;
  }
  if (arguments.objective) assessor.policy.criteria.objective = *arguments.objective;
  if (!arguments.machine.empty()) {
    const auto machine = LoadMachine(arguments.machine);
    if (!machine) return Pass(machine);
    assessor.machine = *machine;
  }
  assessor.questions.links = arguments.links;
  for (const std::string& file : arguments.other_machines) {
    const auto machine = LoadMachine(file);
    if (!machine) return Pass(machine);
    assessor.questions.machines.push_back(*machine);
  }
  if (!arguments.fabric.empty()) {
    const auto fabric = fabric::LoadFabric(arguments.fabric, "", [](const std::string& path) {
      return ReadFile(path, fabric::kMaxTopologyBytes);
    });
    if (!fabric) return Pass(fabric);
    if (fabric->offers.empty())
      return Fail("{}: has no `offers`; name a file like peach2.yaml", arguments.fabric);
    assessor.questions.network_options = fabric->offers;
  }
  return adviser;
}

Result<std::string> Adviser::Render(const assess::Assessment& report, int descriptor) const {
  const auto& traffic = report.run.traffic;
  if (arguments_.format == ReportFormat::kMtx && (!traffic || traffic->senders.empty())) {
    return Fail(
        "--format mtx: no traffic between ranks is on record; run it with "
        "SADVISE_TRAFFIC=mpi,nccl");
  }
  constexpr std::array kRenderers{report::FullText, report::ReportJson, report::ReportHtml,
                                  report::ReportPerfetto, report::ReportMatrix};
  if (arguments_.format != ReportFormat::kText)
    return kRenderers.at(static_cast<std::size_t>(arguments_.format))(report);
  const std::string text = arguments_.brief ? report::BriefText(report) : report::FullText(report);
  const bool plain =
      isatty(descriptor) == 0 || !Variable("NO_COLOR").empty() || Variable("TERM") == "dumb";
  return plain ? text : report::Emphasised(text);
}

}  // namespace sadvise::cli
