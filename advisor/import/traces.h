// Other profilers' files as one run. docs/imports.md says what is read of each kind.
#pragma once

#include "advisor/import/importer.h"

namespace sadvise::importer {

// Whether the file is, by its content, one that sadvise wrote.
bool IsOurProfile(const Path& file);

// The files directly in `folder` that are traces, or that are named like one.
std::vector<Path> TracesIn(const Path& folder);

struct ImportedRun {
  std::vector<NodeSummary> nodes;
  std::vector<std::string> warnings;
};

// Each path is a trace or a folder of traces. In a folder, a trace that cannot be read becomes a
// warning, as long as another can. A file counts once, however often it is named, and not again as
// the .gz beside it.
Result<ImportedRun> ImportTraces(const std::vector<Path>& paths, const Progress& progress = {});

}  // namespace sadvise::importer
