// Finds uploads of host buffers that have crossed the link before.
//
// The same address proves nothing, since allocators reuse addresses. So the content is compared, by
// hashing the whole buffer at both transfers of a few repeats, ever further apart. Not thread-safe.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>

#include "common/reduce/relay_tracker.h"

namespace sadvise::reduce {

class RepeatTracker {
 public:
  void Add(const Transfer& transfer, TransferProbe& probe);

  std::vector<RepeatGroup> Groups() const;

  // Counts from zero again. What is known of each buffer's content stays.
  void Restart();

 private:
  struct Pattern {
    std::uint64_t count = 0;
    Content content = Content::kUnverified;
  };
  struct Buffer {
    Direction last = Direction::kH2d;
    std::optional<std::uint64_t> digest;  // at the last transfer
    std::uint64_t repeats = 0;
    std::uint64_t next_check = 1;
    std::array<Pattern, 2> patterns;  // by RepeatKind
    const CallSite* site = nullptr;
  };
  using Key = std::pair<std::uintptr_t, std::uint64_t>;
  using GroupKey = std::tuple<RepeatKind, Content, std::uint64_t, const CallSite*>;
  using GroupMap = std::map<GroupKey, RepeatGroup>;

  static void Fold(const Key& key, const Buffer& buffer, GroupMap& groups);
  void MakeRoom();

  std::map<Key, Buffer> buffers_;
  std::set<CallSite> sites_;
  std::size_t site_lookups_ = 0;
  GroupMap evicted_;
  RelayTracker relays_;
};

}  // namespace sadvise::reduce
