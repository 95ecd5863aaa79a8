#include <unistd.h>

#include "advisor/cli/adviser.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/output.h"
#include "advisor/cli/progress_bar.h"
#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "advisor/import/traces.h"
#include "advisor/job_end/node.h"
#include "common/protocol/site_config.h"

namespace sadvise::cli {
namespace {

constexpr std::ptrdiff_t kMostWarningsInNotes = 8;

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
  if (!job || !history::PartsIn(source).empty()) return source;
  auto found = LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
    return history::Spool(site.spool).FindJob(*job);
  });
  if (!found && !importer::TracesIn(source).empty()) return source;
  return found;
}

Result<importer::ImportedRun> ImportWithBar(const std::vector<Path>& traces) {
  ProgressBar bar("sadvise: reading");
  return importer::ImportTraces(traces, [&](double share) { bar.Show(share); });
}

Result<Run> ReadTraces(const std::vector<Path>& traces) {
  const auto imported = ImportWithBar(traces);
  if (!imported) return Pass(imported);
  RunMerger merger;
  for (const NodeSummary& node : imported->nodes) merger.Add(node);
  Run run = std::move(merger).Finish();
  const std::vector<std::string>& warnings = imported->warnings;
  for (const std::string& warning : warnings) Complain({"warning: " + warning});
  run.notes.insert(run.notes.begin(), warnings.begin(),
                   warnings.begin() + std::min(std::ssize(warnings), kMostWarningsInNotes));
  return run;
}

Result<Run> ReadRun(const std::vector<std::string>& sources) {
  RunMerger merger;
  std::vector<Path> traces;
  for (const std::string& source : sources) {
    if (sources.size() > 1 && ParseNumber<std::uint32_t>(source) &&
        history::PartsIn(source).empty() && importer::TracesIn(source).empty()) {
      return Fail("job {}: a report is of one run; name one job at a time", source);
    }
    const auto path = Locate(source);
    if (!path) return Pass(path);
    if (history::PartsIn(*path).empty() && !importer::IsOurProfile(*path)) {
      traces.push_back(*path);
    } else if (const auto merged = history::MergeParts(*path, merger); !merged) {
      return Pass(merged);
    }
  }
  if (traces.empty()) return std::move(merger).Finish();
  auto run = ReadTraces(traces);
  if (run && traces.size() < sources.size()) {
    return Fail("{}: a trace cannot be merged with sadvise's own profiles; report on each apart",
                traces.front().string());
  }
  return run;
}

Result<> ReportCommand(const std::vector<std::string>& sources, const AdviceArguments& arguments,
                       const Path& output) {
  for (const std::string& source : sources) {
    if (std::error_code ignored; std::filesystem::equivalent(source, output, ignored))
      return Fail("{}: the report would replace what it is about; name another file", source);
  }
  const auto adviser = Adviser::Load(arguments);
  if (!adviser) return Pass(adviser);
  auto run = ReadRun(sources);
  if (!run) return Pass(run);
  return adviser->Render(adviser->Advise(*std::move(run)), output.empty() ? STDOUT_FILENO : -1)
      .and_then([&](const std::string& text) { return PrintTo(output, text); });
}

}  // namespace

void AddReportCommand(Command& root) {
  const auto sources = std::make_shared<std::vector<std::string>>();
  const auto advice = std::make_shared<AdviceArguments>();
  const auto output = std::make_shared<std::string>();
  Command report =
      root.Add("report", "Advise on a job, a stored profile, or a PyTorch or Nsight Systems trace",
               [=] { return ReportCommand(*sources, *advice, *output); });
  report.Option({.names = "JOBID|PATH",
                 .help = "Several paths, or a folder of traces, are the ranks of one run",
                 .required = true,
                 .most = -1},
                *sources);
  report.Option({"-o,--output", "FILE", "Write the report to this file"}, *output);
  AddAdviceOptions(report, *advice);
}

}  // namespace sadvise::cli
