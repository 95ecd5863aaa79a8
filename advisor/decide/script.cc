#include "advisor/decide/script.h"

#include <algorithm>
#include <utility>

namespace sadvise {
namespace {

constexpr std::size_t kWordsSearched = 2000;

// An srun that asks for GPUs would fail without them.
bool AsksForGpus(const Words& words) {
  bool in_srun = false;
  for (const std::string& word : words) {
    if (word.find("--gres") != word.npos || word.find("--gpus-per") != word.npos ||
        word.find("-per-gpu") != word.npos || word.find("SLURM_GRES") != word.npos) {
      return true;
    }
    in_srun = word != "\n" && (in_srun || word.find("srun") != word.npos);
    for (const std::string_view flag : {"--gpu", "-G", "--tres-", "--accel-bind"}) {
      if (in_srun && word.find(flag) != word.npos) return true;
    }
  }
  return false;
}

// With no task count, such an srun takes its own from the job's cores, which a move changes.
bool DividesCores(const Words& words) {
  bool in_srun = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string& word = words[i];
    in_srun = word != "\n" && (in_srun || word.find("srun") != word.npos);
    const bool divides =
        word.starts_with("SRUN_CPUS_PER_TASK=") ||
        (in_srun && (word.starts_with("-c") || word.starts_with("--cpus-per-task") ||
                     word.starts_with("--ntasks-per-")));
    if (divides && (word + words[i + 1]).find("SLURM_CPUS_PER_TASK") == word.npos) return true;
    // The options end at the program's name. A bare word may also be an option's value.
    const bool may_be_value =
        i > 0 && words[i - 1].starts_with('-') && words[i - 1].find('=') == word.npos;
    in_srun &= word.starts_with('-') || word.find("srun") != word.npos || may_be_value;
  }
  return false;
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

bool NamesCommand(const Words& words, const Globs& commands) {
  return std::any_of(words.begin(), words.begin() + std::min(words.size(), kWordsSearched),
                     [&](const std::string& word) {
                       return MatchesAny(commands, word.substr(word.rfind('/') + 1));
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
  if (cores_change && request.tasks == 0 && DividesCores(words)) {
    return "an srun inside it takes its number of tasks from the cores (see --ntasks)";
  }
  return "";
}

}  // namespace sadvise
