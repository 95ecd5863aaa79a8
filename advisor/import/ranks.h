// Makes one run of several imported files.
#pragma once

#include "advisor/import/importer.h"

namespace sadvise::importer {

// Gives one summary for each host, with the notes that hold for any import.
//
// - Successive traces of one process are laid end to end.
// - A trace that overlaps none before it is on another clock, and starts with the first.
// - A trace does not say what was allocated: each file gets GPUs of its own, each process a core.
std::vector<NodeSummary> JoinRanks(std::vector<ImportedTrace> traces);

}  // namespace sadvise::importer
