#include "profiler/reduce/gap_filler.h"

#include <gtest/gtest.h>

#include "profiler/reduce/rests.h"

namespace sadvise {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;

// A tenth of a second.
Sample Window(std::uint64_t kernels, std::uint64_t ns_each) {
  Trace window{.span_ns = kSecond / 10, .kernels = {kernels, 0, kernels * ns_each}};
  window.split.kernel_ns = window.kernels.ns;
  return {window};
}

TEST(GapFiller, ASteadyGapIsAMultipleOfItsWindows) {
  const Sample window = Window(100, 500'000);
  const Trace filled = FillGap(window, {.span_ns = 8 * kSecond}, &window).trace;
  EXPECT_EQ(filled.kernels.count, 8000);
  EXPECT_EQ(filled.split.kernel_ns, 4 * kSecond);
}

TEST(GapFiller, TheLaunchCounterFindsWhereOnePhaseGaveWayToTheNext) {
  const Sample long_kernels = Window(100, 900'000);
  const Sample short_kernels = Window(2000, 1000);
  // Two seconds of the first, and six of the second.
  const Trace filled =
      FillGap(long_kernels, {.span_ns = 8 * kSecond, .launches = 2000 + 120'000}, &short_kernels)
          .trace;
  EXPECT_EQ(filled.kernels.count, 122'000);
  EXPECT_NEAR(static_cast<double>(filled.kernels.ns), 1.92e9, 1e6);
}

TEST(GapFiller, SteadyLaunchesAmongGraphsGiveThePaceAndStrayOnesDoNot) {
  Sample window = Window(1000, 99'999);
  window.trace.graph_kernels.count = 900;
  const auto kernels = [&](std::uint64_t launches) {
    return FillGap(window, {.span_ns = kSecond, .launches = launches}, &window).trace.kernels.count;
  };
  EXPECT_EQ(kernels(900), 9000);
  EXPECT_EQ(kernels(3), 10'000);
}

TEST(GapFiller, TheLastGapGoesOnAtThePaceOfTheOneBefore) {
  const Sample window = Window(100, 500'000);
  const double pace = FillGap(window, {.span_ns = kSecond, .launches = 1100}, &window).pace;
  EXPECT_EQ(FillGap(window, {.span_ns = 2 * kSecond, .pace = pace}, nullptr).trace.kernels.count,
            2200);
}

TEST(GapFiller, TimeInWhichNvmlSawNoKernelIsNotFilled) {
  EXPECT_EQ(
      FillGap(Window(100, 500'000), {.span_ns = 8 * kSecond, .rests = {1, 0, 6 * kSecond}}, nullptr)
          .trace.kernels.count,
      2000);
}

TEST(GapFiller, ALightLoadEndsWhenNvmlSaysSoUnlessItIsTooLightToShow) {
  const auto kernels = [](std::uint64_t ns_each) {
    const Gap last{.span_ns = kSecond, .rests = {1, 0, kSecond * 9 / 10}};
    return FillGap(Window(1000, ns_each), last, nullptr).trace.kernels.count;
  };
  EXPECT_EQ(kernels(3000), 1000);
  EXPECT_EQ(kernels(1000), 10'000);
}

TEST(GapFiller, WorkEndsWhereNvmlSaysSoThoughTheNextWindowIsEmpty) {
  const Sample empty{{.span_ns = 20 * kSecond}, 20 * kSecond};
  const Gap gap{.span_ns = 8 * kSecond, .rests = {1, 0, 7 * kSecond}};
  EXPECT_EQ(FillGap(Window(100, 500'000), gap, &empty).trace.kernels.count, 1000);
  const Sample work = Window(100, 500'000);
  EXPECT_EQ(FillGap(empty, gap, &work).trace.kernels.count, 1000);
}

TEST(GapFiller, BurstsCountAlikeWhetherOrNotAWindowHeldARest) {
  const Sample burst = Window(100, 500'000);
  Sample with_rest = burst;
  with_rest.trace.span_ns += with_rest.rest_ns = kSecond * 4 / 10;
  with_rest.trace.pauses = {{.length = PauseLength::kVeryLong, .tally = {1, 0, with_rest.rest_ns}}};
  const Gap gap{.span_ns = 10 * kSecond, .rests = {20, 0, 8 * kSecond}};
  for (const Sample& window : {burst, with_rest}) {
    const Trace filled = FillGap(window, gap, &burst).trace;
    EXPECT_EQ(filled.kernels.count, 2000);
    std::uint64_t paused_ns = 0;
    for (const PauseGroup& group : filled.pauses) paused_ns += group.tally.ns;
    EXPECT_EQ(paused_ns, 8 * kSecond);
  }
}

TEST(GapFiller, AHostThatPausesWhileItsKernelsRunIsNotAtRest) {
  Sample window = Window(100, 4'500'000);
  window.trace.span_ns = kSecond / 2;
  window.rest_ns = kSecond * 49 / 100;
  EXPECT_EQ(FillGap(window, {.span_ns = 5 * kSecond}, nullptr).trace.kernels.count, 1000);
}

TEST(Rests, EachBeganAViewBeforeNvmlShowedIt) {
  RestsInGap rests;
  for (const unsigned percent : {9, 9, 4, 0, 0, 0, 3, 3, 0}) rests.Add(percent, kSecond / 10);
  EXPECT_EQ(rests.total(), (Tally{2, 0, 4 * kSecond / 10 + 2 * kNvmlViewNs}));
}

TEST(Rests, LeaveTheTimeInWhichNvmlSawKernels) {
  RestsInGap rests;
  for (const unsigned percent : {0, 50, 0, 50, 0}) rests.Add(percent, kSecond / 10);
  EXPECT_EQ(rests.total().ns, 4 * kSecond / 10);
}

TEST(Rests, OfAWindowAreThePausesThatNvmlWouldSee) {
  for (const bool known_to_rest : {false, true}) {
    RestsInWindow rests(0, known_to_rest);
    for (const std::uint64_t tenths : {1, 2, 12})
      rests.Add({tenths * kSecond / 10, tenths * kSecond / 10});
    EXPECT_EQ(rests.NsUntil(32 * kSecond / 10), 3 * kSecond + (known_to_rest ? kSecond / 10 : 0));
  }
}

TEST(GapFiller, AnUntracedLoopIsTakenToRunFasterThanATracedOne) {
  Sample window = Window(17'000, 900);
  window.trace.calls.push_back({CallKind::kLaunch, {17'000, 0, 0}});
  EXPECT_GT(FillGap(window, {.span_ns = kSecond}, nullptr).trace.kernels.count, 200'000);
}

TEST(GapFiller, ALoopThatKeepsTheDevicesQueueFullRunsNoFasterUntraced) {
  Sample window = Window(16'000, 5050);
  window.trace.calls.push_back({CallKind::kLaunch, {16'000, 0, 0}});
  EXPECT_EQ(FillGap(window, {.span_ns = kSecond}, nullptr).trace.kernels.count, 160'000);
}

}  // namespace
}  // namespace sadvise
