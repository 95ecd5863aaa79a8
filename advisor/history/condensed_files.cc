#include "advisor/history/condensed_files.h"

#include <algorithm>
#include <map>
#include <set>

#include "advisor/history/packed_folder.h"
#include "advisor/history/parts.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/profile/condenser.h"
#include "common/profile/summary_io.h"

namespace sadvise::history {
namespace {

constexpr std::string_view kPrefix = "condensed.";
constexpr std::uint32_t kPartsInAPeriod = 250;
constexpr std::size_t kFewestParts = 200;
constexpr std::size_t kMostParts = 1000;
constexpr std::size_t kMostListBytes = std::size_t{1} << 20;
// A report draws the timelines of the first steps and the hosts of the longest, so those stay
// whole.
constexpr std::uint32_t kFirstSteps = 16;
constexpr std::size_t kLongestParts = 8;

// 0 for the batch step.
std::uint32_t StepOf(const Path& part) {
  const std::string name = part.filename();
  const auto fields = Split(name, ".");
  return fields.size() > 2 ? ParseNumber<std::uint32_t>(fields[2]).value_or(0) : 0;
}

// Each condensed file has a list of its parts beside it. One counts only if all of those are among
// `parts`, in no earlier file, and `take` agrees. Returns the parts that remain.
std::vector<Path> WithoutCondensed(const Path& folder, std::vector<Path> parts,
                                   const std::function<bool(const Path&)>& take) {
  std::set<std::string, std::less<>> remaining;
  for (const Path& part : parts) remaining.insert(part.filename());
  for (Path list : ListJobFolder(folder, kPrefix)) {
    if (list.extension() != ".list") continue;
    const std::string text = ReadJobFile(list, kMostListBytes).value_or("");
    const auto names = Split(text, "\n");
    const auto remains = [&](std::string_view name) { return remaining.contains(name); };
    if (names.empty() || !std::ranges::all_of(names, remains) ||
        !take(list.replace_extension("json")))
      continue;
    for (const std::string_view name : names) remaining.erase(std::string(name));
  }
  std::erase_if(parts, [&](const Path& part) { return !remaining.contains(part.filename()); });
  return parts;
}

}  // namespace

bool IsTimeToCondense(std::uint32_t step, std::uint32_t nodes_of_step) {
  return step >= kFirstSteps &&
         step % std::max(kPartsInAPeriod / std::max(nodes_of_step, 1U), 1U) == 0;
}

Result<> Condense(const Path& folder, std::vector<Path> parts, std::uint32_t step,
                  Deadline deadline) {
  if (!parts.empty()) parts.erase(parts.begin());  // as ForEachPart does
  parts = WithoutCondensed(folder, std::move(parts), [](const Path&) { return true; });
  std::erase_if(parts, [](const Path& part) { return StepOf(part) < kFirstSteps; });
  if (parts.size() < kFewestParts) return {};
  std::ranges::stable_sort(parts, {}, StepOf);
  parts.resize(std::min(parts.size(), kMostParts));

  Condenser condenser;
  std::string names;
  std::multimap<std::uint64_t, std::pair<Path, NodeSummary>> longest;
  for (const Path& file : parts) {
    if (std::chrono::steady_clock::now() > deadline) break;
    auto part = ReadPart(file);
    if (!part) continue;
    const std::uint64_t ns = part->end_unix_ns - part->start_unix_ns;
    longest.emplace(ns, std::pair(file, *std::move(part)));
    if (longest.size() <= kLongestParts) continue;
    auto [shortest_file, shortest] = std::move(longest.extract(longest.begin()).mapped());
    names += shortest_file.filename().string() + "\n";
    condenser.Add(std::move(shortest));
  }
  if (names.empty()) return {};
  // With the time, since a job's second start numbers its steps anew.
  Path file = folder / Format("{}{}.{}.json", kPrefix, UnixNs(), step);
  return WriteFile(file, ToJson(std::move(condenser).Finish())).and_then([&] {
    return WriteFile(file.replace_extension("list"), names);
  });
}

void ForEachPart(const Path& folder, std::vector<Path> parts,
                 const std::function<void(const Path&)>& on_file,
                 const std::function<void(const CondensedParts&)>& on_condensed) {
  if (parts.empty()) return;
  on_file(parts.front());  // a merge takes its ticket from the first, and the condensed have none
  parts.erase(parts.begin());
  const auto take = [&](const Path& file) {
    return ReadJobFile(file, kMaxSummaryBytes)
        .and_then([&](const std::string& text) { return ParseCondensedParts(text, file.string()); })
        .map(on_condensed)
        .has_value();
  };
  for (const Path& file : WithoutCondensed(folder, std::move(parts), take)) on_file(file);
}

}  // namespace sadvise::history
