#include "advisor/decide/seeds.h"

#include <algorithm>
#include <set>

#include "plugin/protocol/job_variables.h"

namespace sadvise {
namespace {

constexpr char kWordBreak = '\0';
constexpr char kErased = '\1';
constexpr std::array<std::string_view, 3> kSeedNames{"seed", "random_state", "random-state"};
constexpr std::string_view kSeparators{" \0=:(\"'_-", 9};
// Each costs a pass over the script.
constexpr std::size_t kMostCarriers = 16;
// How far back from a "seed" its context is read.
constexpr std::size_t kReach = 80;

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Whether `before`, the start of a name up to its "seed", makes it a number of seeds.
bool CountsSeeds(std::string_view before) {
  before.remove_prefix(before.size() - std::min(before.size(), kReach));
  while (before.ends_with('_') || before.ends_with('-')) before.remove_suffix(1);
  std::size_t start = before.size();
  while (start > 0 && std::isalpha(static_cast<unsigned char>(before[start - 1])) != 0) --start;
  const std::string_view word = before.substr(start);
  return word == "n" || word == "num" || word == "number" || word == "max";
}

// Words as one text, in which numbers are erased in place.
class Text {
 public:
  explicit Text(const Words& words) {
    for (const std::string& word : words) text_.append(word).push_back(kWordBreak);
    lowercase_ = Lowercase(text_);
  }

  // The variables and arguments that were handed on as seeds, such as "RUN" or "1".
  const std::vector<std::string>& carriers() const { return carriers_; }
  // Options that the script's own parser stores as a seed, such as "-s".
  const std::set<std::string>& options() const { return options_; }

  void EraseSeeds() {
    for (const std::string_view name : kSeedNames) {
      for (std::size_t at = 0; (at = lowercase_.find(name, at)) != text_.npos; at += name.size()) {
        if (!CountsSeeds(std::string_view(lowercase_).substr(0, at))) EraseValue(at + name.size());
      }
    }
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
    for (std::size_t i = 0; i < carriers_.size(); ++i) EraseAfter(carriers_[i] + "=");
  }

  void EraseAfter(const std::string& name) {
    for (std::size_t at = 0; (at = text_.find(name, at)) != text_.npos; at += name.size()) {
      if (at == 0 || !(IsNameLetter(text_[at - 1]) || text_[at - 1] == '-'))
        EraseValue(at + name.size());
    }
  }

  Words AsWords() const {
    Words words(1);
    for (const char letter : text_) {
      if (letter == kWordBreak) words.emplace_back();
      if (letter != kWordBreak && letter != kErased) words.back() += letter;
    }
    words.pop_back();
    return words;
  }

 private:
  char At(std::size_t place) const { return place < text_.size() ? text_[place] : kWordBreak; }

  void EraseValue(std::size_t name_end) {
    std::size_t at = name_end;
    // The value of $SEED is not what follows it, but ${SEED:-3} has one.
    std::size_t start = name_end;
    while (start > 0 && name_end - start < kReach && IsNameLetter(text_[start - 1])) --start;
    if (start > 0 && text_[start - 1] == '$') return;
    while (at < text_.size() && kSeparators.find(text_[at]) != text_.npos) ++at;
    if (At(at) == '$') {
      NoteCarrier(name_end, at + 1);
      return;
    }
    std::size_t end = at;
    while (IsDigit(At(end))) ++end;
    if (At(end) != '.' || !IsDigit(At(end + 1))) text_.replace(at, end - at, end - at, kErased);
  }

  void NoteCarrier(std::size_t name_end, std::size_t at) {
    while (At(at) == '{' || (At(at) == '(' && At(at + 1) == '(')) at += At(at) == '{' ? 1 : 2;
    std::size_t end = at;
    while (IsNameLetter(At(end))) ++end;
    const std::string name = text_.substr(at, end - at);
    if (name.empty() || carriers_.size() + options_.size() >= kMostCarriers) return;
    // After a shift, nobody can tell which argument $2 is.
    if (name == "OPTARG" || (IsDigit(name.front()) && Shifts())) {
      NoteOption(name_end);
    } else if (std::ranges::count(carriers_, name) == 0) {
      carriers_.push_back(name);
    }
  }

  bool Shifts() {
    if (!shifts_) shifts_ = text_.find(std::string_view("\0shift", 6)) != text_.npos;
    return *shifts_;
  }

  // Of a branch such as `s) seed=$OPTARG` or `-r|--rng) seed=$2`.
  void NoteOption(std::size_t name_end) {
    const std::string_view before = std::string_view(text_).substr(
        name_end - std::min(name_end, kReach), std::min(name_end, kReach));
    const std::size_t close = before.rfind(')');
    if (close == before.npos || before.find(";;", close) != before.npos) return;
    const std::size_t start = before.rfind(kWordBreak, close) + 1;
    for (const std::string_view option : Split(before.substr(start, close - start), "|\"'"))
      options_.insert(Format("{}{}", option.starts_with('-') ? "" : "-", option));
  }

  std::string text_;
  std::string lowercase_;
  std::vector<std::string> carriers_;
  std::set<std::string> options_;
  std::optional<bool> shifts_;
};

bool NamesASeed(const std::string& variable) {
  const std::string name = Lowercase(variable);
  return std::ranges::any_of(kSeedNames, [&](std::string_view seed) {
    return name.ends_with(seed) && !CountsSeeds(name.substr(0, name.size() - seed.size()));
  });
}

}  // namespace

JobInputs WithoutSeeds(JobInputs inputs) {
  Text script(inputs.words);
  script.EraseSeeds();
  for (const std::string& carrier : script.carriers()) {
    const std::size_t place = ParseNumber<std::size_t>(carrier).value_or(0);
    if (place > 0 && place <= inputs.arguments.size() &&
        ParseNumber<std::uint64_t>(inputs.arguments[place - 1]))
      inputs.arguments[place - 1].clear();
  }
  Text arguments(inputs.arguments);
  arguments.EraseSeeds();
  for (const std::string& option : script.options()) arguments.EraseAfter(option);
  Text folder({inputs.folder});
  folder.EraseSeeds();
  std::erase_if(inputs.variables, [&](const auto& variable) {
    const auto& [name, digest] = variable;
    return digest.starts_with(kNumberMark) &&
           (NamesASeed(name) || std::ranges::count(script.carriers(), name) > 0);
  });
  return {script.AsWords(), arguments.AsWords(), folder.AsWords().front(), inputs.variables};
}

}  // namespace sadvise
