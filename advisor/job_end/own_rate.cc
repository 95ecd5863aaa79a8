#include "advisor/job_end/own_rate.h"

#include "common/base/text.h"

namespace sadvise::job_end {
namespace {

constexpr std::size_t kMostRateBytes = std::size_t{4} << 20;
constexpr std::size_t kMostLogNameBytes = 128;

std::optional<double> PositiveIn(std::string_view line, const policy::Regex& pattern) {
  const auto number = ParseNumber<double>(pattern.Find(line).value_or(""));
  return number > 0.0 && number < 1e15 ? number : std::nullopt;
}

record::OwnRate RateIn(const OutputFile& file, const policy::RatePattern& pattern) {
  const std::string text = PartOf(file, kMostRateBytes, true);
  double work = 0;
  double all_seconds = 0;
  double seconds = 0;
  for (const std::string_view line : Split(text, "\r\n")) {
    seconds = PositiveIn(line, pattern.seconds).value_or(seconds);
    if (const auto value = seconds > 0 ? PositiveIn(line, pattern.value) : std::nullopt) {
      work += *value * seconds;
      all_seconds += std::exchange(seconds, 0);
    }
  }
  return all_seconds > 0 ? record::OwnRate{work / all_seconds, pattern.unit, all_seconds}
                         : record::OwnRate{};
}

}  // namespace

record::OwnRate ReadOwnRate(const policy::RatePattern& pattern,
                            const std::vector<OutputFile>& outputs, const FileSearch& search) {
  for (const OutputFile& output : outputs) {
    if (record::OwnRate rate = RateIn(output, pattern); rate.value > 0) return rate;
  }
  if (pattern.logs.empty()) return {};
  std::vector<std::string> logs;
  for (const auto& [name, bytes] : ChangedFiles(search)) {
    if (policy::MatchesAny(pattern.logs, Path(name).filename())) logs.push_back(name);
  }
  if (logs.size() != 1) return {};
  record::OwnRate rate = RateIn({search.folder / logs.front()}, pattern);
  if (rate.value > 0) rate.log = CutText(logs.front(), kMostLogNameBytes);
  return rate;
}

}  // namespace sadvise::job_end
