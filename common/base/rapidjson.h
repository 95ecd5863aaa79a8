// RapidJSON's streaming reader and writers, set up so that they never end the process.
//
// Its tree, rapidjson/document.h, is not used: Clang 19 and later reject the one of Debian 12.
#pragma once

#define RAPIDJSON_ASSERT(condition) static_cast<void>(0)
#ifdef __SSE2__
#define RAPIDJSON_SSE2
#endif
#include <rapidjson/error/en.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>

#include <new>

namespace sadvise::inline base {

// The reader loads this many bytes at once, so that many must be readable behind a text.
inline constexpr std::size_t kJsonPaddingBytes = 16;

// RapidJSON does not check for a failed allocation.
struct ThrowingAllocator : rapidjson::CrtAllocator {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  void* Realloc(void* block, std::size_t old_bytes, std::size_t bytes) {
    void* grown = CrtAllocator::Realloc(block, old_bytes, bytes);
    if (grown == nullptr && bytes > 0) throw std::bad_alloc();
    return grown;
  }
};

using Utf8 = rapidjson::UTF8<>;
using JsonParser = rapidjson::GenericReader<Utf8, Utf8, ThrowingAllocator>;

}  // namespace sadvise::inline base
