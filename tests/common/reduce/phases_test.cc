#include "common/reduce/phases.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

constexpr std::uint64_t kStepNs = 100'000'000;

// What a job launches in a tenth of a second.
struct Load {
  std::size_t bin;
  std::uint64_t kernels;
  std::uint64_t ns_each;
};

constexpr Load kLight{reduce::bins::Of(1, 1), 10'000, 1000};
constexpr Load kHeavy{reduce::bins::Of(12, 2), 100, 900'000};
constexpr Load kSlowerLight{kLight.bin, 100, 900'000};
constexpr Load kRest{0, 0, 0};

class Job {
 public:
  explicit Job(bool has_nvml = true) : has_nvml_(has_nvml) {}

  void Trace(std::initializer_list<Load> loads) {
    reduce::TracedWindow window{{.span_ns = kStepNs}};
    for (const Load& load : loads) {
      window.calls[load.bin] = load.kernels;
      window.kernel_ns[load.bin] = load.kernels * load.ns_each;
      window.trace.kernels += {load.kernels, 0, load.kernels * load.ns_each};
    }
    window.trace.split.kernel_ns = window.trace.kernels.ns;
    phases_.AddWindow(window);
    now_ns_ += kStepNs;
  }

  void Run(double seconds, std::initializer_list<Load> loads, std::uint64_t neighbour_ns = 0) {
    for (int step = 0; step < seconds * 10; ++step, now_ns_ += kStepNs) {
      reduce::Activity activity{now_ns_, now_ns_ + kStepNs, kStepNs};
      std::uint64_t busy_ns = neighbour_ns;
      for (const Load& load : loads) {
        activity.calls[load.bin] = load.kernels;
        busy_ns += load.kernels * load.ns_each;
      }
      if (reduce::Total(activity.calls) > 0) activity.active_ns = kStepNs;
      if (has_nvml_) activity.busy_ns = busy_ns;
      activity.shared = neighbour_ns > 0;
      phases_.AddStep(activity);
    }
  }

  bool NeedsWindow() const { return phases_.NeedsWindow(4 * kStepNs); }
  reduce::Phases::Estimate Fill() const { return reduce::Phases(phases_).Fill(); }
  double KernelSeconds() const { return 1e-9 * static_cast<double>(Fill().trace.kernels.ns); }

 private:
  bool has_nvml_;
  reduce::Phases phases_;
  std::uint64_t now_ns_ = 0;
};

TEST(Phases, ASteadyJobIsAMultipleOfItsWindow) {
  Job job;
  job.Trace({kLight});
  job.Run(8, {kLight});
  EXPECT_FALSE(job.NeedsWindow());
  EXPECT_EQ(job.Fill().trace.kernels, (EventTotals{800'000, 0, 800'000'000}));
  EXPECT_EQ(job.Fill().trace.span_ns, 80 * kStepNs);
  EXPECT_EQ(job.Fill().unexplained_ns, 0);
  EXPECT_EQ(job.Fill().phases.size(), 1);
}

TEST(Phases, APhaseInsideOneGapIsJudgedByItsOwnCallsAndNvml) {
  Job job;
  job.Trace({kLight});
  job.Run(2, {kLight});
  job.Run(10, {kHeavy});
  job.Run(2, {kLight});
  job.Trace({kLight});
  EXPECT_EQ(job.Fill().trace.kernels.count, 400'000 + 10'000);
  EXPECT_NEAR(job.KernelSeconds(), 0.4 + 9, 0.02);
  EXPECT_EQ(job.Fill().unexplained_ns, 100 * kStepNs);
}

TEST(Phases, ANewPhaseAsksForOneWindowWhichExplainsAllOfItWithOrWithoutNvml) {
  for (const bool has_nvml : {true, false}) {
    for (const Load& second : {kHeavy, kSlowerLight}) {
      Job job(has_nvml);
      job.Trace({kLight});
      job.Run(2.5, {kLight});
      job.Run(0.2, {second});
      EXPECT_FALSE(job.NeedsWindow());
      job.Run(0.3, {second});
      EXPECT_TRUE(job.NeedsWindow());
      job.Trace({second});
      job.Run(9.5, {second});
      EXPECT_FALSE(job.NeedsWindow());
      job.Run(1.5, {kLight});
      EXPECT_FALSE(job.NeedsWindow());
      EXPECT_NEAR(job.KernelSeconds(), 0.4 + 9, 0.001);
      EXPECT_EQ(job.Fill().unexplained_ns, 0);
    }
  }
}

TEST(Phases, NvmlOverrulesAWindowOfTheSameCallsOnLessData) {
  Job job;
  job.Trace({{kHeavy.bin, kHeavy.kernels, 50'000}});
  job.Run(10, {kHeavy});
  EXPECT_NEAR(job.KernelSeconds(), 9, 0.02);
}

TEST(Phases, ANeighboursWorkIsNotOurs) {
  Job job;
  job.Trace({kLight});
  job.Run(10, {kLight}, kStepNs * 8 / 10);
  EXPECT_NEAR(job.KernelSeconds(), 1, 0.001);
}

TEST(Phases, ItDoesNotMatterWhereInACycleTheWindowFell) {
  Job job(false);
  job.Trace({{kLight.bin, 1000, 1000}, {kHeavy.bin, 1, 5'000'000}});
  job.Run(10, {{kLight.bin, 1000, 1000}, {kHeavy.bin, 10, 5'000'000}});
  EXPECT_NEAR(job.KernelSeconds(), 5.1, 0.001);
}

TEST(Phases, RestsAreNoWorkAndCountAsPauses) {
  Job job;
  job.Trace({kHeavy});
  for (int burst = 0; burst < 20; ++burst) {
    job.Run(0.1, {kHeavy});
    job.Run(0.4, {kRest});
  }
  const Trace filled = job.Fill().trace;
  EXPECT_EQ(filled.kernels.count, 2000);
  ASSERT_EQ(filled.pauses.size(), 1);
  EXPECT_EQ(filled.pauses[0].tally.count, 20);
  EXPECT_GE(filled.pauses[0].tally.ns, 80 * kStepNs);
}

TEST(Phases, RareCopiesCountAsOftenAsTheyWereMade) {
  constexpr std::uint64_t kLarge = 7'000'000;
  reduce::TracedWindow window{
      {.span_ns = kStepNs,
       .copies = {{Direction::kD2h, HostMemory::kPinned, 4, {100, 800, 100'000}},
                  {Direction::kD2h, HostMemory::kPinned, 23, {1, kLarge, 200'000}},
                  {Direction::kD2d, HostMemory::kNone, 4, {10, 80, 10'000}}}}};
  window.calls[reduce::bins::Of(reduce::bins::kCopyRow, 0)] = 111;
  window.copied[reduce::IndexOfCopy(Direction::kD2h, 8)] = {100, 800};
  window.copied[reduce::IndexOfCopy(Direction::kD2h, kLarge)] = {1, kLarge};
  reduce::Activity gap{.span_ns = 10 * kStepNs, .active_ns = 10 * kStepNs};
  gap.calls[reduce::bins::Of(reduce::bins::kCopyRow, 0)] = 1110;
  gap.copied[reduce::IndexOfCopy(Direction::kD2h, 8)] = {1009, 8072};
  gap.copied[reduce::IndexOfCopy(Direction::kH2d, kLarge)] = {1, kLarge};

  const Trace filled = reduce::FillFromWindow(gap, window, window);
  EXPECT_EQ(CopyTotal(filled, Direction::kD2h), (EventTotals{1009, 8072, 1'009'000}));
  EXPECT_EQ(CopyTotal(filled, Direction::kH2d).bytes, kLarge);
  EXPECT_EQ(CopyTotal(filled, Direction::kD2d),
            (EventTotals{100, 800, 100'000}));  // calls tell no size
  EXPECT_EQ(CopyTotal(reduce::FillWithoutWindow(gap), Direction::kD2h).bytes, 8072);
}

TEST(Phases, TheirNumberIsBoundedAndNoTimeIsLost) {
  Job job;
  job.Trace({kLight});
  for (std::size_t bin = 0; bin < 200; ++bin) job.Run(0.5, {{bin, 100, 1000}});
  EXPECT_EQ(job.Fill().phases.size(), 32);
  EXPECT_EQ(job.Fill().trace.span_ns, 1000 * kStepNs);
  EXPECT_EQ(job.Fill().trace.kernels.count, 100'000);
}

}  // namespace
}  // namespace sadvise
