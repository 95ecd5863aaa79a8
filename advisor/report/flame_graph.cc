#include "advisor/report/flame_graph.h"

#include <algorithm>

#include "advisor/model/stack_frames.h"
#include "advisor/report/host_words.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostRows = 20;
constexpr double kLeastShare = 0.003;  // two pixels
constexpr int kRowPixels = 19;

struct CallPath {
  std::vector<std::string> names;
  double seconds = 0;
  model::HostActivity activity = model::HostActivity::kOwnWork;
};

std::string NameOf(const StackFrame& frame) {
  const std::string place = model::DescribeFrame(frame);
  return frame.file.empty() || !frame.module.empty() ? place
                                                     : Format("{} {}", place, frame.function);
}

// A library's inner workings would fill the page, so only its entry and the last frame are kept.
std::vector<std::string> NamesOn(const StackGroup& stack, const HostProfile& profile) {
  std::vector<std::string> names;
  bool in_library = false;
  for (const std::uint32_t& index : stack.frames) {
    const StackFrame& frame = profile.frames[index];
    const bool own = model::IsOwnLine(frame) || frame.offset != 0;
    if (own || !in_library || &index == &stack.frames.back()) names.push_back(NameOf(frame));
    in_library = !own;
  }
  if (names.empty()) names.emplace_back("no stack");
  if (names.size() > kMostRows) names.resize(kMostRows);
  return names;
}

// `paths` are sorted, so those that share a frame lie side by side.
void DrawRow(const std::vector<CallPath>& paths, std::size_t row, Chart& chart) {
  double x = 0;
  for (auto first = paths.begin(); first != paths.end();) {
    const auto shares_frame = [&](const CallPath& path) {
      return path.names.size() > row &&
             std::equal(path.names.begin(),
                        path.names.begin() + static_cast<std::ptrdiff_t>(row) + 1,
                        first->names.begin());
    };
    const bool reaches = first->names.size() > row;
    const auto end = reaches ? std::find_if_not(first, paths.end(), shares_frame) : first + 1;
    double seconds = 0;
    for (auto path = first; path != end; ++path) seconds += path->seconds;
    if (reaches && seconds >= kLeastShare * chart.x.high) {
      const double top = -static_cast<double>(row);
      chart.y.low = top - 1;
      chart.Add(Box{.from = {x, top - 0.92},
                    .to = {x + seconds - 0.001 * chart.x.high, top},
                    .colour = ColourOf(
                        std::ranges::max_element(first, end, {}, &CallPath::seconds)->activity),
                    .hint = Format("{}, {}", first->names[row], FormatDuration(seconds)),
                    .opacity = 0.45,
                    .shows_hint = true});
    }
    x += seconds;
    first = end;
  }
}

}  // namespace

std::optional<Chart> FlameGraph(const assess::Assessment& assessment) {
  const HostProfile& profile = assessment.run.host_profile;
  const model::StackReader reader(profile, assessment.run.resources.gpus > 0);
  std::vector<CallPath> paths;
  double total = 0;
  for (std::size_t i = 0; i < assessment.stack_waits.size(); ++i) {
    const double seconds = assessment.stack_waits[i];
    if (seconds <= 0) continue;
    paths.push_back(
        {NamesOn(profile.stacks[i], profile), seconds, reader.Read(profile.stacks[i]).activity});
    total += seconds;
  }
  if (paths.empty() || profile.frames.empty()) return std::nullopt;
  std::ranges::stable_sort(paths, {}, &CallPath::names);
  Chart chart{.title = "A flame graph of the host's stacks",
              .caption =
                  "Each bar is a line of code, as wide as its time. The bars below it are what "
                  "it called. Point at a bar to read all of it.",
              .x = {0, total},
              .y = {-1, 0},
              .left_margin = 0,
              .legend = ActivityLegend()};
  for (std::size_t row = 0; row < kMostRows; ++row) DrawRow(paths, row, chart);
  chart.height = kRowPixels * static_cast<int>(-chart.y.low);
  return chart;
}

}  // namespace sadvise::report
