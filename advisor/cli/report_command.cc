#include "advisor/cli/adviser.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "plugin/protocol/site_config.h"

namespace sadvise {
namespace {

Result<Path> Locate(const std::string& source) {
  const auto job = ParseNumber<std::uint32_t>(source);
  const bool names_a_part =
      !job && !source.empty() && source.find_first_not_of("0123456789_+") == source.npos;
  if (std::error_code ignored; names_a_part && !std::filesystem::exists(source, ignored)) {
    return Fail(
        "job {}: a task or component has an id of its own; give the one at the end of its output",
        source);
  }
  // A job's output folder may well bear its number, and holds no profile.
  if (!job || !PartsIn(source).empty()) return source;
  return LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
    return Spool(site.spool).FindJob(*job);
  });
}

Result<> ReportCommand(const std::vector<std::string>& sources, const AdviceArguments& arguments) {
  const auto adviser = Adviser::Load(arguments);
  if (!adviser) return Pass(adviser);
  RunMerger merger;
  for (const std::string& source : sources) {
    if (sources.size() > 1 && ParseNumber<std::uint32_t>(source) && PartsIn(source).empty()) {
      return Fail("job {}: a report is of one run; name one job at a time", source);
    }
    auto merged =
        Locate(source).and_then([&](const Path& path) { return MergeParts(path, merger); });
    if (!merged) return merged;
  }
  return Print(adviser->Render(adviser->Advise(std::move(merger).Finish())));
}

}  // namespace

void AddReportCommand(Command& root) {
  const auto sources = std::make_shared<std::vector<std::string>>();
  const auto advice = std::make_shared<AdviceArguments>();
  Command report = root.Add("report", "Advise on a job, or on a stored profile",
                            [=] { return ReportCommand(*sources, *advice); });
  report.Option({.names = "JOBID|PATH",
                 .help = "Several paths are the ranks of one run",
                 .required = true,
                 .most = -1},
                *sources);
  AddAdviceOptions(report, *advice);
}

}  // namespace sadvise
