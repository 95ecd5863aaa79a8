// Copies between pageable memory and a GPU through a ring of pinned chunks.
//
// The driver does the same, but on one thread, which is five times slower than the link. Here
// helpers fill or empty some chunks while others cross the link.
#pragma once

#include <map>

#include "plugin/remedies/copy_threads.h"
#include "plugin/remedies/driver.h"

namespace sadvise::remedies {

struct CopyRequest {
  bool uploads = true;
  Address host = 0;
  Address device = 0;
  std::size_t bytes = 0;
  Handle stream = kLegacyStream;
};

// The defaults are the best that tests/bench/copy_tuning.cc found on an H200.
struct RingShape {
  std::size_t chunks = 16;
  std::size_t chunk_bytes = std::size_t{2} << 20;  // at most: a smaller copy uses less of each
  std::size_t pieces = 16;                         // of a chunk; a thread copies one at a time
};
static_assert(RingShape{}.chunks * RingShape{}.pieces <= CopyThreads::kMostOpenPieces);

// One thread at a time may use it.
class StagedCopier {
 public:
  explicit StagedCopier(const Driver& driver, const RingShape& shape = {})
      : driver_(driver), shape_(shape) {}

  // Whether it is a plain copy, wholly between pageable memory and one allocation on a device, on a
  // stream of the current context that is not being captured.
  bool Suits(const CopyRequest& copy) const;

  // Waits for the stream's earlier work, as the driver may for pageable memory, and returns when
  // the copy is complete. After false, nothing of ours is under way, and the driver must make the
  // whole copy itself, or give its error.
  bool Copy(const CopyRequest& copy, unsigned helpers);

  double HelperSeconds() const { return threads_.BusySeconds(); }

 private:
  struct Ring {
    Address memory = 0;
    std::uint64_t buffer_id = 0;
    std::vector<Handle> events;  // one for each chunk
  };

  const Ring* RingOfCurrentContext();
  bool Pipeline(const CopyRequest& copy, const Ring& ring);

  const Driver& driver_;
  const RingShape shape_;
  CopyThreads threads_;
  std::map<Handle, Ring> rings_;  // by context
};

}  // namespace sadvise::remedies
