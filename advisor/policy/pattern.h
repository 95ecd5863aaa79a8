// The two kinds of pattern in a policy.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/base/result.h"

namespace sadvise::policy {

// As in a shell: `*`, `?` and `[...]`.
using Globs = std::vector<std::string>;
bool MatchesAny(const Globs& globs, const std::string& text);

// A POSIX extended regular expression. Thread-safe.
class Regex {
 public:
  static constexpr std::size_t kMaxBytes = 256;  // of the expression, and of the text looked at

  // Refuses back-references and counted repeats, with which matching may take very long.
  static Result<Regex> Compile(const std::string& expression);

  bool HasGroup() const;
  // What its first group matched; empty if it has none.
  std::optional<std::string> Find(std::string_view text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace sadvise::policy
