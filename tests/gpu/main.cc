// The tests that need a real GPU. Without one, CTest reports them as skipped.
#include <gtest/gtest.h>

#include <cstdio>

#include "profiler/nvml/nvml.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (sadvise::nvml::NvmlDevice::Open("0") || GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  std::puts("Left out, for want of a GPU: the tests in tests/gpu.");
  return 77;
}
