#include "tests/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const name = std::getenv("FUZZ_TARGET");
  static const sadvise::FuzzTarget target = sadvise::FuzzTargets().at(name != nullptr ? name : "");
  target({data, size});
  return 0;
}
