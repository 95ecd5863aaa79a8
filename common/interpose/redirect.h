// Puts functions of ours in the place of a library's, after the job has started.
//
// We are loaded too late to interpose symbols. So addresses are replaced where they are kept: in
// the library's symbol table, for dlsym and for libraries loaded later, and in the import tables of
// those loaded already. No code is changed.
#pragma once

#include <unordered_map>

#include "common/interpose/loaded_module.h"

namespace sadvise::interpose {

using Replacements = std::unordered_map<Word, Word>;  // by the original's address

// Both leave this library's own pointers alone. False if memory could not be changed.
bool Redirect(const LoadedModule& library, const Replacements& replacements);
// Also replaces the addresses that modules have looked up and put in static variables, as the CUDA
// runtime does before it calls cuInit. Those on the heap are missed.
bool RedirectStoredAddresses(const LoadedModule& library, const Replacements& replacements);

}  // namespace sadvise::interpose
