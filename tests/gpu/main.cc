// The tests that need a real GPU. Without one, CTest reports them as skipped.
#include <gtest/gtest.h>

#include <cstdio>

#include "profiler/nvml/nvml.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (sadvise::nvml::NvmlDevice::Open("0") || GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  // scripts/test counts them from this line.
  std::printf("Skipped %d: this machine has no GPU\n",
              testing::UnitTest::GetInstance()->total_test_count());
  return 77;
}
