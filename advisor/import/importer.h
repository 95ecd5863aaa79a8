// What a reader of another profiler's files is. Adding one is a file that defines an Importer, and
// a line in importers.inc.
#pragma once

#include <functional>

#include "common/base/files.h"
#include "common/profile/summary.h"

namespace sadvise::importer {

// Called now and then with the share of the work that is done, 0 to 1.
using Progress = std::function<void(double share)>;

struct ImportedTrace {
  NodeSummary node;
  std::optional<std::uint64_t> rank;
  std::uint64_t ranks = 0;            // of the whole run; 0 if the file does not say
  std::vector<std::string> warnings;  // what is wrong with a file that could still be read
};

struct Importer {
  std::string_view kind;  // "a PyTorch trace"; empty if `read` only explains a refusal
  // `head` is the start of the file, unpacked and less a byte order mark.
  bool (*recognises)(std::string_view head);
  Result<ImportedTrace> (*read)(const Path& file, const Progress& progress);
};

#define SADVISE_IMPORTER(name) extern const Importer name;
#include "advisor/import/importers.inc"
#undef SADVISE_IMPORTER

}  // namespace sadvise::importer
