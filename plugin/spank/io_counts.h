// The kernel's counts of what processes have written.
#pragma once

#include "common/base/files.h"

namespace sadvise::spank {

struct IoCounts {
  std::int64_t written_bytes = 0;  // passed to write() and its like, for any file or pipe
  std::int64_t dirtied_bytes = 0;  // in pages that are due for a disk, by mmap too

  IoCounts operator-(const IoCounts& other) const {
    return {written_bytes - other.written_bytes, dirtied_bytes - other.dirtied_bytes};
  }
};

// Of the calling process, and of the children that it has waited for.
IoCounts OwnIo();

// Of those children alone, for the process whose folder in /proc this is.
IoCounts IoOfChildren(const Path& process);

}  // namespace sadvise::spank
