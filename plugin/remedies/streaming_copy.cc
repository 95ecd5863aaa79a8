#include "plugin/remedies/streaming_copy.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace sadvise::remedies {

#ifdef __x86_64__
namespace {

constexpr std::size_t kLineBytes = 64;
// The processor's own prefetching stops at the end of a page.
constexpr std::size_t kPrefetchBytes = 4096;

[[gnu::target("avx512f")]] void CopyWideLines(char* to, const char* from, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += kLineBytes) {
    __builtin_prefetch(from + at + kPrefetchBytes, 0, 2);
    _mm512_stream_si512(reinterpret_cast<__m512i*>(to + at), _mm512_loadu_si512(from + at));
  }
}

void CopyLines(char* to, const char* from, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += sizeof(__m128i)) {
    if (at % kLineBytes == 0) __builtin_prefetch(from + at + kPrefetchBytes, 0, 2);
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
  }
}

}  // namespace

void CopyPastCaches(void* to, const void* from, std::size_t bytes) {
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % kLineBytes);
  const std::size_t lines = (bytes - head) / kLineBytes * kLineBytes;
  std::memcpy(target, source, head);
  (__builtin_cpu_supports("avx512f") ? CopyWideLines : CopyLines)(target + head, source + head,
                                                                  lines);
  std::memcpy(target + head + lines, source + head + lines, bytes - head - lines);
  _mm_sfence();
}
#else
void CopyPastCaches(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
#endif

}  // namespace sadvise::remedies
