#include "common/protocol/step_layout.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::inline protocol {
namespace {

struct SrunOption {
  std::string_view name;
  char letter = 0;
  bool takes_value = true;
  const char* as_in = nullptr;  // the job's variable, whose value it may only repeat
};

constexpr std::array<SrunOption, 21> kHarmless{{
    {"mpi"},
    {"export"},
    {"cpu-bind"},
    {"mem-bind"},
    {"gpu-bind"},
    {"open-mode"},
    {"offload-trace"},
    {"offload-skip"},
    {"output", 'o'},
    {"error", 'e'},
    {"job-name", 'J'},
    {"time", 't'},
    {"chdir", 'D'},
    {"label", 'l', false},
    {"unbuffered", 'u', false},
    {"verbose", 'v', false},
    {"kill-on-bad-exit", 'K', false},
    {"cpus-per-task", 'c', true, "SLURM_CPUS_PER_TASK"},
    {"ntasks", 'n', true, "SLURM_NTASKS"},
    {"nodes", 'N', true, "SLURM_JOB_NUM_NODES"},
    {"ntasks-per-node", 0, true, "SLURM_NTASKS_PER_NODE"},
}};

constexpr std::array kLayoutVariables{
    "SLURM_HOSTFILE",           "SLURM_DISTRIBUTION",   "SLURM_DIST_PLANESIZE", "SLURM_HET_SIZE",
    "SLURM_ARBITRARY_NODELIST", "SLURM_NTASKS_PER_GPU", "SLURM_NTASKS_PER_TRES"};

constexpr std::uint32_t kMostNodesOfAJob = 1U << 20;

}  // namespace

std::string WhatSetsLayout(const std::vector<std::string>& srun_words,
                           const EnvironmentLookup& environment) {
  // Of a step that this one would run in. From Slurm 26.05 a batch script has it too, below zero.
  if (ParseNumber<std::int32_t>(environment("SLURM_STEP_ID")).value_or(-1) >= 0)
    return "SLURM_STEP_ID";
  for (const char* name : kLayoutVariables) {
    if (!environment(name).empty()) return name;
  }
  if (std::ranges::count(srun_words, ":") > 0) return "several components";
  for (std::size_t i = 1; i < srun_words.size(); ++i) {
    const std::string& word = srun_words[i];
    if (word.size() < 2 || word[0] != '-' || word == "--") break;
    const bool is_long = word[1] == '-';
    const std::size_t end = is_long ? std::min(word.find('='), word.size()) : 2;
    const auto* option = std::ranges::find_if(kHarmless, [&](const SrunOption& known) {
      return is_long ? word.substr(2, end - 2) == known.name : word[1] == known.letter;
    });
    if (option == kHarmless.end()) return word;
    const bool joined = end < word.size();
    // More letters are further options, except after -K, whose value is optional.
    if (!option->takes_value && joined && !is_long && option->letter != 'K') return word;
    if (!option->takes_value) continue;
    if (!joined && ++i == srun_words.size()) return word;
    const std::string value = joined ? word.substr(end + (is_long ? 1 : 0)) : srun_words[i];
    if (option->as_in != nullptr && value != environment(option->as_in)) return word;
  }
  return "";
}

std::vector<std::uint32_t> TasksOfEachNode(const EnvironmentLookup& environment) {
  const auto number = [](std::string_view text, std::uint64_t otherwise) {
    return text.empty() ? otherwise : ParseNumber<std::uint32_t>(text).value_or(0);
  };
  std::vector<std::uint32_t> tasks;
  std::uint64_t total = 0;
  const std::string list = environment("SLURM_TASKS_PER_NODE");  // such as "4(x3),2"
  for (const std::string_view run : Split(list, ",")) {
    const auto figures = Split(run, "(x)");
    const std::uint64_t each = figures.empty() ? 0 : number(figures.front(), 0);
    const std::uint64_t nodes = figures.size() > 1 ? number(figures.back(), 0) : 1;
    if (each == 0 || tasks.size() + nodes > kMostNodesOfAJob) return {};
    tasks.resize(tasks.size() + nodes, each);
    total += each * nodes;
  }
  const std::uint64_t per_node = number(environment("SLURM_NTASKS_PER_NODE"), 1);
  const bool agree = tasks.size() == number(environment("SLURM_JOB_NUM_NODES"), 0) &&
                     total == number(environment("SLURM_NTASKS"), tasks.size() * per_node) &&
                     total == number(environment("SLURM_NPROCS"), total);
  return agree ? tasks : std::vector<std::uint32_t>{};
}

}  // namespace sadvise::inline protocol
