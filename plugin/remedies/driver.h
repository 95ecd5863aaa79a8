// The CUDA driver's own functions, as they were before any hook. They are declared here, so that
// the library builds without a CUDA toolkit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace sadvise::remedies {

using Status = int;              // CUresult
using Address = std::uintptr_t;  // on the host or a device
using Handle = std::uintptr_t;   // of a context, a stream or an event

inline constexpr Status kSuccess = 0;
inline constexpr Status kInvalidValue = 1;
inline constexpr Status kOutOfMemory = 2;
inline constexpr Status kNotReady = 600;
inline constexpr int kRelaxedCapture = 2;  // CU_STREAM_CAPTURE_MODE_RELAXED
inline constexpr Handle kLegacyStream = 1;
inline constexpr Handle kPerThreadStream = 2;

enum class MemoryKind : std::uint8_t { kPageable, kPinned, kDevice, kOther };

struct MemoryFacts {
  MemoryKind kind = MemoryKind::kOther;  // managed memory is kOther
  std::uint64_t buffer_id = 0;           // never used again in a process; 0 for pageable memory
};

struct Driver {
  // Nothing if `library` lacks one of them.
  static std::optional<Driver> Of(void* library);

  MemoryFacts FactsOf(Address address) const;
  Handle CurrentContext() const;  // 0 if there is none

  Status (*get_context)(Handle*) = nullptr;
  Status (*push_context)(Handle) = nullptr;
  Status (*pop_context)(Handle*) = nullptr;
  Status (*synchronise_context)() = nullptr;
  Status (*get_device)(int*) = nullptr;
  Status (*get_device_attribute)(int*, int attribute, int device) = nullptr;
  Status (*get_pointer_attributes)(unsigned, const int*, void**, Address) = nullptr;
  Status (*get_range)(Address*, std::size_t*, Address) = nullptr;
  Status (*get_free_memory)(std::size_t* free, std::size_t* total) = nullptr;
  Status (*get_context_of_stream)(Handle stream, Handle*) = nullptr;
  Status (*is_capturing)(Handle stream, int*) = nullptr;
  Status (*exchange_capture_mode)(int*) = nullptr;
  Status (*query_stream)(Handle) = nullptr;
  Status (*synchronise_stream)(Handle) = nullptr;
  Status (*create_event)(Handle*, unsigned flags) = nullptr;
  Status (*record_event)(Handle event, Handle stream) = nullptr;
  Status (*query_event)(Handle) = nullptr;
  Status (*synchronise_event)(Handle) = nullptr;
  Status (*allocate_pinned)(Address*, std::size_t, unsigned flags) = nullptr;
  Status (*allocate)(Address*, std::size_t) = nullptr;
  Status (*free)(Address) = nullptr;
  Status (*upload)(Address to, Address from, std::size_t, Handle stream) = nullptr;
  Status (*download)(Address to, Address from, std::size_t, Handle stream) = nullptr;
  Status (*fill)(Address, unsigned char, std::size_t, Handle stream) = nullptr;
};

}  // namespace sadvise::remedies
