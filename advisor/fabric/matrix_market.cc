#include "advisor/fabric/matrix_market.h"

#include <algorithm>
#include <array>

#include "advisor/fabric/hostlist.h"
#include "common/base/text.h"

namespace sadvise::fabric {
namespace {

constexpr double kMaxEntryBytes = 1e19;
constexpr std::size_t kMaxBannerBytes = 1024;  // the format's limit for any line

// The lines that hold numbers, one at a time.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool Next(bool comments_too = false) {
    while (!rest_.empty()) {
      const auto* end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
      line_ = Trim({rest_.begin(), end});
      rest_.remove_prefix(end - rest_.begin());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
      ++number_;
      if (!line_.empty() && (comments_too || line_[0] != '%')) return true;
    }
    return false;
  }

  // False unless the line is just that many numbers, none of them negative.
  bool Read(std::size_t count, std::array<double, 3>& numbers) const {
    const char* at = line_.begin();
    for (std::size_t i = 0; i < count; ++i) {
      if (at != line_.end() && *at == '+') ++at;
      const auto [end, error] = std::from_chars(at, line_.end(), numbers.at(i));
      if (error != std::errc{} || !(numbers.at(i) >= 0 && numbers.at(i) <= kMaxEntryBytes))
        return false;
      at = std::find_if(end, line_.end(), [](char c) { return c != ' ' && c != '\t'; });
      if (at == end && at != line_.end()) return false;
    }
    return at == line_.end() || *at == '%';
  }

  std::string_view line() const { return line_; }
  std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

struct Form {
  bool dense = false;
  bool pattern = false;
  bool symmetric = false;
};

std::optional<Form> FormOf(std::string_view banner) {
  if (banner.size() > kMaxBannerBytes) return std::nullopt;
  const std::string lower = Lowercase(banner);
  const auto words = Split(lower, " \t%");
  if (words.size() != 5 || words[0] != "matrixmarket" || words[1] != "matrix") return std::nullopt;
  const Form form{words[2] == "array", words[3] == "pattern", words[4] == "symmetric"};
  const bool numbers = words[3] == "real" || words[3] == "double" || words[3].ends_with("integer");
  const bool known = (form.dense || words[2] == "coordinate") &&
                     (numbers || (form.pattern && !form.dense)) &&
                     (form.symmetric || words[4] == "general");
  return known ? std::optional(form) : std::nullopt;
}

bool IsRank(double number, double ranks) {
  return number >= 1 && number <= ranks && number == static_cast<std::uint32_t>(number);
}

}  // namespace

Result<TrafficMatrix> ReadMatrixMarket(std::string_view text, const std::string& place) {
  Lines lines(text);
  const auto refuse = [&](const std::string& fault_and_remedy) {
    return Fail("{}:{}: '{}' {}", place, std::max<std::size_t>(lines.number(), 1),
                Excerpt(lines.line()), fault_and_remedy);
  };
  const auto form = lines.Next(true) ? FormOf(lines.line()) : std::nullopt;
  if (!form) {
    return refuse(
        "is no banner of a matrix of bytes; start with "
        "`%%MatrixMarket matrix coordinate integer general`");
  }
  std::array<double, 3> numbers{};
  if (!lines.Next() || !lines.Read(form->dense ? 2 : 3, numbers) || numbers[0] != numbers[1]) {
    return refuse("is not the size of a square matrix; write `RANKS RANKS ENTRIES`");
  }
  const double ranks = numbers[0];
  if (!IsRank(ranks, kMaxRanks)) {
    return refuse(Format("is no number of ranks; use 1 to the limit of {}", kMaxRanks));
  }
  const double entries =
      !form->dense ? numbers[2] : ranks * (form->symmetric ? (ranks + 1) / 2 : ranks);

  TrafficMatrix matrix{static_cast<std::uint32_t>(ranks)};
  Flow flow;
  double count = 0;
  for (; lines.Next(); ++count) {
    if (count >= entries) {
      return refuse(
          Format("is past the {} entries that the size line gives; mend that line", entries));
    }
    if (form->dense) {
      if (!lines.Read(1, numbers))
        return refuse("is no count of bytes; write one number, 0 or more");
      flow.bytes = numbers[0];
    } else {
      numbers[2] = 1;
      if (!lines.Read(form->pattern ? 2 : 3, numbers)) {
        return refuse(Format("is no entry; write `FROM TO{}`, parted by blanks, and none negative",
                             form->pattern ? "" : " BYTES"));
      }
      if (!IsRank(numbers[0], ranks) || !IsRank(numbers[1], ranks)) {
        return refuse(Format("is outside the matrix; count ranks from 1 to {}", matrix.ranks));
      }
      flow = {static_cast<std::uint32_t>(numbers[0] - 1),
              static_cast<std::uint32_t>(numbers[1] - 1), numbers[2]};
    }
    if (flow.bytes > 0) {
      const bool mirrored = form->symmetric && flow.from != flow.to;
      if (matrix.flows.size() + (mirrored ? 2 : 1) > kMaxMatrixPairs) {
        return refuse(
            Format("is past the limit of {} pairs of ranks; leave out those that send least",
                   kMaxMatrixPairs));
      }
      matrix.flows.push_back(flow);
      if (mirrored) matrix.flows.push_back({flow.to, flow.from, flow.bytes});
    }
    if (form->dense && ++flow.from == matrix.ranks) {  // an array runs down its columns
      ++flow.to;
      flow.from = form->symmetric ? flow.to : 0;
    }
  }
  if (count < entries) {
    return Fail(
        "{}: ends after {} of its {} entries; the file is cut short, or its size line is wrong",
        place, count, entries);
  }
  SumPairs(matrix.flows);
  return matrix;
}

}  // namespace sadvise::fabric
