// What any library needs that stands in front of the CUDA driver's functions.
#pragma once

#include <array>
#include <utility>

#include "common/interpose/redirect.h"

namespace sadvise::interpose {

// A call's parameters, padded with values that mean nothing. All are integers or pointers, and
// cuLaunchKernel has the most.
using Arguments = std::array<Word, 11>;
using DriverCall = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

template <auto kHandler, std::size_t kIndex, typename... Words>
int NumberedHook(Words... words) {
  return kHandler(kIndex, {words...}, __builtin_return_address(0));
}

// Functions that can each take the place of one of the driver's. Each calls
// kHandler(its index, the arguments, the caller's address).
template <auto kHandler, std::size_t... kIndices>
constexpr std::array<DriverCall, sizeof...(kIndices)> NumberedHooks(
    std::index_sequence<kIndices...> /*all*/) {
  return {static_cast<DriverCall>(NumberedHook<kHandler, kIndices>)...};
}

// Once, inside cuInit. Callers get `hooks` in place of the driver's functions, from
// cuGetProcAddress too, unless they already have an address on their heap. False if memory could
// not be changed.
bool RedirectDriver(const LoadedModule& driver, Replacements hooks);

}  // namespace sadvise::interpose
