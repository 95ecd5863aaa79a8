// Finds round trips whose data changes its host address on the way, as when a library downloads
// into a new array or uploads through a staging buffer.
//
// An upload that follows a download of its size is only a candidate. It counts once hashes have
// shown the two to be the same. Not thread-safe.
#pragma once

#include <map>

#include "common/reduce/transfer.h"

namespace sadvise::reduce {

class RelayTracker {
 public:
  void AddDownload(const Transfer& transfer, TransferProbe& probe);
  // True if it is such a round trip. `from_same_address`: it is a plain one, for RepeatTracker.
  bool AddUpload(const Transfer& transfer, bool from_same_address, TransferProbe& probe);

  void AppendGroups(std::vector<RepeatGroup>& groups) const;
  void Restart();

 private:
  struct Relay {
    std::uint64_t pending = 0;  // downloads that no upload has followed
    std::uint64_t most_pending = 0;
    std::uint64_t candidates = 0;
    std::uint64_t next_check = 2;
    std::vector<std::uint64_t> digests;  // of pending downloads
    Content content = Content::kUnverified;
    std::uint64_t count = 0;
    CallSite site;
  };

  std::map<std::uint64_t, Relay> relays_;  // by size
};

}  // namespace sadvise::reduce
