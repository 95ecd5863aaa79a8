// A cause of lost time, and the remedies that look for one.
#pragma once

#include <string>

#include "advisor/model/ledger.h"

namespace sadvise {

struct Finding {
  std::string kind;
  double saving_seconds = 0;  // once the findings applied before it have had theirs
  std::string evidence;
  std::string place;  // empty if unknown
  std::string remedy;
};

// What to make of all that a trace leaves open. These give an estimate and the ends of its
// interval.
enum class Outlook : std::uint8_t { kHopeful, kLikely, kWary };

struct Situation {
  const Trace& trace;
  const GpuProfile& gpu;
  std::uint64_t device_memory_bytes;  // 0 if unknown
  Outlook outlook;
};

// Each takes what it saves out of `ledger`.
using Remedy = Finding (*)(const Situation& situation, Ledger& ledger);

// An unchanged round trip proves the upload needless. It does not prove that of the download, which
// the host may read, so the wary outlook keeps that. Content that was not compared, and buffers too
// large to stay on the device, count for the hopeful outlook only.
Finding DropRoundTrips(const Situation& situation, Ledger& ledger);
Finding DropRepeatedUploads(const Situation& situation, Ledger& ledger);

// Scales each size of pageable copy by the link's pinned time over its pageable time, less the cost
// of pinning one buffer. The wary outlook expects nothing: the host may have to copy into it.
Finding PinPageableCopies(const Situation& situation, Ledger& ledger);

}  // namespace sadvise
