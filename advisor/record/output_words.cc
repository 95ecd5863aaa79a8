#include "advisor/record/output_words.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "common/base/text.h"

namespace sadvise::record {
namespace {

constexpr std::size_t kWordClasses = 64;
// Its date and the top of its frame come before the line that names it.
constexpr std::size_t kLinesBeforeSmi = 2;

}  // namespace

OutputWords CountWords(std::string_view text) {
  OutputWords words{.classes = std::vector<std::uint32_t>(kWordClasses)};
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  for (const auto* at = text.begin(); at != text.end();) {
    if (is_digit(*at)) {
      at = std::find_if_not(at, text.end(), is_digit);
      ++words.numbers;
      if (text.end() - at < 2 || *at != '.' || !is_digit(at[1])) continue;
      at = std::find_if_not(at + 1, text.end(), is_digit);
      ++words.decimals;
    } else if (is_letter(*at)) {
      std::uint32_t hash = 2166136261;  // FNV-1a: the counts are stored, so it must not change
      for (; at != text.end() && is_letter(*at); ++at)
        hash = (hash ^ static_cast<unsigned char>(*at)) * 16777619;
      ++words.classes[hash % kWordClasses];
    } else {
      ++at;
    }
  }
  return words;
}

double SharedWords(const OutputWords& before, const OutputWords& now) {
  double shared = std::min(before.numbers, now.numbers);
  for (std::size_t i = 0; i < std::min(before.classes.size(), now.classes.size()); ++i)
    shared += std::min(before.classes[i], now.classes[i]);
  const double all = std::accumulate(before.classes.begin(), before.classes.end(), 0.0);
  return all + before.numbers > 0 ? shared / (all + before.numbers) : 1;
}

bool SpeaksOfTheDevice(std::string_view text) {
  constexpr std::array kWords{"gpu", "cpu", "cuda", "nvidia", "device"};
  const std::string lowercase = Lowercase(text);
  return std::ranges::any_of(
      kWords, [&](const char* word) { return lowercase.find(word) != lowercase.npos; });
}

std::string WithoutDeviceLines(std::string_view text) {
  std::vector<std::string_view> kept;
  bool in_table = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if (line.starts_with("| NVIDIA-SMI")) {
      kept.resize(kept.size() - std::min(kept.size(), kLinesBeforeSmi));
      in_table = true;
    }
    in_table &= line.starts_with('|') || line.starts_with('+') || Trim(line).empty();
    if (!in_table && !SpeaksOfTheDevice(line)) kept.push_back(line);
  }
  std::string result;
  for (const std::string_view line : kept) result += line;
  return Trim(result).empty() ? std::string(text) : result;
}

}  // namespace sadvise::record
