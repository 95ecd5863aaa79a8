#include "advisor/model/blind_spots.h"

#include <gmock/gmock.h>

#include "tests/support/golden.h"

namespace sadvise::model {
namespace {

TEST(BlindSpots, ALongRunOrOneWithAGpuMayHaveUsedCudaInAContainer) {
  EXPECT_THAT(WhatIsUnseen({.end_unix_ns = 4'000'000'000}, {}),
              IsGolden("report/no CUDA was seen"));
  EXPECT_THAT(WhatIsUnseen({.job = JobStep{}, .resources = {.gpus = 1}}, {}),
              IsGolden("job/no CUDA was seen"));
}

}  // namespace
}  // namespace sadvise::model
