#include "advisor/record/seeds.h"

#include <algorithm>
#include <set>

#include "common/protocol/job_variables.h"

namespace sadvise::record {
namespace {

constexpr char kWordBreak = '\0';
constexpr char kErased = '\1';
constexpr std::string_view kSeparators{" \0=:(\"'_-", 9};
// Each costs a pass over the script.
constexpr std::size_t kMostCarriers = 16;
// How far from a "seed" its context is read.
constexpr std::size_t kReach = 80;

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool IsOneOf(std::string_view word, std::string_view list) {
  return std::ranges::count(Split(list, " "), word) > 0;
}

// Such as "--seed", "trainer.seed", "SEED_VALUE", "randomSeed" or "random_state"; but not a count
// such as "--num-seed", nor "rapeseed".
bool NamesASeed(std::string_view name) {
  const std::string lowercase = Lowercase(name);
  std::vector<std::string_view> parts = Split(lowercase, "-_.");
  if (parts.size() > 1 && IsOneOf(parts.back(), "value val id index idx")) parts.pop_back();
  const auto counts = [](std::string_view part) { return IsOneOf(part, "n num number max"); };
  if (parts.empty() || std::ranges::any_of(parts, counts)) return false;
  if (parts.back() == "state") return parts.size() > 1 && parts[parts.size() - 2] == "random";
  return IsOneOf(parts.back(), "seed iseed rseed randseed randomseed rngseed pythonhashseed") ||
         (parts.back().ends_with("seed") && name.find("Seed") != name.npos);
}

// Its value labels a run's results, and so often repeats the seed.
bool NamesALabel(std::string_view option) {
  const std::string lowercase = Lowercase(option.substr(0, option.find('=')));
  return std::ranges::any_of(Split(lowercase, "-_."), [](std::string_view part) {
    return IsOneOf(part, "o out outdir output log logdir save name id tag run");
  });
}

// Words as one text, in which numbers are erased in place.
class Text {
 public:
  explicit Text(const slurm::Words& words) {
    for (const std::string& word : words) text_.append(word).push_back(kWordBreak);
  }

  // The variables and arguments that were handed on as seeds, such as "RUN" or "1".
  const std::vector<std::string>& carriers() const { return carriers_; }
  // Options that the script's own parser stores as a seed, such as "-s".
  const std::set<std::string>& options() const { return options_; }
  bool erased_any() const { return text_.find(kErased) != text_.npos; }

