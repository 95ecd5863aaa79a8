#pragma once

#include <cstdint>

namespace sadvise::record {

// A task of a job array that has ended.
struct ArrayTask {
  std::uint32_t task = 0;
  std::uint32_t job = 0;
  double seconds = 0;
  bool failed = false;
};

}  // namespace sadvise::record
