#include "common/reduce/phases.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sadvise::reduce {
namespace {

constexpr std::size_t kMaxPhases = 32;
constexpr std::size_t kMaxWindows = 8;
constexpr int kMaxMisses = 2;
constexpr std::uint64_t kLongestStretchNs = 1'000'000'000;
// In less time, the pace says more about where the steps fell than about the process.
constexpr std::uint64_t kShortestPaceNs = 300'000'000;
constexpr double kSameCalls = 0.8;
constexpr double kDistinctPace = 1.7;
constexpr double kDistinctPaceOfAStep = 3;
constexpr double kDistinctBusyShare = 0.3;

double Ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

// How many times as fast the faster of the two makes its calls.
double PaceRatio(const Activity& one, const Activity& other) {
  const double ratio =
      Ratio(Total(one.calls) + 1, one.active_ns) / Ratio(Total(other.calls) + 1, other.active_ns);
  return std::max(ratio, 1 / ratio);
}

// NVML sees only part of the time, so it is no guide to work that comes in bursts.
bool IsSteady(const Activity& activity) {
  return activity.busy_ns && !activity.shared && activity.active_ns == activity.span_ns &&
         activity.span_ns >= 2 * kShortestPaceNs;
}

bool HasSimilarPace(const Activity& one, const Activity& other) {
  if (std::min(one.active_ns, other.active_ns) < kShortestPaceNs) return true;
  const auto busy = [](const Activity& of) { return Ratio(of.busy_ns.value_or(0), of.span_ns); };
  return PaceRatio(one, other) < kDistinctPace &&
         (!IsSteady(one) || !IsSteady(other) ||
          std::abs(busy(one) - busy(other)) < kDistinctBusyShare);
}

bool Continues(const Activity& stretch, const Activity& step) {
  if (stretch.span_ns >= kLongestStretchNs) return false;
  if (Total(step.calls) == 0) return true;
  return ShareKnown(step.calls, stretch.calls) >= kSameCalls &&
         PaceRatio(step, stretch) < kDistinctPaceOfAStep;
}

bool Explains(const TracedWindow& window, const Activity& untraced) {
  return ShareKnown(untraced.calls, window.calls) >= kSameCalls;
}

}  // namespace

// The latest phase that fits. If none does and there is no room for a new one, the closest.
std::optional<std::size_t> Phases::PhaseOf(const Activity& stretch) const {
  if (current_ && Total(stretch.calls) == 0) return current_;
  std::optional<std::size_t> latest;
  std::size_t closest = 0;
  double closest_share = 0;
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    const Activity& phase = phases_[i].untraced;
    const double share = ShareKnown(stretch.calls, phase.calls);
    if (share > closest_share) closest = i;
    closest_share = std::max(closest_share, share);
    const bool fits = share >= kSameCalls && HasSimilarPace(stretch, phase) &&
                      (Total(stretch.calls) == 0 || ShareKnown(phase.calls, stretch.calls) >= 0.5);
    if (fits && (!latest || phase.end_ns > phases_[*latest].untraced.end_ns)) latest = i;
  }
  return latest || phases_.size() < kMaxPhases ? latest : closest;
}

void Phases::EndStretch() {
  if (stretch_.span_ns == 0) return;
  const std::size_t place = PhaseOf(stretch_).value_or(phases_.size());
  if (place == phases_.size()) phases_.emplace_back();
  KnownPhase& phase = phases_[place];
  phase.untraced.Add(stretch_);
  if (Total(stretch_.calls) > 0 && std::exchange(last_window_unassigned_, false) &&
      !phase.windows && Explains(windows_.back(), stretch_)) {
    phase.windows = windows_.back();
  }
  current_ = place;
  stretch_ = {};
}

void Phases::AddStep(const Activity& step) {
  if (!Continues(stretch_, step)) EndStretch();
  stretch_.Add(step);
  const bool idle = step.active_ns == 0;
  if (!std::exchange(idle_, idle) && idle) ++stretch_.idle_periods;
}

void Phases::AddWindow(const TracedWindow& window) {
  EndStretch();
  idle_ = false;
  if (Total(window.calls) == 0) return;
  last_window_unassigned_ = true;
  if (current_) {
    KnownPhase& phase = phases_[*current_];
    if (Total(phase.untraced.calls) > 0 && Explains(window, phase.untraced)) {
      (phase.windows ? *phase.windows : phase.windows.emplace()).Add(window);
      last_window_unassigned_ = false;
    } else {
      ++phase.misses;
    }
  }
  current_.reset();
  all_windows_.Add({.calls = window.calls, .kernel_ns = window.kernel_ns});
  if (windows_.size() == kMaxWindows) windows_.pop_front();
  windows_.push_back(window);
}

bool Phases::NeedsWindow(std::uint64_t least_ns) const {
  if (idle_ || Total(stretch_.calls) == 0) return false;
  if (last_window_unassigned_ && Explains(windows_.back(), stretch_)) return false;
  const auto place = PhaseOf(stretch_);
  if (!place) return stretch_.active_ns >= least_ns;
  const KnownPhase& phase = phases_[*place];
  return !phase.windows && phase.misses < kMaxMisses &&
         phase.untraced.active_ns + stretch_.active_ns >= least_ns;
}

// Of the windows that saw its calls, the one that saw the fewest other calls. A tie goes to the
// latest.
const TracedWindow* Phases::BestWindowFor(const Activity& untraced) const {
  const TracedWindow* best = nullptr;
  double best_share = 0;
  const auto consider = [&](const TracedWindow& window) {
    const double share = ShareKnown(window.calls, untraced.calls);
    if (share < best_share || !Explains(window, untraced)) return;
    best = &window;
    best_share = share;
  };
  for (const TracedWindow& window : windows_) consider(window);
  for (const KnownPhase& phase : phases_) {
    if (phase.windows) consider(*phase.windows);
  }
  return best;
}

Phases::Estimate Phases::Fill() && {
  EndStretch();
  Estimate estimate;
  for (const auto& [untraced, own, misses] : phases_) {
    const TracedWindow* window = own ? &*own : BestWindowFor(untraced);
    const Trace filled = window != nullptr ? FillFromWindow(untraced, *window, all_windows_)
                                           : FillWithoutWindow(untraced);
    Accumulate(estimate.trace, filled);
    // The same calls may have run other data, which only NVML would show.
    const bool checked = untraced.busy_ns && !untraced.shared;
    if (window == nullptr || (!own && !checked)) estimate.unexplained_ns += untraced.active_ns;
    estimate.phases.push_back({.start_unix_ns = untraced.start_ns,
                               .end_unix_ns = untraced.end_ns,
                               .untraced_ns = untraced.span_ns,
                               .calls = Total(untraced.calls, 0, bins::kMemsetRow),
                               .busy_ns = untraced.busy_ns,
                               .traced_ns = own ? own->trace.span_ns : 0,
                               .kernel_ns = filled.kernels.ns});
  }
  return estimate;
}

}  // namespace sadvise::reduce
