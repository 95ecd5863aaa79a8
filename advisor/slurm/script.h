// What a job's commands show. Only the text that was submitted is seen, not the files that it
// calls.
#pragma once

#include "advisor/policy/policy.h"
#include "common/protocol/messages.h"

namespace sadvise::slurm {

using Words = std::vector<std::string>;

// The words of a shell script, less its comments, with "\n" after each line that has any.
Words ScriptWords(std::string_view script);

// Those of the script, or of the command line of srun or salloc.
Words WordsOf(const Request& request);

// Whether one of the first 2,000 words, less its folder, matches.
bool NamesCommand(const Words& words, const policy::Globs& commands);

// Those among the first 2,000 words that match one of `phrases`; empty if none do. Each word of a
// phrase is a pattern as for NamesCommand.
std::string FindPhrase(const Words& words, const std::vector<std::string>& phrases);

// The policy's first entry whose command is among `programs`, and whose `only_with` is among
// `words`.
const policy::Application* ApplicationOf(const policy::Policy& policy, const Words& programs,
                                         const Words& words);

// Whether an srun names its own number of cores, or of tasks for each, and so does not follow the
// job's.
bool FixesCoresOfAStep(const Words& words);

// Why the commands might fail once the job's GPU request is replaced; empty if nothing shows.
// `cores_change` without a task count also changes how many tasks some sruns start.
std::string WhatWouldBreak(const Request& request, const Words& words, bool cores_change);

}  // namespace sadvise::slurm
