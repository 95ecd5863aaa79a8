// The rate of staged copies on a real GPU, for several shapes of the ring and numbers of threads,
// beside the driver's own from pageable and from pinned memory.
#include <chrono>
#include <cstdio>
#include <functional>

#include "common/base/dynamic_symbol.h"
#include "plugin/remedies/staged_copier.h"

namespace sadvise::remedies {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;
constexpr std::size_t kBufferBytes = 1024 * kMiB;  // far more than the caches hold
constexpr std::array kSizes{kMiB, 4 * kMiB, 32 * kMiB, 256 * kMiB};

void PrintRates(
    const std::function<void(bool uploads, std::size_t offset, std::size_t bytes)>& copy) {
  for (const bool uploads : {true, false}) {
    for (const std::size_t bytes : kSizes) {
      copy(uploads, 0, bytes);
      const auto start = std::chrono::steady_clock::now();
      for (std::size_t offset = 0; offset < kBufferBytes; offset += bytes)
        copy(uploads, offset, bytes);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      std::printf(" %5.1f", 1e-9 * kBufferBytes / time.count());
    }
  }
  std::puts("");
}

int Measure() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  const auto driver = Driver::Of(library);
  Status (*start)(unsigned) = nullptr;
  Status (*retain)(Handle*, int) = nullptr;
  Handle context = 0;
  Address device = 0;
  Address pinned = 0;
  if (!driver || !Bind(library, "cuInit", start) ||
      !Bind(library, "cuDevicePrimaryCtxRetain", retain) || start(0) != kSuccess ||
      retain(&context, 0) != kSuccess || driver->push_context(context) != kSuccess ||
      driver->allocate(&device, kBufferBytes) != kSuccess ||
      driver->allocate_pinned(&pinned, kBufferBytes, 0) != kSuccess) {
    std::fputs("copy_tuning needs a GPU\n", stderr);
    return 1;
  }
  std::vector<char> buffer(kBufferBytes, 1);
  const auto pageable = reinterpret_cast<Address>(buffer.data());
  std::puts("GB/s up, then down, for copies of 1, 4, 32 and 256 MiB");
  for (const Address host : {pageable, pinned}) {
    std::printf("%-48s", host == pinned ? "the driver, pinned" : "the driver, pageable");
    PrintRates([&](bool uploads, std::size_t offset, std::size_t bytes) {
      if (uploads) driver->upload(device + offset, host + offset, bytes, kLegacyStream);
      if (!uploads) driver->download(host + offset, device + offset, bytes, kLegacyStream);
      driver->synchronise_stream(kLegacyStream);
    });
  }
  for (const RingShape& shape :
       {RingShape{}, RingShape{8, 2 * kMiB, 16}, RingShape{8, 4 * kMiB, 16}}) {
    StagedCopier copier(*driver, shape);
    for (const unsigned threads : {2U, 4U, 8U, 14U}) {
      std::printf("%zu chunks of %4zu KiB, %2zu pieces each, %2u threads", shape.chunks,
                  shape.chunk_bytes >> 10, shape.pieces, threads);
      PrintRates([&](bool uploads, std::size_t offset, std::size_t bytes) {
        if (!copier.Copy({uploads, pageable + offset, device + offset, bytes}, threads - 1))
          std::abort();
      });
    }
  }
  return 0;
}

}  // namespace
}  // namespace sadvise::remedies

int main() { return sadvise::remedies::Measure(); }
