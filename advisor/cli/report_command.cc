// `sadvise report` and `compare`.
#include <unistd.h>

#include "advisor/cli/adviser.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/run_sources.h"
#include "advisor/cli/show.h"
#include "advisor/report/comparison_report.h"

namespace sadvise::cli {
namespace {

struct CompareArguments {
  std::string before;
  std::string after;
  OutputFormat format = OutputFormat::kText;
};

Result<> CompareCommand(const CompareArguments& given) {
  auto before = ReadRun({given.before});
  if (!before) return Pass(before);
  auto after = ReadRun({given.after});
  if (!after) return Pass(after);
  const job_end::Assessor assessor = job_end::Assessor::OfSite();
  const assess::Assessment first = assessor.Assess(*std::move(before));
  const assess::Assessment second = assessor.Assess(*std::move(after));
  return Show(given.format, report::ComparisonJson(first, second),
              report::ComparisonText(first, second));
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
  assess::Assessment report = adviser->Advise(*std::move(run));
  report.array = ReadArray(sources.front());
  return adviser->Render(report, output.empty() ? STDOUT_FILENO : -1)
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
                 .help = "123_4 is a task of an array. Several paths, or a folder of traces, are "
                         "the ranks of one run",
                 .required = true,
                 .most = -1},
                *sources);
  report.Option({"-o,--output", "FILE", "Write the report to this file"}, *output);
  AddAdviceOptions(report, *advice);

  const auto given = std::make_shared<CompareArguments>();
  root.Add("compare", "Show what changed between two jobs, profiles or traces",
           [=] { return CompareCommand(*given); })
      .Option({.names = "BEFORE", .help = "A job id or a path", .required = true}, given->before)
      .Option({.names = "AFTER", .help = "Another", .required = true}, given->after)
      .FormatOption(given->format);
}

}  // namespace sadvise::cli
