#include "advisor/cli/commands.h"
#include "advisor/cli/show.h"
#include "advisor/cli/site_commands.h"
#include "advisor/job_end/node.h"
#include "advisor/service/probe_job.h"

namespace sadvise::cli {
namespace {

Result<> ShowChecks(const std::vector<service::Check>& checks, OutputFormat format) {
  Json list = Json::array();
  std::string text;
  std::size_t faults = 0;
  for (const service::Check& check : checks) {
    list.push_back({{"subject", check.subject}, {"state", check.state}, {"text", check.text}});
    text +=
        Printable(Format("{:<8}{:<11} {}", Name(check.state), check.subject, check.text)) + "\n";
    faults += check.state == service::Health::kFault ? 1 : 0;
  }
  return Show(format, {{"checks", list}}, text).and_then([&]() -> Result<> {
    if (faults == 0) return {};
    return Fail("faults found: {}; each says how to mend it", faults);
  });
}

}  // namespace

void AddDoctorCommand(Command& root) {
  struct DoctorArguments {
    bool job = false;
    std::vector<std::string> sbatch_options;
    OutputFormat format = OutputFormat::kText;
  };
  const auto given = std::make_shared<DoctorArguments>();
  root.Add("doctor", "Check the installation, and say how to mend it",
           [=] {
             std::vector<service::Check> checks =
                 service::CheckInstallation(job_end::ThisInstallation());
             if (given->job) {
               for (const service::Check& check : service::RunProbeJob(given->sbatch_options))
                 checks.push_back(check);
             }
             return ShowChecks(checks, given->format);
           })
      .Flag("--job", "Also run a tiny job, and say whether it was profiled", given->job)
      .Option({.names = "OPTION", .help = "After --: those of sbatch for that job", .most = -1},
              given->sbatch_options)
      .FormatOption(given->format)
      .Check([=]() -> Result<> {
        if (given->job || given->sbatch_options.empty()) return {};
        return Fail("options for sbatch need --job");
      });
}

}  // namespace sadvise::cli
