// Changes the caller's packs. Nothing is removed before what replaces it is on the disk, so a
// process that is killed loses nothing. One process at a time changes a folder.
#pragma once

#include <set>

#include "advisor/history/packed_folder.h"
#include "common/base/socket_io.h"

namespace sadvise::history {

struct LooseEntry {
  std::string name;
  std::int64_t unix_seconds = 0;
};

// Moves `entries` of `folder` into packs, until `deadline`. One of over 64 MiB or 5,000 files stays
// as it is, and so does one that holds anything but files and empty folders.
void PackEntries(const Path& folder, std::vector<LooseEntry> entries, Deadline deadline);

// Removes these entries, whether loose or packed, until `deadline`. Returns how many went.
Result<std::size_t> RemoveEntries(const Path& folder,
                                  const std::set<std::string, std::less<>>& names,
                                  Deadline deadline = Deadline::max());

// Removes what a process left that was killed an hour ago or more.
void RemoveLeftovers(const Path& folder);

}  // namespace sadvise::history
