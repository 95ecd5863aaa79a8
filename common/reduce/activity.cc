#include "common/reduce/activity.h"

#include <numeric>

namespace sadvise::reduce {

void AddTo(PerBin& sum, const PerBin& part) {
  for (std::size_t bin = 0; bin < bins::kCount; ++bin) sum[bin] += part[bin];
}

void AddTo(CopiesBySize& sum, const CopiesBySize& part) {
  for (std::size_t place = 0; place < sum.size(); ++place) sum[place] += part[place];
}

std::uint64_t Total(const PerBin& binned, std::size_t first, std::size_t last) {
  return std::accumulate(binned.data() + first * bins::kColumns,
                         binned.data() + (last + 1) * bins::kColumns, std::uint64_t{0});
}

double ShareKnown(const PerBin& calls, const PerBin& known) {
  std::uint64_t all = 0;
  std::uint64_t found = 0;
  for (std::size_t bin = 0; bin < bins::kCount; ++bin) {
    all += calls[bin];
    if (known[bin] > 0) found += calls[bin];
  }
  return all > 0 ? static_cast<double>(found) / static_cast<double>(all) : 1;
}

void Activity::Add(const Activity& later) {
  if (span_ns == 0) start_ns = later.start_ns;
  end_ns = later.end_ns;
  span_ns += later.span_ns;
  active_ns += later.active_ns;
  idle_periods += later.idle_periods;
  AddTo(calls, later.calls);
  AddTo(copied, later.copied);
  if (later.busy_ns) busy_ns = busy_ns.value_or(0) + *later.busy_ns;
  shared |= later.shared;
}

}  // namespace sadvise::reduce
