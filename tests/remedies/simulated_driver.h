// A driver for one simulated GPU of 64 MiB, whose memory is the host's. A queued copy happens only
// when somebody waits for it, so a chunk that is used too early or too late gives wrong bytes.
#pragma once

#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "plugin/remedies/driver.h"

// NOLINTBEGIN(performance-no-int-to-ptr): the driver gives addresses as integers
namespace sadvise::remedies {

struct SimulatedGpu {
  static constexpr std::size_t kBytes = std::size_t{64} << 20;

  struct Buffer {
    std::vector<char> bytes;
    MemoryKind kind = MemoryKind::kDevice;
    std::uint64_t id = 0;
  };

  auto Holding(Address address) {
    return std::ranges::find_if(buffers, [&](const auto& entry) {
      return address - entry.first < entry.second.bytes.size();
    });
  }
  std::size_t FreeBytes() const {
    std::size_t free = kBytes;
    for (const auto& [address, buffer] : buffers)
      free -= buffer.kind == MemoryKind::kDevice ? buffer.bytes.size() : 0;
    return free;
  }
  Status Allocate(Address* address, std::size_t bytes, MemoryKind kind) {
    if (kind == MemoryKind::kDevice && bytes > FreeBytes()) return kOutOfMemory;
    Buffer buffer{std::vector<char>(bytes), kind, ++allocations};
    *address = reinterpret_cast<Address>(buffer.bytes.data());
    buffers[*address] = std::move(buffer);
    return fault;
  }
  Status Queue(Address to, Address from, std::size_t bytes) {
    if (copies_until_error-- == 0) return kInvalidValue;
    queue.emplace_back(
        [=] { std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes); });
    return kSuccess;
  }
  Status Work(std::size_t items) {
    for (; items > 0 && !queue.empty(); --items, ++done) {
      queue.front()();
      queue.pop_front();
    }
    return fault;
  }

  std::map<Address, Buffer> buffers;
  std::deque<std::function<void()>> queue;
  std::vector<std::size_t> events;  // the items that were queued before each
  std::size_t done = 0;
  std::uint64_t allocations = 0;
  int copies_until_error = -1;
  int capturing = 0;
  Handle context = 7;
  Status fault = kSuccess;
};

inline SimulatedGpu gpu;

inline Driver SimulatedDriver() {
  gpu = {};
  static constexpr auto kAnswer = [](auto* place, auto value) {
    *place = value;
    return kSuccess;
  };
  constexpr auto kQueue = [](Address to, Address from, std::size_t bytes, Handle) {
    return gpu.Queue(to, from, bytes);
  };
  return {
      .get_context = [](Handle* context) { return kAnswer(context, gpu.context); },
      .push_context = [](Handle) { return kSuccess; },
      .pop_context = [](Handle*) { return kSuccess; },
      .synchronise_context = [] { return gpu.Work(SIZE_MAX); },
      .get_device = [](int* device) { return kAnswer(device, 0); },
      .get_device_attribute = [](int* value, int, int) { return kAnswer(value, 0); },
      .get_pointer_attributes =
          [](unsigned, const int*, void** answers, Address address) {
            const auto found = gpu.Holding(address);
            if (found == gpu.buffers.end()) return kSuccess;
            *static_cast<unsigned*>(answers[0]) = static_cast<unsigned>(found->second.kind);
            return kAnswer(static_cast<std::uint64_t*>(answers[1]), found->second.id);
          },
      .get_range =
          [](Address* start, std::size_t* bytes, Address address) {
            *start = gpu.Holding(address)->first;
            return kAnswer(bytes, gpu.Holding(address)->second.bytes.size());
          },
      .get_free_memory =
          [](std::size_t* free, std::size_t* total) {
            *free = gpu.FreeBytes();
            return kAnswer(total, SimulatedGpu::kBytes);
          },
      .get_context_of_stream = [](Handle, Handle* context) { return kAnswer(context, 7); },
      .is_capturing = [](Handle, int* state) { return kAnswer(state, gpu.capturing); },
      .exchange_capture_mode = [](int*) { return kSuccess; },
      .query_stream = [](Handle) { return gpu.fault; },
      .synchronise_stream = [](Handle) { return gpu.Work(SIZE_MAX); },
      .create_event =
          [](Handle* event, unsigned) {
            gpu.events.push_back(0);
            return kAnswer(event, gpu.events.size() - 1);
          },
      .record_event =
          [](Handle event, Handle) {
            return kAnswer(&gpu.events[event], gpu.done + gpu.queue.size());
          },
      .query_event =
          [](Handle event) {
            if (gpu.events[event] <= gpu.done) return kSuccess;
            gpu.Work(1);
            return kNotReady;
          },
      .synchronise_event = [](Handle) { return gpu.Work(SIZE_MAX); },
      .allocate_pinned = [](Address* address, std::size_t bytes,
                            unsigned) { return gpu.Allocate(address, bytes, MemoryKind::kPinned); },
      .allocate =
          [](Address* address, std::size_t bytes) {
            return gpu.Allocate(address, bytes, MemoryKind::kDevice);
          },
      .free =
          [](Address address) {
            gpu.Work(SIZE_MAX);
            return gpu.buffers.erase(address) == 1 ? gpu.fault : kInvalidValue;
          },
      .upload = kQueue,
      .download = kQueue,
      .fill =
          [](Address address, unsigned char byte, std::size_t bytes, Handle) {
            gpu.queue.emplace_back(
                [=] { std::memset(reinterpret_cast<void*>(address), byte, bytes); });
            return kSuccess;
          }};
}

}  // namespace sadvise::remedies
// NOLINTEND(performance-no-int-to-ptr)
