#include "profiler/reduce/gap_filler.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;

// A tenth of a second.
Trace Window(std::uint64_t kernels, std::uint64_t ns_each) {
  Trace window{.span_ns = kSecond / 10, .kernels = {kernels, 0, kernels * ns_each}};
  window.split.kernel_ns = window.kernels.ns;
  return window;
}

TEST(GapFiller, ASteadyGapIsAMultipleOfItsWindows) {
  const Trace window = Window(100, 500'000);
  const Trace filled = FillGap(window, {.span_ns = 8 * kSecond}, &window).trace;
  EXPECT_EQ(filled.kernels.count, 8000);
  EXPECT_EQ(filled.split.kernel_ns, 4 * kSecond);
}

TEST(GapFiller, TheLaunchCounterFindsWhereOnePhaseGaveWayToTheNext) {
  const Trace long_kernels = Window(100, 900'000);
  const Trace short_kernels = Window(2000, 1000);
  // Two seconds of the first, and six of the second.
  const Trace filled =
      FillGap(long_kernels, {.span_ns = 8 * kSecond, .launches = 2000 + 120'000}, &short_kernels)
          .trace;
  EXPECT_EQ(filled.kernels.count, 122'000);
  EXPECT_NEAR(static_cast<double>(filled.kernels.ns), 1.92e9, 1e6);
}

TEST(GapFiller, SteadyLaunchesAmongGraphsGiveThePaceAndStrayOnesDoNot) {
  Trace window = Window(1000, 99'999);
  window.graph_kernels.count = 900;
  const auto kernels = [&](std::uint64_t launches) {
    return FillGap(window, {.span_ns = kSecond, .launches = launches}, &window).trace.kernels.count;
  };
  EXPECT_EQ(kernels(900), 9000);
  EXPECT_EQ(kernels(3), 10'000);
}

TEST(GapFiller, TheLastGapGoesOnAtThePaceOfTheOneBefore) {
  const Trace window = Window(100, 500'000);
  const double pace = FillGap(window, {.span_ns = kSecond, .launches = 1100}, &window).pace;
  EXPECT_EQ(FillGap(window, {.span_ns = 2 * kSecond, .pace = pace}, nullptr).trace.kernels.count,
            2200);
}

TEST(GapFiller, TimeInWhichNvmlSawNoKernelIsNotFilled) {
  EXPECT_EQ(FillGap(Window(100, 500'000), {.span_ns = 8 * kSecond, .idle_ns = 6 * kSecond}, nullptr)
                .trace.kernels.count,
            2000);
}

TEST(GapFiller, ALightLoadEndsWhenNvmlSaysSoUnlessItIsTooLightToShow) {
  const auto kernels = [](std::uint64_t ns_each) {
    const Gap last{.span_ns = kSecond, .idle_ns = kSecond * 9 / 10};
    return FillGap(Window(1000, ns_each), last, nullptr).trace.kernels.count;
  };
  EXPECT_EQ(kernels(3000), 1000);
  EXPECT_EQ(kernels(1000), 10'000);
}

TEST(GapFiller, EachIdleStretchBeganAPeriodBeforeNvmlShowedIt) {
  Gap gap;
  for (const unsigned percent : {100, 40, 0, 0, 0, 30, 0}) gap.AddReading(percent, kSecond / 10);
  EXPECT_EQ(gap.idle_ns, 4 * kSecond / 10 + 2 * (kSecond / 6));
  EXPECT_EQ(gap.saturated_ns, kSecond / 10);
}

TEST(GapFiller, AnUntracedLoopIsTakenToRunFasterThanATracedOne) {
  Trace window = Window(17'000, 900);
  window.calls.push_back({CallKind::kLaunch, {17'000, 0, 0}});
  EXPECT_GT(FillGap(window, {.span_ns = kSecond}, nullptr).trace.kernels.count, 200'000);
}

}  // namespace
}  // namespace sadvise
