#include "advisor/slurm/script.h"

#include <algorithm>
#include <utility>

namespace sadvise::slurm {
namespace {

constexpr std::size_t kWordsSearched = 2000;

// The options of srun that take no value, as of Slurm 26.05. Any other takes the next word, unless
// it carries its own: -n1, --ntasks=1. Those with an optional value take it only in that way.
bool TakesNextWord(std::string_view option) {
  constexpr std::string_view kShortFlags = "EHIKkOQXZhlsuvV";
  constexpr std::string_view kLongFlags =
      " --async --bcast --compress --consolidate-segments --contiguous --disable-status --exact"
      " --exclusive --external-launcher --hold --immediate --interactive --kill-on-bad-exit --label"
      " --multi-prog --nice --no-allocate --no-kill --oom-kill-step --overcommit --overlap"
      " --oversubscribe --preserve-env --propagate --pty --quiet --quit-on-interrupt --reboot"
      " --resv-ports --send-libs --spread-job --spread-segments --stepmgr --test-only --unbuffered"
      " --use-min-nodes --verbose --wait-for-children --whole --x11";
  if (option.starts_with("--")) {  // Slurm takes any prefix that no other option shares
    return option == "--wait" || (option.find('=') == option.npos &&
                                  kLongFlags.find(Format(" {}", option)) == kLongFlags.npos);
  }
  return option.find_first_not_of(kShortFlags, 1) == option.size() - 1 &&
         option.find_first_of("IKk") == option.npos;
}

// Calls `check` with each option of each srun and the word after it, until it returns true. The
// options end at the program's name. A variable before that may hold more, or be that name.
template <typename Check>
bool AnySrunOption(const Words& words, Check check) {
  bool in_srun = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (in_srun && word.starts_with('-')) {
      const std::string next = i + 1 < words.size() ? words[i + 1] : "";
      if (check(word, next)) return true;
      if (TakesNextWord(word) && !next.starts_with('-') && next != "\n") ++i;
    } else if (!in_srun || !(word.starts_with('$') || word.starts_with("\"$") || word == ":")) {
      in_srun = word.find("srun") != word.npos;
    }
  }
  return false;
}

// An srun that asks for GPUs would fail without them. Its options may be kept in a variable.
bool AsksForGpus(const Words& words) {
  const auto anywhere = [](const std::string& word) {
    return word.find("--gres") != word.npos || word.find("--gpus-per") != word.npos ||
           word.find("-per-gpu") != word.npos || word.find("SLURM_GRES") != word.npos;
  };
  return std::ranges::any_of(words, anywhere) ||
         AnySrunOption(words, [](const std::string& option, const std::string& /*next*/) {
           return option.starts_with("--gpu") || option.starts_with("-G") ||
                  option.starts_with("--tres-") || option.starts_with("--accel-bind");
         });
}

// A move unsets these. SLURM_GPUS_ON_NODE stays true.
bool ReadsGpuRequest(const std::string& word) {
  const std::size_t found = word.find("SLURM_GPUS");
  return found != word.npos && word.compare(found, 13, "SLURM_GPUS_ON") != 0;
}

}  // namespace

Words ScriptWords(std::string_view script) {
  Words words;
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) words.push_back(std::exchange(word, ""));
  };
  char quote = 0;
  for (std::size_t i = 0; i <= script.size(); ++i) {
    const char letter = i < script.size() ? script[i] : '\n';
    if (letter == '\\' && quote != '\'' && i + 1 < script.size()) {
      if (script[++i] != '\n') word += script.substr(i - 1, 2);
    } else if (letter == '\n') {
      quote = 0;  // a stray one, as in a here-document, spoils one line only
      end_word();
      if (!words.empty() && words.back() != "\n") words.emplace_back("\n");
    } else if (quote != 0 || letter == '"' || letter == '\'') {
      if (quote == 0 || quote == letter) quote = quote == 0 ? letter : '\0';
      word += letter;
    } else if (letter == '#' && word.empty()) {
      i = std::min(script.find('\n', i), script.size()) - 1;
    } else if (letter == ' ' || letter == '\t' || letter == '\r') {
      end_word();
    } else {
      word += letter;
    }
  }
  return words;
}

Words WordsOf(const Request& request) {
  if (!request.script.empty()) return ScriptWords(request.script);
  const auto words = Split(request.submit_line, " ");
  return {words.begin(), words.end()};
}

bool NamesCommand(const Words& words, const policy::Globs& commands) {
  return std::any_of(words.begin(), words.begin() + std::min(words.size(), kWordsSearched),
                     [&](const std::string& word) {
                       return policy::MatchesAny(commands, word.substr(word.rfind('/') + 1));
                     });
}

std::string FindPhrase(const Words& words, const std::vector<std::string>& phrases) {
  const auto end = words.begin() + std::min(words.size(), kWordsSearched);
  for (const std::string& phrase : phrases) {
    const auto parts = Split(phrase, " ");
    const auto matches = [](const std::string& word, std::string_view part) {
      return policy::MatchesAny({std::string(part)}, word.substr(word.rfind('/') + 1));
    };
    const auto found = std::search(words.begin(), end, parts.begin(), parts.end(), matches);
    if (found == end) continue;
    std::string text;
    for (auto word = found; word != found + std::ssize(parts); ++word)
      text += (text.empty() ? "" : " ") + *word;
    return text;
  }
  return "";
}

const policy::Application* ApplicationOf(const policy::Policy& policy, const Words& programs,
                                         const Words& words) {
  for (const policy::Application& application : policy.applications) {
    if (NamesCommand(programs, application.commands) &&
        (application.only_with.empty() || !FindPhrase(words, application.only_with).empty()))
      return &application;
  }
  return nullptr;
}

bool FixesCoresOfAStep(const Words& words) {
  const auto is_fixed = [](const std::string& text) {
    return text.find("SLURM_CPUS_PER_TASK") == text.npos;
  };
  const auto sets_cores = [&](const std::string& word) {
    return word.starts_with("SRUN_CPUS_PER_TASK=") && is_fixed(word);
  };
  return std::ranges::any_of(words, sets_cores) ||
         AnySrunOption(words, [&](const std::string& option, const std::string& next) {
           // After `srun $PYTHON`, a -c with no number is Python's.
           const bool counts = option != "-c" || next.find_first_of("0123456789$") <= 1;
           return counts &&
                  (option.starts_with("-c") || option.starts_with("--cpus-per-task") ||
                   option.starts_with("--ntasks-per-")) &&
                  is_fixed(option + next);
         });
}

std::string WhatWouldBreak(const Request& request, const Words& words, bool cores_change) {
  if (request.script.empty() && !words.empty() && words.front().ends_with("salloc")) {
    // Its own options are the request.
    const auto srun =
        std::ranges::find_if(words, [](auto& word) { return word.ends_with("srun"); });
    return WhatWouldBreak(request, {srun, words.end()}, cores_change);
  }
  if (AsksForGpus(words)) return "a command inside it asks for GPUs";
  if (!cores_change && std::ranges::any_of(words, ReadsGpuRequest)) {
    return "a command inside it reads its GPU request";
  }
  // With no task count, such an srun takes its own from the job's cores, which a move changes.
  if (cores_change && request.tasks == 0 && FixesCoresOfAStep(words)) {
    return "an srun inside it takes its number of tasks from the cores (see --ntasks)";
  }
  return "";
}

}  // namespace sadvise::slurm
