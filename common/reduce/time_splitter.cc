#include "common/reduce/time_splitter.h"

#include <algorithm>
#include <limits>

namespace sadvise::reduce {
namespace {

constexpr auto kByStart = [](const Interval& a, const Interval& b) {
  return a.start_ns < b.start_ns;
};

// Joins the sorted intervals that touch.
void Coalesce(std::vector<Interval>& intervals) {
  std::size_t kept = 0;
  for (const Interval& interval : intervals) {
    if (kept > 0 && interval.start_ns <= intervals[kept - 1].end_ns) {
      intervals[kept - 1].end_ns = std::max(intervals[kept - 1].end_ns, interval.end_ns);
    } else {
      intervals[kept++] = interval;
    }
  }
  intervals.resize(kept);
}

}  // namespace

void TimeSplitter::Add(Layer layer, Interval time) {
  if (time.start_ns < horizon_ns_) {
    settled_[layer] += std::min(time.end_ns, horizon_ns_) - time.start_ns;
    time.start_ns = horizon_ns_;
  }
  if (time.end_ns <= time.start_ns) return;
  pending_[layer].push_back(time);
  if (++pending_count_ >= capacity_) SettleOlderHalf();
}

TimeSplitter::Totals TimeSplitter::PendingBefore(std::uint64_t horizon_ns) {
  Totals totals{};
  std::vector<Interval> covered;
  std::uint64_t covered_ns = 0;
  for (std::size_t layer = 0; layer < kLayers; ++layer) {
    std::vector<Interval>& own = pending_[layer];
    if (own.empty()) continue;
    if (!std::is_sorted(own.begin(), own.end(), kByStart)) {
      std::stable_sort(own.begin(), own.end(), kByStart);
    }
    Coalesce(own);
    const auto past = std::lower_bound(own.begin(), own.end(), Interval{horizon_ns, 0}, kByStart);
    const auto added = covered.insert(covered.end(), own.begin(), past);
    std::inplace_merge(covered.begin(), added, covered.end(), kByStart);
    Coalesce(covered);
    std::uint64_t now_ns = 0;
    for (const Interval& part : covered)
      now_ns += std::min(part.end_ns, horizon_ns) - part.start_ns;
    totals[layer] = now_ns - covered_ns;
    covered_ns = now_ns;
  }
  return totals;
}

void TimeSplitter::SettleOlderHalf() {
  std::vector<std::uint64_t> ends;
  ends.reserve(pending_count_);
  for (const auto& layer : pending_) {
    for (const Interval& interval : layer) ends.push_back(interval.end_ns);
  }
  const auto middle = ends.begin() + static_cast<std::ptrdiff_t>(ends.size() / 2);
  std::nth_element(ends.begin(), middle, ends.end());
  horizon_ns_ = *middle;

  const Totals older = PendingBefore(horizon_ns_);
  pending_count_ = 0;
  for (std::size_t layer = 0; layer < kLayers; ++layer) {
    settled_[layer] += older[layer];
    std::vector<Interval>& own = pending_[layer];
    std::erase_if(own, [&](const Interval& interval) { return interval.end_ns <= horizon_ns_; });
    if (!own.empty()) own.front().start_ns = std::max(own.front().start_ns, horizon_ns_);
    pending_count_ += own.size();
  }
}

TimeSplitter::Totals TimeSplitter::ExclusiveNs() {
  Totals totals = PendingBefore(std::numeric_limits<std::uint64_t>::max());
  pending_count_ = 0;
  for (std::size_t layer = 0; layer < kLayers; ++layer) {
    totals[layer] += settled_[layer];
    pending_count_ += pending_[layer].size();
  }
  return totals;
}

}  // namespace sadvise::reduce
