#include "profiler/inject/core/budget.h"

#include <gtest/gtest.h>

#include "profiler/inject/core/hold_schedule.h"

namespace sadvise {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;
constexpr std::uint64_t kStart = 1'800'000'000 * kSecond;

// Whether a window that has seen `calls` by then should close after `seconds`.
bool Closes(TraceMode mode, int calls, std::uint64_t seconds) {
  inject::core::Budget budget(mode, kStart, false);
  budget.StartWindow(kStart);
  for (int call = 0; call < calls; ++call) budget.SpendOnCall();
  return budget.ShouldClose(kStart + seconds * kSecond);
}

TEST(Budget, ClosesOnlyOnCallsThatAreNotRare) {
  EXPECT_FALSE(Closes(TraceMode::kSampled, 30'000, 100));
  EXPECT_TRUE(Closes(TraceMode::kSampled, 1'000'000, 100));
  EXPECT_FALSE(Closes(TraceMode::kFull, 1'000'000, 100));
}

TEST(Budget, AWeekOfRareCallsIsNotTracedInFullSinceCuptiKeepsMemoryForEach) {
  constexpr std::uint64_t kWeek = 604'800;
  EXPECT_FALSE(Closes(TraceMode::kSampled, 600'000, kWeek));
  EXPECT_TRUE(Closes(TraceMode::kSampled, 650'000, kWeek));
}

// Graphs cost by their kernels, which the limit on calls does not see.
TEST(Budget, AnHourOfGraphsIsAllowedUnderAThousandthOfItsTime) {
  constexpr std::uint64_t kTick = kSecond / 10;
  for (const std::uint64_t kernels_in_a_tick : {250, 5'000, 200'000}) {
    inject::core::Budget budget(TraceMode::kSampled, kStart, false);
    budget.StartWindow(kStart);
    bool tracing = true;
    std::uint64_t traced_kernels = 0;
    for (std::uint64_t now = kStart; now < kStart + 3600 * kSecond; now += kTick) {
      if (tracing) {
        budget.SpendOnRecords(kernels_in_a_tick, 0);
        traced_kernels += kernels_in_a_tick;
        tracing = !budget.ShouldClose(now + kTick);
      } else if (budget.AffordsWindow(now)) {
        budget.StartWindow(now + kTick);
        tracing = true;
      }
    }
    EXPECT_NEAR(0.6e-6 * static_cast<double>(traced_kernels), 1.95, 0.15) << kernels_in_a_tick;
  }
}

TEST(Budget, RanksOpenTheirWindowsTogetherWheneverTheyStarted) {
  const inject::core::Budget early(TraceMode::kSampled, kStart, false);
  const inject::core::Budget late(TraceMode::kSampled, kStart + 3 * kSecond, false);
  const std::uint64_t first = early.NextOpening(kStart + 10 * kSecond);
  EXPECT_EQ(late.NextOpening(first + kSecond / 10), early.NextOpening(first + kSecond));
}

TEST(Budget, ADebtIsPaidOffBeforeTheNextWindow) {
  inject::core::Budget budget(TraceMode::kSampled, kStart, false);
  budget.SpendOnRecords(1'000'000, 0);
  EXPECT_FALSE(budget.AffordsWindow(kStart + 60 * kSecond));
  EXPECT_TRUE(budget.AffordsWindow(kStart + 1000 * kSecond));
}

TEST(Budget, ANewPhaseGetsAWindowOnCreditUnlessTheDebtIsLarge) {
  inject::core::Budget budget(TraceMode::kSampled, kStart, false);
  budget.SpendOnRecords(280'000, 0);
  EXPECT_FALSE(budget.AffordsWindow(kStart + kSecond));
  EXPECT_TRUE(budget.AffordsWindowOnCredit(kStart + kSecond));
  budget.SpendOnRecords(280'000, 0);
  EXPECT_FALSE(budget.AffordsWindowOnCredit(kStart + kSecond));
}

TEST(HoldSchedule, AJobThatIsNeverIdleIsHeldUpForUnderOnePerCentOfAnHour) {
  inject::core::HoldSchedule schedule;
  schedule.MakeDue(kStart);
  std::uint64_t held_ns = 0;
  for (std::uint64_t now_ns = kStart; now_ns < kStart + 3600 * kSecond; now_ns += kSecond / 100) {
    const auto longest_wait_ns = schedule.LongestWaitNs(true, now_ns);
    if (!longest_wait_ns) continue;
    held_ns += *longest_wait_ns;
    schedule.Failed(*longest_wait_ns, now_ns += *longest_wait_ns);
  }
  EXPECT_GT(held_ns, kSecond);
  EXPECT_LT(held_ns, 18 * kSecond);
}

TEST(HoldSchedule, AWaitIsPreferredToHoldingUpALaunch) {
  inject::core::HoldSchedule schedule;
  EXPECT_EQ(schedule.LongestWaitNs(true, kStart), std::nullopt);
  schedule.MakeDue(kStart);
  EXPECT_EQ(schedule.LongestWaitNs(false, kStart + 1), std::nullopt);
  EXPECT_EQ(schedule.LongestWaitNs(true, kStart + 1), inject::core::HoldSchedule::kQuickCheckNs);
  EXPECT_GT(schedule.LongestWaitNs(false, kStart + kSecond),
            inject::core::HoldSchedule::kQuickCheckNs);
}

}  // namespace
}  // namespace sadvise
