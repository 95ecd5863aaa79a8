// The part of NCCL's profiler interface that the plugin uses. NCCL installs no header for it.
// Version 4 came with NCCL 2.27 and 5 with 2.28; later releases fall back to 5.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sadvise::nccl {

inline constexpr int kSuccess = 0;
inline constexpr int kGroupEvent = 1 << 0;
inline constexpr int kCollectiveEvent = 1 << 1;
inline constexpr int kPointToPointEvent = 1 << 2;
inline constexpr int kCallEvent = 1 << 9;  // of a collective, from version 5

// Both go on with members that are not read.
struct Collective {
  std::uint64_t sequence;
  const char* function;
  const void* send_buffer;
  void* receive_buffer;
  std::size_t count;
  int root;
  const char* datatype;
};

struct PointToPoint {
  const char* function;
  void* buffer;
  const char* datatype;
  std::size_t count;
  int peer;
};

// A collective as the program calls it, before NCCL chooses how to carry it out.
struct CollectiveCall {
  const char* function;
  std::size_t count;
  const char* datatype;
  int root;
  void* stream;
  bool captured;  // into a CUDA graph
};

template <typename Type>
struct Event {
  Type type;
  void* parent;
  int rank;
  union {
    Collective collective;
    PointToPoint point_to_point;
    CollectiveCall call;
  };
};

template <typename Init, typename EventType>
struct Profiler {
  const char* name;
  Init* init;
  int (*start_event)(void* context, void** handle, Event<EventType>* event);
  int (*stop_event)(void* handle);
  int (*record_state)(void* handle, int state, void* arguments);
  int (*finalize)(void* context);
};

using ProfilerV4 = Profiler<int(void** context, int* mask, const char* name, std::uint64_t id,
                                int nodes, int members, int member, void* logger),
                            std::uint8_t>;
using ProfilerV5 = Profiler<int(void** context, std::uint64_t id, int* mask, const char* name,
                                int nodes, int members, int member, void* logger),
                            std::uint64_t>;

}  // namespace sadvise::nccl
