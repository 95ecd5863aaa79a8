#include "advisor/model/rank_list.h"

#include <algorithm>

#include "common/base/result.h"

namespace sadvise::model {

std::string FormatRanks(const std::vector<std::uint32_t>& ranks) {
  constexpr int kMostRanges = 6;
  std::vector<std::uint32_t> sorted = ranks;
  std::ranges::sort(sorted);
  std::string text;
  int ranges = 0;
  for (std::size_t first = 0, last = 0; first < sorted.size(); first = ++last) {
    if (++ranges > kMostRanges) return Format("{} and {} more", text, sorted.size() - first);
    while (last + 1 < sorted.size() && sorted[last + 1] == sorted[last] + 1) ++last;
    text += Format("{}{}", first > 0 ? ", " : "", sorted[first]);
    if (last > first) text += Format("-{}", sorted[last]);
  }
  return text;
}

}  // namespace sadvise::model
