#include "plugin/remedies/staged_copier.h"

#include <algorithm>
#include <bit>

// NOLINTBEGIN(performance-no-int-to-ptr): the driver gives addresses as integers
namespace sadvise::remedies {
namespace {

constexpr std::size_t kMostRings = 16;
// With more chunks or smaller ones, calling the driver and handing out pieces take the gain.
constexpr std::size_t kFewestChunks = 4;
constexpr std::size_t kLeastChunkBytes = std::size_t{256} << 10;
constexpr std::size_t kLeastPieceBytes = std::size_t{32} << 10;
constexpr unsigned kWithoutTiming = 2;  // CU_EVENT_DISABLE_TIMING
// CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES. Such a GPU, as in a GH200,
// reads pageable memory at full speed.
constexpr int kUsesHostPageTables = 100;

}  // namespace

bool StagedCopier::Suits(const CopyRequest& copy) const {
  Address start = 0;
  std::size_t size = 0;
  Handle context = 0;
  int capturing = 0;
  return copy.host != 0 && copy.bytes > 0 &&
         driver_.FactsOf(copy.host).kind == MemoryKind::kPageable &&
         driver_.FactsOf(copy.host + copy.bytes - 1).kind == MemoryKind::kPageable &&
         driver_.FactsOf(copy.device).kind == MemoryKind::kDevice &&
         driver_.get_range(&start, &size, copy.device) == kSuccess &&
         copy.bytes <= size - (copy.device - start) &&
         driver_.is_capturing(copy.stream, &capturing) == kSuccess && capturing == 0 &&
         driver_.get_context_of_stream(copy.stream, &context) == kSuccess &&
         context == driver_.CurrentContext();
}

// A context that is destroyed or reset takes its ring with it, and its handle may be used again.
const StagedCopier::Ring* StagedCopier::RingOfCurrentContext() {
  const auto is_gone = [this](const auto& entry) {
    return driver_.FactsOf(entry.second.memory).buffer_id != entry.second.buffer_id;
  };
  const Handle context = driver_.CurrentContext();
  auto known = rings_.find(context);
  if (known == rings_.end() || is_gone(*known)) {
    std::erase_if(rings_, is_gone);
    int device = 0;
    int coherent = 0;
    Ring ring;
    if (rings_.size() == kMostRings || driver_.get_device(&device) != kSuccess ||
        driver_.get_device_attribute(&coherent, kUsesHostPageTables, device) != kSuccess ||
        coherent != 0 ||
        driver_.allocate_pinned(&ring.memory, shape_.chunks * shape_.chunk_bytes, 0) != kSuccess)
      return nullptr;
    ring.buffer_id = driver_.FactsOf(ring.memory).buffer_id;
    for (Handle event = 0; ring.events.size() < shape_.chunks &&
                           driver_.create_event(&event, kWithoutTiming) == kSuccess;)
      ring.events.push_back(event);
    known = rings_.emplace(context, std::move(ring)).first;
  }
  return known->second.events.size() == shape_.chunks ? &known->second : nullptr;
}

// Each chunk passes two stages, the host's and the link's, in the order that its direction needs.
bool StagedCopier::Pipeline(const CopyRequest& copy, const Ring& ring) {
  // A small copy is cut finer, so that all threads get some of it.
  const std::size_t stride =
      std::clamp(std::bit_floor(copy.bytes / kFewestChunks), kLeastChunkBytes, shape_.chunk_bytes);
  const std::size_t piece = std::max(stride / shape_.pieces, kLeastPieceBytes);
  const std::size_t count = (copy.bytes + stride - 1) / stride;
  std::vector<std::uint64_t> last_piece(shape_.chunks);
  bool failed = false;

  const auto start = [&](bool on_link, std::size_t chunk) {
    const std::size_t slot = chunk % shape_.chunks;
    const std::size_t offset = chunk * stride;
    const std::size_t bytes = std::min(stride, copy.bytes - offset);
    const Address pinned = ring.memory + slot * stride;
    if (on_link) {
      failed = (copy.uploads ? driver_.upload(copy.device + offset, pinned, bytes, copy.stream)
                             : driver_.download(pinned, copy.device + offset, bytes,
                                                copy.stream)) != kSuccess ||
               driver_.record_event(ring.events[slot], copy.stream) != kSuccess;
      return;
    }
    auto* to = reinterpret_cast<char*>(copy.uploads ? pinned : copy.host + offset);
    const auto* from = reinterpret_cast<const char*>(copy.uploads ? copy.host + offset : pinned);
    for (std::size_t at = 0; at < bytes; at += piece)
      last_piece[slot] = threads_.Post(to + at, from + at, std::min(piece, bytes - at));
  };
  const auto has_ended = [&](bool on_link, std::size_t chunk) {
    const std::size_t slot = chunk % shape_.chunks;
    if (!on_link) return threads_.Done(last_piece[slot]);
    const Status status = driver_.query_event(ring.events[slot]);
    failed |= status != kSuccess && status != kNotReady;
    return status == kSuccess;
  };

  const bool link_first = !copy.uploads;
  for (std::size_t begun = 0, passed = 0, ended = 0; ended < count && !failed;) {
    if (passed < begun && has_ended(link_first, passed)) {
      start(!link_first, passed++);
    } else if (begun < count && begun - ended < shape_.chunks && !failed) {
      start(link_first, begun++);
    } else if (ended < passed && has_ended(!link_first, ended)) {
      ++ended;
    } else if (!threads_.CopyOne()) {
      Relax();
    }
  }
  return !failed;
}

bool StagedCopier::Copy(const CopyRequest& copy, unsigned helpers) {
  // Or our calls would spoil a graph that another thread has just begun to capture.
  int mode = kRelaxedCapture;
  if (driver_.exchange_capture_mode(&mode) != kSuccess) return false;
  const Ring* ring = RingOfCurrentContext();
  // An event also waits for the streams that this one is implicitly ordered behind.
  bool copied = ring != nullptr && driver_.record_event(ring->events[0], copy.stream) == kSuccess &&
                driver_.synchronise_event(ring->events[0]) == kSuccess;
  if (copied) {
    threads_.Employ(helpers);
    copied = Pipeline(copy, *ring);
    threads_.Drain();
    threads_.Employ(0);
    if (!copied) driver_.synchronise_stream(copy.stream);
  }
  driver_.exchange_capture_mode(&mode);
  return copied;
}

}  // namespace sadvise::remedies
// NOLINTEND(performance-no-int-to-ptr)
