// GPU events as the reducer takes them, whether from CUPTI or from a trace file.
#pragma once

#include <cstdint>
#include <string_view>

#include "common/profile/trace.h"

namespace sadvise::reduce {

struct Interval {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;

  std::uint64_t Ns() const { return end_ns - start_ns; }
};

struct Queue {
  std::uint32_t device = 0;
  std::uint32_t stream = 0;
};

struct KernelEvent {
  Interval time;
  Queue queue;
  std::string_view name;
  std::uint64_t blocks = 0;
  bool in_graph = false;
  std::uint32_t block_threads = 0;  // 0 if unrecorded
};

struct CopyEvent {
  Interval time;
  Queue queue;
  Direction direction = Direction::kH2d;
  HostMemory host_memory = HostMemory::kNone;
  std::uint64_t bytes = 0;
};

struct MemsetEvent {
  Interval time;
  Queue queue;
  std::uint64_t bytes = 0;
};

// A call into the driver, timed on the host.
struct CallEvent {
  Interval time;
  CallKind kind = CallKind::kLaunch;
  std::uint32_t thread = 0;
  std::uint64_t bytes = 0;  // of an allocation
  bool releases = false;    // an allocation call that gives memory back
};

// Managed memory that the driver moved, or faults on it.
struct PagingEvent {
  Interval time;
  Direction direction = Direction::kH2d;
  std::uint64_t bytes = 0;
  std::uint64_t gpu_faults = 0;
};

}  // namespace sadvise::reduce
