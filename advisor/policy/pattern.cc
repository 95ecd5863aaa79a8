#include "advisor/policy/pattern.h"

#include <fnmatch.h>
#include <regex.h>

#include <algorithm>
#include <array>

namespace sadvise::policy {

bool MatchesAny(const Globs& globs, const std::string& text) {
  return std::ranges::any_of(
      globs, [&](const std::string& glob) { return fnmatch(glob.c_str(), text.c_str(), 0) == 0; });
}

struct Regex::Compiled {
  regex_t regex{};
  ~Compiled() { regfree(&regex); }
};

Result<Regex> Regex::Compile(const std::string& expression) {
  if (expression.size() > kMaxBytes) return Fail("it is over {} bytes long; shorten it", kMaxBytes);
  constexpr std::string_view kRepeats = "*+?";
  int groups = 0;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const char letter = expression[i];
    const char next = expression[i + 1];
    if (letter == '{') return Fail("it has a counted repeat; use + or *, or \\{{ for a brace");
    if (letter == '(' && ++groups > 8) return Fail("it has over 8 groups; use fewer");
    if (kRepeats.find(letter) != kRepeats.npos && kRepeats.find(next) != kRepeats.npos) {
      return Fail("{}{} repeats a repeat; use one of the two", letter, next);
    }
    if (letter != '\\') continue;
    if (std::isalnum(static_cast<unsigned char>(next)) != 0) {
      return Fail("\\{} is not POSIX; use a class such as [0-9]", next);
    }
    ++i;
  }
  const auto compiled = std::make_shared<Compiled>();
  if (const int fault = regcomp(&compiled->regex, expression.c_str(), REG_EXTENDED)) {
    std::array<char, 128> text{};
    regerror(fault, nullptr, text.data(), text.size());
    return Fail("{}; write a POSIX extended regular expression", text.data());
  }
  Regex pattern;
  pattern.compiled_ = compiled;
  return pattern;
}

bool Regex::HasGroup() const { return compiled_ && compiled_->regex.re_nsub > 0; }

std::optional<std::string> Regex::Find(std::string_view text) const {
  const std::string start(text.substr(0, kMaxBytes));
  std::array<regmatch_t, 2> found{};
  if (!compiled_ || regexec(&compiled_->regex, start.c_str(), found.size(), found.data(), 0) != 0) {
    return std::nullopt;
  }
  const auto [first, last] = found[1];
  return first >= 0 ? start.substr(first, last - first) : "";
}

}  // namespace sadvise::policy
