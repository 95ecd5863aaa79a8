#include "common/reduce/relay_tracker.h"

#include <algorithm>
#include <utility>

namespace sadvise::reduce {
namespace {

constexpr std::size_t kMaxSizes = 256;
constexpr std::uint64_t kMaxPending = 8;
// Smaller ones are often the same by chance, as a zero is.
constexpr std::uint64_t kSmallestBytes = 1024;

}  // namespace

void RelayTracker::AddDownload(const Transfer& transfer, TransferProbe& probe) {
  if (transfer.bytes < kSmallestBytes ||
      (relays_.size() >= kMaxSizes && !relays_.contains(transfer.bytes)))
    return;
  Relay& relay = relays_[transfer.bytes];
  relay.pending = std::min(relay.pending + 1, kMaxPending);
  relay.most_pending = std::max(relay.most_pending, relay.pending);
  if (relay.content == Content::kHostModified || relay.candidates < relay.next_check ||
      relay.digests.size() >= kMaxPending || relay.digests.size() + 1 < relay.pending) {
    return;
  }
  if (const auto digest = probe.Digest(transfer)) relay.digests.push_back(*digest);
}

bool RelayTracker::AddUpload(const Transfer& transfer, bool from_same_address,
                             TransferProbe& probe) {
  const auto found = relays_.find(transfer.bytes);
  if (found == relays_.end() || found->second.pending == 0) return false;
  Relay& relay = found->second;
  const bool all_hashed = relay.digests.size() >= relay.pending--;
  const std::vector<std::uint64_t> digests = std::exchange(relay.digests, {});
  if (from_same_address) return false;
  ++relay.candidates;
  if (const auto digest = all_hashed ? probe.Digest(transfer) : std::nullopt) {
    const bool same = std::ranges::find(digests, *digest) != digests.end();
    if (same && relay.content == Content::kUnverified) relay.site = probe.Site();
    relay.content = same ? Content::kIdentical : Content::kHostModified;
  }
  if (!digests.empty()) relay.next_check = relay.candidates * 3 + 1;
  if (relay.content != Content::kIdentical) return false;
  ++relay.count;
  return true;
}

void RelayTracker::AppendGroups(std::vector<RepeatGroup>& groups) const {
  for (const auto& [bytes, relay] : relays_) {
    if (relay.count == 0 || relay.content != Content::kIdentical) continue;
    groups.push_back({RepeatKind::kRoundTrip, relay.content, bytes, relay.most_pending, relay.count,
                      relay.site});
  }
}

void RelayTracker::Restart() {
  for (auto& [bytes, relay] : relays_) {
    relay.pending = relay.count = 0;
    relay.digests.clear();
  }
}

}  // namespace sadvise::reduce
