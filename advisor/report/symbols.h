// Names for the addresses and mangled symbols in a summary.
#pragma once

#include "profiler/format/summary.h"

namespace sadvise {

// `symbol` itself if it is not mangled.
std::string Demangled(const std::string& symbol);
// The same, without return type, template arguments and parameters.
std::string FunctionName(const std::string& symbol);

// Fills in the place of each call site. It reads the job's binaries, so it runs where the job ran.
void Symbolise(NodeSummary& summary);

}  // namespace sadvise
