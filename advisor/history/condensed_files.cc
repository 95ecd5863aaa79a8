#include "advisor/history/condensed_files.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "advisor/history/packed_folder.h"
#include "advisor/history/parts.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/base/units.h"
#include "common/profile/condenser.h"
#include "common/profile/summary_io.h"

namespace sadvise::history {
namespace {

constexpr std::string_view kPrefix = "condensed.";
constexpr std::uint32_t kPartsInAPeriod = 250;
constexpr std::size_t kFewestParts = 200;
constexpr std::size_t kMostListBytes = std::size_t{1} << 20;
// Most jobs have no more, and on hundreds of nodes each of their ends would otherwise condense.
constexpr std::uint32_t kFirstSteps = 16;

struct NamedPart {
  std::string name;
  NodeSummary summary;
};

// Holds back the parts whose whole host profile a report may need.
class BestParts {
 public:
  explicit BestParts(std::size_t room) : room_(room) {}

  // Returns the part with the lowest score, if there is no room for it.
  std::optional<NamedPart> Offer(double score, NamedPart&& part) {
    parts_.emplace(score, std::move(part));
    if (parts_.size() <= room_) return std::nullopt;
    return std::move(parts_.extract(parts_.begin()).mapped());
  }

 private:
  std::size_t room_;
  std::multimap<double, NamedPart> parts_;
};

class CondensedWriter {
 public:
  CondensedWriter(Path folder, std::uint32_t step) : folder_(std::move(folder)), step_(step) {}

  Result<> Add(NamedPart part) {
    names_ += part.name + "\n";
    condenser_.Add(std::move(part.summary));
    return condenser_.IsFull() ? Flush() : Result<>();
  }

  Result<> Flush() {
    if (names_.empty()) return {};
    Path file = folder_ / Format("{}{}.{}.json", kPrefix, UnixNs(), step_);
    return WriteFile(file, ToJson(std::exchange(condenser_, {}).Finish())).and_then([&] {
      return WriteFile(file.replace_extension("list"), std::exchange(names_, ""));
    });
  }

 private:
  Path folder_;
  std::uint32_t step_;
  Condenser condenser_;
  std::string names_;
};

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

  CondensedWriter writer(folder, step);
  BestParts longest(kLongestHostProfiles);
  BestParts least_waiting(1);
  for (const Path& file : parts) {
    if (std::chrono::steady_clock::now() > deadline) break;
    auto summary = ReadPart(file);
    if (!summary) continue;
    std::optional<NamedPart> part({file.filename(), *std::move(summary)});
    if (const NodeSummary& its = part->summary; IsFirstNode(its))
      part = longest.Offer(Seconds(its.end_unix_ns - its.start_unix_ns), *std::move(part));
    if (const auto share = part ? LeastWaitingShare(part->summary) : std::nullopt; part && share)
      part = least_waiting.Offer(-*share, *std::move(part));
    if (auto written = part ? writer.Add(*std::move(part)) : Result<>(); !written) return written;
  }
  return writer.Flush();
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
