#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

// Otherwise fuzzing would start from the target's first refusal.
TEST(FuzzTargets, EachAcceptsItsSeed) {
  for (const auto& [name, target] : FuzzTargets()) {
    const Result<std::string> seed = ReadFile(SourceFolder() / "tests/fuzz/seeds" / name, 1 << 20);
    ASSERT_TRUE(seed) << name;
    EXPECT_TRUE(target(*seed)) << name;
  }
}

}  // namespace
}  // namespace sadvise
