// What a stream of GPU events reduces to. Its size does not depend on the length of the run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/base/names.h"

namespace sadvise::inline profile {

enum class Direction : std::uint8_t { kH2d, kD2h, kD2d, kP2p };
constexpr auto NamesOf(Direction /*tag*/) { return Names("h2d", "d2h", "d2d", "p2p"); }

enum class HostMemory : std::uint8_t { kNone, kPageable, kPinned };
constexpr auto NamesOf(HostMemory /*tag*/) { return Names("none", "pageable", "pinned"); }

enum class CallKind : std::uint8_t {
  kLaunch,
  kGraphLaunch,
  kCopy,
  kMemset,
  kWait,
  kAllocation,
  kSetup,  // contexts, modules and graphs being made
};
constexpr auto NamesOf(CallKind /*tag*/) {
  return Names("launch", "graph_launch", "copy", "memset", "wait", "allocation", "setup");
}

// A round trip uploads a buffer that was last downloaded; a repeated upload, one last uploaded.
enum class RepeatKind : std::uint8_t { kRoundTrip, kRepeatedUpload };
constexpr auto NamesOf(RepeatKind /*tag*/) { return Names("round_trip", "repeated_upload"); }

// What full hashes of a few occurrences showed.
enum class Content : std::uint8_t { kUnverified, kIdentical, kHostModified };
constexpr auto NamesOf(Content /*tag*/) {
  return Names("unverified", "identical", "host_modified");
}

struct EventTotals {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t ns = 0;

  EventTotals& operator+=(const EventTotals& other) {
    count += other.count;
    bytes += other.bytes;
    ns += other.ns;
    return *this;
  }
  bool operator==(const EventTotals&) const = default;
};

struct CopyGroup {
  Direction direction = Direction::kH2d;
  HostMemory host_memory = HostMemory::kNone;
  std::uint32_t size_class = 0;  // bits in the byte count
  EventTotals tally;
};

// Kernels of like grid size.
struct GridGroup {
  std::uint32_t size_class = 0;  // bits in the block count
  std::uint64_t blocks = 0;      // summed over the kernels
  EventTotals tally;
  std::uint64_t threads = 0;  // likewise; 0 if unrecorded
};

struct KernelGroup {
  std::string name;  // as the compiler mangled it
  EventTotals tally;
  std::uint64_t blocks = 0;  // summed
};

struct DeviceGroup {
  std::uint32_t device = 0;
  EventTotals tally;  // its kernels
};

struct CallGroup {
  CallKind kind = CallKind::kLaunch;
  EventTotals tally;  // host time in the calls
};

// Under 0.2 ms, which covers an interpreter's work on one operation; under 2 ms; under 20 ms; more.
enum class PauseLength : std::uint8_t { kBrief, kShort, kLong, kVeryLong };
constexpr auto NamesOf(PauseLength /*tag*/) { return Names("brief", "short", "long", "very_long"); }

// Host time between a call of one kind and the next call, on whichever thread.
struct PauseGroup {
  CallKind before = CallKind::kLaunch;
  CallKind after = CallKind::kLaunch;
  PauseLength length = PauseLength::kBrief;
  EventTotals tally;
  bool in_every_step = false;  // only an imported trace can tell, so it is never stored
};

struct Frame {
  std::string module;
  std::uint64_t offset = 0;
  std::uint32_t build_id = 0;  // of the module, until the step's end
  auto operator<=>(const Frame&) const = default;
};

struct CallSite {
  std::vector<Frame> frames;  // innermost first
  std::string range;          // the innermost NVTX range
  std::string place;          // "function, file:line", once symbolised
  auto operator<=>(const CallSite&) const = default;
};

// Where calls of one kind were made.
struct SiteGroup {
  CallKind kind = CallKind::kLaunch;
  CallSite site;
  EventTotals tally;  // samples, and the time in calls that they stand for
};

// Uploads of host buffers of one size, from one place, that had crossed the link before.
struct RepeatGroup {
  RepeatKind kind = RepeatKind::kRoundTrip;
  Content content = Content::kUnverified;
  std::uint64_t buffer_bytes = 0;
  std::uint64_t buffers = 0;
  std::uint64_t count = 0;
  CallSite site;
};

// Each instant counts once, for the first of these that was under way. The rest is host time.
struct TimeSplit {
  std::uint64_t kernel_ns = 0;  // kernels and memsets on a device
  std::uint64_t copy_ns = 0;    // copies on the link, and the calls that make them
  std::uint64_t launch_ns = 0;
  std::uint64_t allocation_ns = 0;
  std::uint64_t setup_ns = 0;

  std::uint64_t TotalNs() const {
    return kernel_ns + copy_ns + launch_ns + allocation_ns + setup_ns;
  }
};

// Pages that the driver moved for managed memory.
struct UnifiedMemory {
  EventTotals h2d;
  EventTotals d2h;
  std::uint64_t gpu_faults = 0;
  std::uint64_t fault_ns = 0;  // for which they stalled kernels
};

struct Trace {
  std::uint64_t span_ns = 0;
  std::uint64_t dropped = 0;  // records lost or unreadable
  std::uint64_t streams = 0;
  std::uint64_t threads = 0;
  EventTotals kernels;
  EventTotals graph_kernels;  // those of `kernels` that ran as nodes of a graph
  EventTotals collectives;    // those of `kernels` that exchange data with other ranks; in no grid
  EventTotals memsets;
  EventTotals reallocations;  // allocations that followed a release, with the time of both
  TimeSplit split;
  UnifiedMemory unified;
  std::vector<CopyGroup> copies;
  std::vector<GridGroup> grids;
  std::vector<DeviceGroup> devices;
  std::vector<CallGroup> calls;
  std::vector<PauseGroup> pauses;
  std::vector<SiteGroup> sites;          // costliest first
  std::vector<KernelGroup> top_kernels;  // longest first
  std::vector<RepeatGroup> repeats;      // most bytes first
  // Of split.kernel_ns, when only kernels of up to kNarrowBlocks ran. Older summaries lack it.
  std::optional<std::uint64_t> narrow_ns;
  std::uint64_t loading_ns = 0;  // of split.setup_ns, in launches that first load their code

  // Only an imported trace can tell these, so they are never stored.
  std::uint64_t unseen_ns = 0;          // for which work was queued behind some that it lacks
  std::uint64_t captured_launches = 0;  // into a graph; they ran nothing, and are not in `calls`
  std::uint64_t marked_steps = 0;
};

// Under a quarter of an H100's multiprocessors.
inline constexpr std::uint64_t kNarrowBlocks = 32;

// Whether a kernel is one of NCCL's or NVSHMEM's, whose time is communication.
bool IsCollective(std::string_view kernel_name);

EventTotals CopyTotal(const Trace& trace, Direction direction);
EventTotals CallTotal(const Trace& trace, CallKind kind);

// Sorts the kernels, the repeats and the sites, and keeps the top 64 of each.
void KeepTop(Trace& trace);
// Keeps 2 sites of a kind. Only for a finished sum: a site that comes late would never get in.
void KeepTopSites(Trace& trace);

// Adds `part`, taken `weight` times, to `sum`.
void Accumulate(Trace& sum, const Trace& part, double weight = 1.0);

}  // namespace sadvise::inline profile
