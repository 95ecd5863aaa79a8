// The files of node summaries that make up a run.
#pragma once

#include "common/base/files.h"
#include "common/profile/run.h"

namespace sadvise::history {

// `restart` counts the times that Slurm started the job anew.
std::string PartName(std::uint32_t restart, std::string_view step, std::string_view host);

// Those of the last restart.
std::vector<Path> PartsIn(const Path& folder);

// With `owner`, only a file of theirs.
Result<NodeSummary> ReadPart(const Path& file, std::optional<uid_t> owner = std::nullopt);

// Merges the file `path`, or the parts in the folder `path`. In a folder, a part that cannot be
// read becomes a note, as long as another can.
Result<> MergeParts(const Path& path, RunMerger& merger);

// A step's figures so far, in its job's folder. Its end removes the file.
std::string SnapshotName(std::string_view step);
std::vector<Path> SnapshotsIn(const Path& folder);

// Anyone may make a folder in the spool, so a snapshot is believed only if `owner` wrote it.
Result<NodeSummary> ReadSnapshot(const Path& folder, std::string_view step, uid_t owner);

// As MergeParts, but a job that is running, or whose node died, has its snapshots merged too.
Result<> MergeSoFar(const Path& path, RunMerger& merger);

}  // namespace sadvise::history
