#include "advisor/job_end/own_rate.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::job_end {
namespace {

constexpr std::size_t kMostRateBytes = std::size_t{4} << 20;
constexpr std::size_t kMostLogNameBytes = 128;

std::optional<double> Positive(std::string_view text) {
  const auto number = ParseNumber<double>(text);
  return number > 0.0 && number < 1e15 ? number : std::nullopt;
}

std::optional<double> PositiveIn(std::string_view line, const policy::Regex& pattern) {
  return Positive(pattern.Find(line).value_or(""));
}

record::OwnRate RateIn(const OutputFile& file, const policy::RateTable& table) {
  const std::string text = PartOf(file, kMostRateBytes, true);
  if (!Contains(text, table.value)) return {};
  std::vector<std::string_view> names;
  record::OwnRate rate;
  for (const std::string_view line : Split(text, "\r\n")) {
    if (line.starts_with("#") && Contains(line, table.value)) {
      if (!names.empty()) return {};
      names = Split(line.substr(1), "\",;\t");
      continue;
    }
    const auto cells = Split(line, ",;\t ");
    if (cells.size() != names.size()) continue;
    const auto cell = [&](const std::string& name) {
      const auto at = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      return at < cells.size() ? Positive(cells[at]) : std::nullopt;
    };
    const auto value = cell(table.value);
    const auto seconds = cell(table.seconds);
    if (value && seconds && *seconds > rate.seconds) rate = {*value, table.unit, *seconds};
  }
  return rate;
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

record::OwnRate ReadOwnRate(const policy::RateTable& table,
                            const std::vector<OutputFile>& outputs) {
  for (const OutputFile& output : outputs) {
    if (record::OwnRate rate = RateIn(output, table); rate.value > 0) return rate;
  }
  return {};
}

}  // namespace sadvise::job_end
