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
  EXPECT_EQ(model::Judge({OnGpu(13), OnGpu(12), OnCpus(4)}, {}), model::Verdict::kCpu);
}

TEST(Verdict, AChangeMustGainTheMinimumSaving) {
  EXPECT_EQ(model::Judge({OnGpu(100), OnGpu(81), {}}, {}), model::Verdict::kGpu);
  EXPECT_EQ(model::Judge({OnGpu(100), OnGpu(79), {}}, {}), model::Verdict::kBatch);
  EXPECT_EQ(model::Judge({OnGpu(100), OnGpu(100), {}}, {.min_saving = 0}), model::Verdict::kGpu);
}

TEST(Verdict, TimesWithinATenthGoToTheCheaper) {
  EXPECT_EQ(model::Judge({OnGpu(100), OnGpu(50), OnCpus(54)}, {}), model::Verdict::kCpu);
  EXPECT_EQ(model::Judge({OnGpu(100), OnGpu(50), OnCpus(56)}, {}), model::Verdict::kBatch);
}

TEST(Verdict, CostAndEnergyAcceptASlowdownUpToTheLimit) {
  for (const model::Objective objective : {model::Objective::kCost, model::Objective::kEnergy}) {
    EXPECT_EQ(model::Judge({OnGpu(100), {}, OnCpus(140)}, {objective}), model::Verdict::kCpu);
    EXPECT_EQ(model::Judge({OnGpu(100), {}, OnCpus(155)}, {objective}), model::Verdict::kGpu);
  }
  EXPECT_EQ(model::Judge({OnGpu(100), {}, OnCpus(140)}, {}), model::Verdict::kGpu);
}

TEST(Verdict, APredictionWhoseIntervalReachesPastTheLimitIsNotFollowed) {
  Estimate cpu = OnCpus(30);
  cpu.high = 200;
  EXPECT_EQ(model::Judge({OnGpu(100), {}, cpu}, {}), model::Verdict::kGpu);
}

TEST(Verdict, IsUnknownWithoutARunOnTheGpu) {
  EXPECT_EQ(model::Judge({.cpu = OnCpus(1)}, {}), model::Verdict::kUnknown);
}

}  // namespace
}  // namespace sadvise
