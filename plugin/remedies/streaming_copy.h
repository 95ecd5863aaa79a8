#pragma once

#include <cstddef>

namespace sadvise::remedies {

// As memcpy, with stores that do not first read their cache line. For pieces of a large copy, that
// is half as fast again: memcpy does so only when it is given more than the cache holds.
void CopyPastCaches(void* to, const void* from, std::size_t bytes);

}  // namespace sadvise::remedies
