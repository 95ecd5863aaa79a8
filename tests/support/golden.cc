#include "tests/support/golden.h"

#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "common/base/child.h"
#include "common/base/text.h"
#include "tests/support/errors.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

// A file has, for each entry, a line "== NAME" and then the message.
using Entries = std::map<std::string, std::string>;
constexpr std::string_view kHeading = "== ";
constexpr std::size_t kMostNameBytes = 120;

std::string Replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

std::string WithoutScratchFolders(const std::string& text) {
  return Replaced(text, R"((/[\w.-]+)*/sadvise[.-](test|cluster)\.\w{6})", "SCRATCH");
}

struct Place {
  Path file;
  std::string entry;
};

Place PlaceOf(const std::string& name) {
  const std::size_t slash = name.find('/');
  const std::string entry(CutText(std::string_view(name).substr(slash + 1), kMostNameBytes));
  return {GoldenFolder() / "messages" / (name.substr(0, slash) + ".txt"),
          entry.empty() ? "(empty)" : std::string(Trim(Printable(Replaced(entry, "\n", "\\n"))))};
}

Entries EntriesIn(const Path& file) {
  Entries entries;
  std::istringstream lines(TextOf(file));
  std::string name;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kHeading)) {
      name = line.substr(kHeading.size());
    } else {
      entries[name] += entries[name].empty() ? line : "\n" + line;
    }
  }
  return entries;
}

// Only the first use of a name writes it, so that a second use with other words fails.
void Rewrite(const std::string& name, const std::string& message) {
  static std::set<std::string> written;
  if (!written.insert(name).second) return;
  const Place place = PlaceOf(name);
  Entries entries = EntriesIn(place.file);
  entries[place.entry] = message;
  std::string text;
  for (const auto& [entry, words] : entries) text += Format("{}{}\n{}\n", kHeading, entry, words);
  ASSERT_TRUE(WriteFile(place.file, text, 0644));
}

class GoldenMatcher {
 public:
  using is_gtest_matcher = void;  // NOLINT(readability-identifier-naming): GoogleTest's name

  explicit GoldenMatcher(std::string name) : name_(std::move(name)) {}

  bool MatchAndExplain(const std::string& text, std::ostream* /*explanation*/) const {
    const std::string message(Trim(WithoutScratchFolders(text)));
    if (message.empty() || message == kNoError) return false;
    if (RewritingGoldens()) Rewrite(name_, message);
    return message == Golden(name_);
  }
  void DescribeTo(std::ostream* out) const {
    *out << "is the golden message \"" << name_.substr(0, kMostNameBytes) << "\": " << Golden(name_)
         << "\n(If you meant to reword it, run this test with SADVISE_REWRITE_GOLDENS=1.)";
  }
  void DescribeNegationTo(std::ostream* out) const { *out << "is not: " << Golden(name_); }

 private:
  std::string name_;
};

}  // namespace

Path GoldenFolder() { return SourceFolder() / "tests/golden/expected"; }

bool RewritingGoldens() { return !Variable("SADVISE_REWRITE_GOLDENS").empty(); }

testing::Matcher<const std::string&> IsGolden(const std::string& name) {
  return GoldenMatcher(name);
}

std::string Golden(const std::string& name) {
  const Place place = PlaceOf(name);
  const Entries entries = EntriesIn(place.file);
  const auto found = entries.find(place.entry);
  return found != entries.end() ? found->second : Format("(no golden message {})", place.entry);
}

std::string WithoutNumbers(const std::string& text) {
  return Replaced(WithoutScratchFolders(text), R"(\d+([.,]\d+)*( (ns|us|µs|ms|s|min|h)\b)?)", "#");
}

std::string Unwrapped(const std::string& text) { return Replaced(text, "\n {4,}", " "); }

std::string LinesWith(std::string_view value, const std::string& text) {
  std::string found;
  for (const std::string_view line : Split(text, "\n")) {
    if (line.find(value) != std::string_view::npos) found += Format("{}\n", line);
  }
  return found;
}

}  // namespace sadvise
