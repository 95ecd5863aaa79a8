#include "profiler/inject/cupti/repeated_copies.h"

#include <sys/uio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "profiler/inject/core/process_clock.h"
#include "profiler/inject/cupti/call_site.h"

namespace sadvise::inject::cupti {
namespace {

// The first parameters of every one-dimensional copy, and of every batch of them.
struct LinearCopy {
  std::uintptr_t to;
  std::uintptr_t from;
  std::size_t bytes;
};
struct BatchOfCopies {
  const CUdeviceptr* to;
  const CUdeviceptr* from;
  const std::size_t* bytes;
  std::size_t count;
};

template <typename Parameters>
Parameters Read(const void* parameters) {
  Parameters read{};
  std::memcpy(&read, parameters, sizeof read);
  return read;
}

// Reads through the kernel, so that memory freed by another thread gives an error and no fault.
std::optional<std::uint64_t> Hash(std::uintptr_t address, std::uint64_t bytes) {
  std::vector<char> chunk(std::min<std::uint64_t>(bytes, std::uint64_t{256} << 10));
  std::uint64_t hash = 0;
  for (std::uint64_t done = 0; done < bytes; done += chunk.size()) {
    const std::size_t size = std::min<std::uint64_t>(chunk.size(), bytes - done);
    const iovec local{chunk.data(), size};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's calls pass addresses as integers
    const iovec remote{reinterpret_cast<void*>(address + done), size};
    if (process_vm_readv(getpid(), &local, 1, &remote, 1, 0) != static_cast<ssize_t>(size)) {
      return std::nullopt;
    }
    hash = XXH3_64bits_withSeed(chunk.data(), size, hash);
  }
  return hash;
}

class Probe final : public reduce::TransferProbe {
 public:
  Probe(const Driver& driver, core::Budget& budget, bool asynchronous)
      : driver_(driver), budget_(budget), asynchronous_(asynchronous) {}

  std::optional<std::uint64_t> Digest(const reduce::Transfer& transfer) override {
    const std::uint64_t start_ns = core::ProcessNs();
    if (!budget_.AffordsHash(transfer.bytes, start_ns)) return std::nullopt;
    // Reading managed memory would move it. An asynchronous download to pinned memory has not
    // arrived yet; one to pageable memory has.
    const MemoryKind memory = driver_.MemoryKindOf(transfer.host_address);
    const bool still_arriving = asynchronous_ && transfer.direction == Direction::kD2h;
    if (memory != MemoryKind::kPageable && (memory != MemoryKind::kPinned || still_arriving)) {
      return std::nullopt;
    }
    const auto hash = Hash(transfer.host_address, transfer.bytes);
    budget_.SpendSince(start_ns);
    return hash;
  }

  CallSite Site() override {
    const std::uint64_t start_ns = core::ProcessNs();
    CallSite site = CurrentCallSite();
    budget_.SpendSince(start_ns);
    return site;
  }

 private:
  const Driver& driver_;
  core::Budget& budget_;
  bool asynchronous_;
};

bool OnHost(MemoryKind memory) {
  return memory == MemoryKind::kPageable || memory == MemoryKind::kPinned;
}

}  // namespace

void RepeatedCopies::Add(const CallTraits& call, const void* parameters) {
  switch (call.copy) {
    case CopyForm::kNone:
      return;
    case CopyForm::kUp: {
      const auto copy = Read<LinearCopy>(parameters);
      return AddTransfer({Direction::kH2d, copy.from, copy.bytes}, call.asynchronous);
    }
    case CopyForm::kDown: {
      const auto copy = Read<LinearCopy>(parameters);
      return AddTransfer({Direction::kD2h, copy.to, copy.bytes}, call.asynchronous);
    }
    case CopyForm::kGeneric: {
      const auto copy = Read<LinearCopy>(parameters);
      return AddGeneric(copy.to, copy.from, copy.bytes, call.asynchronous);
    }
    case CopyForm::kPlanar:
      return AddPlanar(**static_cast<const CUDA_MEMCPY2D* const*>(parameters), call.asynchronous);
    case CopyForm::kBatch: {
      const auto batch = Read<BatchOfCopies>(parameters);
      for (std::size_t i = 0; i < batch.count; ++i) {
        AddGeneric(batch.to[i], batch.from[i], batch.bytes[i], true);
      }
    }
  }
}

void RepeatedCopies::AddGeneric(std::uintptr_t to, std::uintptr_t from, std::uint64_t bytes,
                                bool asynchronous) {
  const MemoryKind target = driver_.MemoryKindOf(to);
  const MemoryKind source = driver_.MemoryKindOf(from);
  if (OnHost(source) && target == MemoryKind::kDevice) {
    AddTransfer({Direction::kH2d, from, bytes}, asynchronous);
  } else if (source == MemoryKind::kDevice && OnHost(target)) {
    AddTransfer({Direction::kD2h, to, bytes}, asynchronous);
  }
}

// Only where the host's rows lie end to end, as they do when just the device's side is pitched.
void RepeatedCopies::AddPlanar(const CUDA_MEMCPY2D& copy, bool asynchronous) {
  const auto address = [](CUmemorytype type, const void* host, CUdeviceptr device) {
    return type == CU_MEMORYTYPE_HOST ? reinterpret_cast<std::uintptr_t>(host) : device;
  };
  if (copy.srcMemoryType == CU_MEMORYTYPE_ARRAY || copy.dstMemoryType == CU_MEMORYTYPE_ARRAY)
    return;
  const std::uintptr_t from = address(copy.srcMemoryType, copy.srcHost, copy.srcDevice) +
                              copy.srcY * copy.srcPitch + copy.srcXInBytes;
  const std::uintptr_t to = address(copy.dstMemoryType, copy.dstHost, copy.dstDevice) +
                            copy.dstY * copy.dstPitch + copy.dstXInBytes;
  const std::size_t host_pitch = OnHost(driver_.MemoryKindOf(from)) ? copy.srcPitch : copy.dstPitch;
  if (host_pitch == copy.WidthInBytes) {
    AddGeneric(to, from, copy.WidthInBytes * copy.Height, asynchronous);
  }
}

void RepeatedCopies::AddTransfer(const reduce::Transfer& transfer, bool asynchronous) {
  if (transfer.bytes == 0) return;
  Probe probe(driver_, budget_, asynchronous);
  const std::lock_guard lock(mutex_);
  tracker_.Add(transfer, probe);
}

std::vector<RepeatGroup> RepeatedCopies::Groups() const {
  const std::lock_guard lock(mutex_);
  return tracker_.Groups();
}

void RepeatedCopies::Restart() {
  const std::lock_guard lock(mutex_);
  tracker_.Restart();
}

}  // namespace sadvise::inject::cupti
