#include "advisor/model/verdict.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

Estimate Measured(double seconds, double billing) {
  return {seconds, seconds, seconds, Basis::kMeasured, seconds * billing, seconds * billing};
}

Estimate OnGpu(double seconds) { return Measured(seconds, 33); }
Estimate OnCpus(double seconds) { return Measured(seconds, 16); }

TEST(Verdict, PrefersCpuWhenCopiesCostMoreThanKernelsSave) {
  EXPECT_EQ(Judge({OnGpu(13), OnGpu(12), OnCpus(4)}, {}), Verdict::kCpu);
}

TEST(Verdict, AChangeMustGainTheMinimumSaving) {
  EXPECT_EQ(Judge({OnGpu(100), OnGpu(81), {}}, {}), Verdict::kGpu);
  EXPECT_EQ(Judge({OnGpu(100), OnGpu(79), {}}, {}), Verdict::kBatch);
  EXPECT_EQ(Judge({OnGpu(100), OnGpu(100), {}}, {.min_saving = 0}), Verdict::kGpu);
}

TEST(Verdict, TimesWithinATenthGoToTheCheaper) {
  EXPECT_EQ(Judge({OnGpu(100), OnGpu(50), OnCpus(54)}, {}), Verdict::kCpu);
  EXPECT_EQ(Judge({OnGpu(100), OnGpu(50), OnCpus(56)}, {}), Verdict::kBatch);
}

TEST(Verdict, CostAndEnergyAcceptASlowdownUpToTheLimit) {
  for (const Objective objective : {Objective::kCost, Objective::kEnergy}) {
    EXPECT_EQ(Judge({OnGpu(100), {}, OnCpus(140)}, {objective}), Verdict::kCpu);
    EXPECT_EQ(Judge({OnGpu(100), {}, OnCpus(155)}, {objective}), Verdict::kGpu);
  }
  EXPECT_EQ(Judge({OnGpu(100), {}, OnCpus(140)}, {}), Verdict::kGpu);
}

TEST(Verdict, APredictionWhoseIntervalReachesPastTheLimitIsNotFollowed) {
  Estimate cpu = OnCpus(30);
  cpu.high = 200;
  EXPECT_EQ(Judge({OnGpu(100), {}, cpu}, {}), Verdict::kGpu);
}

TEST(Verdict, IsUnknownWithoutARunOnTheGpu) {
  EXPECT_EQ(Judge({.cpu = OnCpus(1)}, {}), Verdict::kUnknown);
}

}  // namespace
}  // namespace sadvise
