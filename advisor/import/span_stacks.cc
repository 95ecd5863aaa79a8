#include "advisor/import/span_stacks.h"

#include <algorithm>

#include "common/base/text.h"
#include "common/base/units.h"
#include "common/profile/stack_table.h"

namespace sadvise::importer {
namespace {

// Past these, a span's time goes to the span around it.
constexpr std::size_t kMostNodes = 16384;
constexpr std::size_t kMostDepth = 256;

// PyTorch names a Python function "prepare.py(17): rescale", by the line of its `def`.
StackFrame FrameOf(std::string_view name) {
  const std::size_t close = name.find("): ");
  const std::size_t open = name.rfind('(', close);
  const auto line = close != name.npos && open != name.npos
                        ? ParseNumber<std::uint32_t>(name.substr(open + 1, close - open - 1))
                        : std::nullopt;
  if (!line) return {std::string(name)};
  return {std::string(name.substr(close + 3)), std::string(name.substr(0, open)), *line};
}

}  // namespace

void SpanStacks::Charge(std::uint64_t until_ns) {
  if (until_ns <= now_ns_) return;
  StackTime& time = nodes_[Innermost()].time;
  time.ns += until_ns - now_ns_;
  time.gpu_idle_ns += until_ns - std::clamp(busy_until_ns_, now_ns_, until_ns);
  const auto step = [&](std::uint64_t ns) {
    return std::min<std::uint64_t>((ns - life_.start_ns) / (life_.Ns() / kHostSteps + 1),
                                   kHostSteps - 1);
  };
  for (std::uint64_t i = step(now_ns_); i <= step(until_ns); ++i)
    time.steps |= std::uint64_t{1} << i;
  now_ns_ = until_ns;
}

void SpanStacks::AdvanceTo(std::uint64_t ns) {
  for (; !open_.empty() && open_.back().end_ns <= ns; open_.pop_back()) Charge(open_.back().end_ns);
  Charge(ns);
}

void SpanStacks::AddSpan(const reduce::Interval& time, std::string_view name) {
  AdvanceTo(time.start_ns);
  const std::pair key(Innermost(), name.data());
  if (open_.size() == kMostDepth || (nodes_.size() == kMostNodes && !children_.contains(key)))
    return;
  const auto [child, is_new] = children_.try_emplace(key, nodes_.size());
  if (is_new) nodes_.push_back({key.first, name});
  open_.push_back({child->second, time.end_ns});
}

void SpanStacks::AddBusy(const reduce::Interval& time, bool launches) {
  AdvanceTo(time.start_ns);
  busy_until_ns_ = std::max(busy_until_ns_, time.end_ns);
  if (launches) ++nodes_[Innermost()].time.launches;
}

std::optional<HostProfile> SpanStacks::Finish() {
  if (nodes_.size() == 1) return std::nullopt;
  AdvanceTo(life_.end_ns);
  StackTable table;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    std::vector<StackFrame> frames;
    for (std::size_t at = i; at != 0; at = nodes_[at].parent)
      frames.push_back(FrameOf(nodes_[at].name));
    std::ranges::reverse(frames);
    if (nodes_[i].time.ns > 0) table.Add(frames, {.time = nodes_[i].time});
  }
  HostProfile profile{.start_unix_ns = life_.start_ns,
                      .step_seconds = Seconds(life_.Ns()) / kHostSteps};
  table.CopyTo(profile);
  return profile;
}

}  // namespace sadvise::importer