  void EraseSeeds() {
    const std::string lowercase = Lowercase(text_);
    for (const std::string_view word : {"seed", "state"}) {
      for (std::size_t at = 0; (at = lowercase.find(word, at)) != text_.npos; at += word.size())
        EraseIfNamed(at);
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

  slurm::Words AsWords() const {
    slurm::Words words(1);
    for (const char letter : text_) {
      if (letter == kWordBreak) words.emplace_back();
      if (letter != kWordBreak && letter != kErased) words.back() += letter;
    }
    words.pop_back();
    return words;
  }

 private:
  char At(std::size_t place) const { return place < text_.size() ? text_[place] : kWordBreak; }
  std::string_view Part(std::size_t start, std::size_t end) const {
    return std::string_view(text_).substr(start, end - start);
  }

  // The name around `at` runs up to its first digit.
  void EraseIfNamed(std::size_t at) {
    const auto in_name = [](char c) { return (IsNameLetter(c) && !IsDigit(c)) || c == '-'; };
    std::size_t start = at;
    std::size_t end = at;
    while (start > 0 && at - start < kReach && in_name(text_[start - 1])) --start;
    while (end - at < kReach && in_name(At(end))) ++end;
    // The value of $SEED is not what follows it, but ${SEED:-3} has one.
    if ((start == 0 || text_[start - 1] != '$') && NamesASeed(Part(start, end))) EraseValue(end);
  }

  void EraseValue(std::size_t name_end) {
    std::size_t at = name_end;
    while (at < text_.size() && kSeparators.find(text_[at]) != text_.npos) ++at;
    if (At(at) == '$') {
      NoteCarriers(name_end, at + 1);
      return;
    }
    std::size_t end = at;
    const bool hexadecimal = At(at) == '0' && At(at + 1) == 'x';
    while (hexadecimal ? IsNameLetter(At(end)) : IsDigit(At(end))) ++end;
    if (end == at || (At(end) == '.' && IsDigit(At(end + 1)))) return;
    if (at > name_end + 1 && text_[at - 1] == '-' && text_[at - 2] != ':') --at;  // its sign
    text_.replace(at, end - at, end - at, kErased);
  }

  // `at` is after the $ of $RUN, ${1:-0} or $((1000 + RUN)).
  void NoteCarriers(std::size_t name_end, std::size_t at) {
    const bool sum = At(at) == '(' && At(at + 1) == '(';
    const std::size_t limit =
        sum ? at + std::min(Part(at, at + kReach).find("))"), kReach) : at + 2;
    for (; at < limit; ++at) {
      std::size_t end = at;
      while (end - at < kReach && IsNameLetter(At(end))) ++end;
      const bool is_argument = text_[std::min(at, text_.size()) - 1] == '$' || At(at - 1) == '{';
      if (end > at && (is_argument || (sum && !IsDigit(At(at)))))
        NoteCarrier(name_end, std::string(Part(at, end)));
      at = end;
    }
  }

  void NoteCarrier(std::size_t name_end, std::string name) {
    if (++noted_ > kMostCarriers * kMostCarriers || carriers_.size() >= kMostCarriers) return;
    const auto place = ParseNumber<std::uint16_t>(name);
    if ((name == "OPTARG" || place == 2) && NoteOption(name_end)) return;
    if (place) name = std::to_string(*place + ShiftsBefore(name_end));
    if (std::ranges::count(carriers_, name) == 0) carriers_.push_back(name);
  }

  std::size_t ShiftsBefore(std::size_t end) const {
    constexpr std::string_view kShift = "shift";
    std::size_t shifts = 0;
    for (std::size_t at = 0; (at = text_.find(kShift, at)) < end; at += kShift.size()) {
      if ((at > 0 && IsNameLetter(text_[at - 1])) || IsNameLetter(At(at + kShift.size()))) continue;
      const char count = At(at + kShift.size() + 1);
      shifts += IsDigit(count) ? count - '0' : 1;
    }
    return shifts;
  }

  // Of a branch such as `s) seed=$OPTARG` or `-r|--rng) seed=$2`. Returns whether there is one.
  bool NoteOption(std::size_t name_end) {
    const std::string_view before = Part(name_end - std::min(name_end, kReach), name_end);
    const std::size_t close = before.rfind(')');
    if (close == before.npos || before.find(";;", close) != before.npos ||
        before.rfind("$(", close) != before.npos)
      return false;
    const std::size_t start = before.rfind(kWordBreak, close) + 1;
    for (const std::string_view option : Split(before.substr(start, close - start), "|\"'")) {
      if (options_.size() < kMostCarriers)
        options_.insert(Format("{}{}", option.starts_with('-') ? "" : "-", option));
    }
    return true;
  }

  std::string text_;
  std::vector<std::string> carriers_;
  std::set<std::string> options_;
  std::size_t noted_ = 0;
};

// As in `--seed $1 --size $1`.
bool IsAlsoAnInput(const std::string& carrier, const slurm::Words& words) {
  const std::array uses{"$" + carrier, "\"$" + carrier + '"', "${" + carrier + "}"};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& option = words[i - 1];
    if (option.starts_with("--") && std::ranges::count(uses, words[i]) > 0 && !NamesASeed(option) &&
        !NamesALabel(option))
      return true;
  }
  return false;
}

// As in `--seed 3 --out runs/s3`.
void EraseNumbersOfLabels(slurm::Words& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool has_value = arguments[i].find('=') != std::string::npos;
    if (!(has_value || arguments[i].starts_with('-')) || !NamesALabel(arguments[i])) continue;
    if (has_value || ++i < arguments.size()) std::erase_if(arguments[i], IsDigit);
  }
}

}  // namespace

JobInputs WithoutSeeds(JobInputs inputs) {
  Text script(inputs.words);
  script.EraseSeeds();
  std::vector<std::string> carriers = script.carriers();
  std::erase_if(carriers,
                [&](const std::string& name) { return IsAlsoAnInput(name, inputs.words); });
  for (const std::string& carrier : carriers) {
    const std::size_t place = ParseNumber<std::size_t>(carrier).value_or(0);
    if (place > 0 && place <= inputs.arguments.size() && IsWholeNumber(inputs.arguments[place - 1]))
      inputs.arguments[place - 1].clear();
  }
  Text arguments(inputs.arguments);
  arguments.EraseSeeds();
  for (const std::string& option : script.options()) arguments.EraseAfter(option);
  inputs.arguments = arguments.AsWords();
  if (arguments.erased_any()) EraseNumbersOfLabels(inputs.arguments);
  inputs.words = script.AsWords();
  if (script.erased_any()) EraseNumbersOfLabels(inputs.words);
  Text folder({inputs.folder});
  folder.EraseSeeds();
  inputs.folder = folder.AsWords().front();
  std::erase_if(inputs.variables, [&](const auto& variable) {
    const auto& [name, digest] = variable;
    return digest.starts_with(kNumberMark) &&
           (NamesASeed(name) || std::ranges::count(carriers, name) > 0);
  });
  return inputs;
}

}  // namespace sadvise::record
