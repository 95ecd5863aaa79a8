#include "advisor/job_end/own_rate.h"

#include "common/base/text.h"

namespace sadvise::job_end {
namespace {

constexpr std::size_t kMostRateBytes = std::size_t{4} << 20;

std::optional<double> PositiveIn(std::string_view line, const policy::Regex& pattern) {
  const auto number = ParseNumber<double>(pattern.Find(line).value_or(""));
  return number > 0.0 && number < 1e15 ? number : std::nullopt;
}

std::vector<record::OwnRate> ReportsIn(const OutputFile& file, const policy::RatePattern& pattern) {
  const std::string text = PartOf(file, kMostRateBytes, true);
  std::vector<record::OwnRate> reports;
  double seconds = 0;
  for (const std::string_view line : Split(text, "\r\n")) {
    seconds = PositiveIn(line, pattern.seconds).value_or(seconds);
    if (const auto value = seconds > 0 ? PositiveIn(line, pattern.value) : std::nullopt)
      reports.push_back({*value, pattern.unit, std::exchange(seconds, 0)});
  }
  return reports;
}

}  // namespace

record::OwnRate ReadOwnRate(const policy::RatePattern& pattern,
                            const std::vector<OutputFile>& outputs, const FileSearch& search) {
  for (const OutputFile& output : outputs) {
    double work = 0;
    double seconds = 0;
    for (const record::OwnRate& report : ReportsIn(output, pattern)) {
      work += report.Work();
      seconds += report.seconds;
    }
    if (seconds > 0) return {work / seconds, pattern.unit, seconds};
  }
  if (pattern.logs.empty()) return {};
  std::vector<record::OwnRate> of_logs;
  for (const auto& [name, bytes] : ChangedFiles(search)) {
    if (!policy::MatchesAny(pattern.logs, Path(name).filename())) continue;
    const std::vector<record::OwnRate> reports = ReportsIn({search.folder / name}, pattern);
    if (!reports.empty()) of_logs.push_back(reports.back());
    if (of_logs.size() > 1) return {};
  }
  return of_logs.empty() ? record::OwnRate{} : of_logs.front();
}

}  // namespace sadvise::job_end
