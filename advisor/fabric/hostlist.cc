#include "advisor/fabric/hostlist.h"

#include <algorithm>
#include <cstdint>

#include "common/base/text.h"

namespace sadvise::fabric {
namespace {

constexpr std::size_t kMaxNameBytes = 255;  // of a name in the DNS

struct Range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::size_t width = 0;
};

// Plain text, and the brackets that follow it, if any.
struct Piece {
  std::string_view text;
  std::vector<Range> ranges;
};

Result<std::vector<Range>> ReadRanges(std::string_view inside) {
  std::vector<Range> ranges;
  for (const std::string_view word : Split(inside, ",")) {
    const std::size_t dash = word.find('-');
    const std::string_view low = Trim(word.substr(0, dash));
    const auto first = ParseNumber<std::uint64_t>(low);
    const auto last =
        dash == word.npos ? first : ParseNumber<std::uint64_t>(Trim(word.substr(dash + 1)));
    if (!first || !last || *last < *first) {
      return Fail("'{}' is no rising range of numbers; write it like [01-16,20]", Excerpt(word));
    }
    ranges.push_back({*first, *last, low.size()});
  }
  if (ranges.empty()) return Fail("a pair of brackets is empty; write it like [01-16,20]");
  return ranges;
}

// Takes one name, with all its brackets, off the front of `list`.
Result<std::vector<Piece>> TakePattern(std::string_view& list) {
  std::vector<Piece> pieces;
  for (std::size_t bytes = 0;;) {
    const std::size_t end = std::min(list.find_first_of("[], \t\r\n"), list.size());
    pieces.push_back({list.substr(0, end), {}});
    if (Printable(pieces.back().text) != pieces.back().text) {
      return Fail("'{}' holds a control character; remove it", Excerpt(pieces.back().text));
    }
    bytes += end;
    if (bytes > kMaxNameBytes) {
      return Fail("a name is longer than the limit of {} bytes; shorten it", kMaxNameBytes);
    }
    if (end == list.size() || (list[end] != '[' && list[end] != ']')) {
      list.remove_prefix(std::min(end + 1, list.size()));
      return pieces;
    }
    const std::size_t close = list.find_first_of("[]", end + 1);
    if (list[end] == ']' || close == list.npos || list[close] == '[') {
      return Fail("the brackets of '{}' do not pair; write it like node[01-16]", Excerpt(list));
    }
    auto ranges = ReadRanges(list.substr(end + 1, close - end - 1));
    if (!ranges) return Pass(ranges);
    bytes += std::ranges::max(*ranges, {}, &Range::width).width;
    pieces.back().ranges = std::move(*ranges);
    list.remove_prefix(close + 1);
  }
}

double CountOf(const std::vector<Piece>& pattern) {
  double count = 1;
  for (const Piece& piece : pattern) {
    double numbers = 0;
    for (const Range& range : piece.ranges) numbers += 1.0 + (range.last - range.first);
    count *= std::max(numbers, 1.0);
  }
  return count;
}

void Expand(const std::vector<Piece>& pattern, std::size_t at, std::string name,
            std::vector<std::string>& names) {
  name += pattern[at].text;
  if (pattern[at].ranges.empty() && !name.empty()) names.push_back(name);
  for (const Range& range : pattern[at].ranges) {
    for (std::uint64_t step = 0; step <= range.last - range.first; ++step) {
      Expand(pattern, at + 1, Format("{}{:0{}}", name, range.first + step, range.width), names);
    }
  }
}

}  // namespace

Result<std::vector<std::string>> ExpandHostlist(std::string_view list) {
  std::vector<std::string> names;
  for (std::string_view rest = list; !rest.empty();) {
    const auto pattern = TakePattern(rest);
    if (!pattern) return Pass(pattern);
    if (names.size() + CountOf(*pattern) > kMaxNodes) {
      return Fail("the hostlist '{}' expands past the limit of {} names; check its ranges",
                  Excerpt(list), kMaxNodes);
    }
    Expand(*pattern, 0, "", names);
  }
  return names;
}

std::string Excerpt(std::string_view text) {
  std::size_t end = 60;
  while (end > 0 && end < text.size() && (text[end] & 0xc0) == 0x80) --end;  // within a letter
  return Printable(text.substr(0, end)) + (text.size() > end ? "..." : "");
}

}  // namespace sadvise::fabric
