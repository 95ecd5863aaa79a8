#include "plugin/remedies/allocation_cache.h"

#include <algorithm>
#include <vector>

#include "common/base/barrier.h"

namespace sadvise::remedies {
namespace {

constexpr std::size_t kShareOfMemory = 16;
constexpr std::size_t kMostFreedSizes = 1024;
constexpr std::size_t kMostBlocksInUse = std::size_t{1} << 16;

}  // namespace

bool AllocationCache::Exists(const Block& block) const {
  return block.buffer_id != 0 && driver_.FactsOf(block.address).buffer_id == block.buffer_id;
}

// `pick` is asked about the oldest first, under the lock.
template <typename Pick>
bool AllocationCache::GiveBack(Pick pick) {
  if (kept_bytes_ == 0 || captures != 0) return false;
  for (bool any = false;; any = true) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find_if(kept_, pick);
    if (found == kept_.end()) return any;
    Block block = *found;
    kept_.erase(found);
    kept_bytes_ -= block.bytes;
    lock.unlock();
    if (!Exists(block) || driver_.push_context(block.context) != kSuccess) continue;
    driver_.free(block.address);
    driver_.pop_context(&block.context);
  }
}

bool AllocationCache::Empty() {
  return GiveBack([](const Block& /*block*/) { return true; });
}

bool AllocationCache::Release(Address inside) {
  return GiveBack([&](const Block& block) { return inside - block.address < block.bytes; });
}

std::optional<AllocationCache::Block> AllocationCache::TakeKept(std::size_t bytes, Handle context) {
  if (kept_bytes_ == 0) return std::nullopt;
  // After a fault on the GPU, the driver refuses every call.
  const Status state = driver_.query_stream(kPerThreadStream);
  if (state != kSuccess && state != kNotReady) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(
      kept_, [&](const Block& block) { return block.bytes == bytes && block.context == context; });
  if (found == kept_.end()) return std::nullopt;
  const Block block = *found;
  kept_.erase(found);
  kept_bytes_ -= bytes;
  return block;
}

Status AllocationCache::Allocate(Address* address, std::size_t bytes) {
  if (address == nullptr || captures != 0) return driver_.allocate(address, bytes);
  const Handle context = driver_.CurrentContext();
  std::optional<Block> block = TakeKept(bytes, context);
  if (block && Exists(*block)) {
    *address = block->address;
    ++reuses_;
  } else {
    Status status = driver_.allocate(address, bytes);
    if (status == kOutOfMemory && Empty()) status = driver_.allocate(address, bytes);
    if (status != kSuccess) return status;
    block = {*address, bytes, context};
    std::unique_lock lock(mutex_);
    const bool recurs = freed_sizes_.contains(bytes);
    lock.unlock();
    if (recurs) block->buffer_id = driver_.FactsOf(*address).buffer_id;
    std::size_t free = 0;
    std::size_t total = 0;
    if (recurs || kept_bytes_ > 0) {
      const bool plenty = driver_.get_free_memory(&free, &total) == kSuccess && 2 * free >= total;
      if (!plenty) Empty();
      lock.lock();
      most_bytes_ = plenty ? total / kShareOfMemory : 0;
    }
  }
  Contained([&] {
    const std::lock_guard lock(mutex_);
    if (in_use_.size() < kMostBlocksInUse) in_use_[*address] = *block;
  });
  return kSuccess;
}

bool AllocationCache::Prepare(const Block& block) {
  // Or our calls would spoil a graph that another thread begins to capture while we wait.
  int mode = kRelaxedCapture;
  if (driver_.exchange_capture_mode(&mode) != kSuccess) return false;
  ++waiting_;
  const bool prepared = captures == 0 && block.context == driver_.CurrentContext() &&
                        Exists(block) && driver_.synchronise_context() == kSuccess &&
                        driver_.fill(block.address, 0, block.bytes, kPerThreadStream) == kSuccess &&
                        driver_.synchronise_stream(kPerThreadStream) == kSuccess;
  --waiting_;
  driver_.exchange_capture_mode(&mode);
  return prepared;
}

Status AllocationCache::Free(Address address) {
  Release(address);  // freed twice: the driver is to say so
  std::optional<Block> block;
  Contained([&] {
    const std::lock_guard lock(mutex_);
    const auto entry = in_use_.extract(address);
    if (!entry) return;
    if (freed_sizes_.size() == kMostFreedSizes) freed_sizes_.clear();
    freed_sizes_.insert(entry.mapped().bytes);
    if (!stopped_ && contexts_.size() == 1 && entry.mapped().bytes <= most_bytes_)
      block = entry.mapped();
  });
  bool kept = false;
  if (block && Prepare(*block)) {
    Contained([&] {
      const std::lock_guard lock(mutex_);
      kept_.push_back(*block);
      kept_bytes_ += block->bytes;
      kept = true;
    });
  }
  if (!kept) return driver_.free(address);
  GiveBack([this](const Block& /*oldest*/) {
    return kept_.size() > kMostBlocks || kept_bytes_ > most_bytes_;
  });
  return kSuccess;
}

void AllocationCache::AddContext(Handle context) {
  const std::lock_guard lock(mutex_);
  contexts_.insert(context);
}

void AllocationCache::RemoveContext(Handle context) {
  const std::lock_guard lock(mutex_);
  contexts_.erase(context);
}

}  // namespace sadvise::remedies
