#include "common/reduce/reducer.h"

#include <gtest/gtest.h>

#include "common/profile/summary_io.h"

namespace sadvise {
namespace {

TEST(Reducer, SumsDeviceTimeButCountsWallTimeOnce) {
  reduce::Reducer reducer;
  reducer.Add(reduce::KernelEvent{{100, 200}, {0, 7}, "a", 8});
  reducer.Add(reduce::KernelEvent{{150, 250}, {1, 7}, "a", 8});
  reducer.Add(reduce::CopyEvent{{240, 300}, {0, 8}, Direction::kP2p, HostMemory::kNone, 4096});
  reducer.Add(reduce::CallEvent{{50, 400}, CallKind::kWait});
  const Trace trace = reducer.Snapshot(1000);
  EXPECT_EQ(trace.kernels, (EventTotals{2, 0, 200}));
  EXPECT_EQ(CopyTotal(trace, Direction::kP2p), (EventTotals{1, 4096, 60}));
  EXPECT_EQ(trace.split.kernel_ns, 150);
  EXPECT_EQ(trace.split.copy_ns, 50);
  EXPECT_EQ(trace.split.TotalNs(), 200);
  EXPECT_EQ(trace.devices.size(), 2);
  EXPECT_EQ(trace.streams, 3);
}

TEST(Reducer, ARecordWithoutTimesIsCountedAsDropped) {
  reduce::Reducer reducer;
  reducer.Add(reduce::KernelEvent{{0, 0}, {}, "unfinished"});
  reducer.Add(reduce::MemsetEvent{{9, 3}, {}, 1});
  EXPECT_EQ(reducer.Snapshot(10).dropped, 2);
  EXPECT_EQ(reducer.Snapshot(10).kernels.count, 0);
}

// CUPTI hands over each thread's records apart, as those of PyTorch's forward and backward passes.
TEST(Reducer, TheTimelineHoldsTheLatestEventsInWhateverOrderTheyCome) {
  for (const std::uint64_t first : {1, 2}) {
    reduce::Reducer reducer(10);
    for (const std::uint64_t thread : {first, 3 - first}) {
      for (std::uint64_t start = thread * 10; start <= 2000; start += 20)
        reducer.Add(reduce::KernelEvent{{start, start + 5}, {}, "k"});
    }
    const Timeline timeline = reducer.RecentTimeline();
    EXPECT_EQ(timeline.events.size(), 10);
    EXPECT_EQ(timeline.start_unix_ns, 1910);
  }
}

TEST(Reducer, TheSummaryStaysSmallHoweverVariedTheRun) {
  constexpr std::uint32_t kKernels = 100'000;
  reduce::Reducer reducer;
  for (std::uint32_t i = 1; i <= kKernels; ++i) {
    const std::string name = std::to_string(i) + std::string(2000, 'x');
    reducer.Add(
        reduce::KernelEvent{{std::uint64_t{i} * 10, std::uint64_t{i} * 10 + 5}, {0, i}, name, i});
  }
  const Trace trace = reducer.Snapshot(std::uint64_t{kKernels} * 10);
  EXPECT_EQ(trace.kernels.count, kKernels);
  EXPECT_LT(ToJson(ProcessSummary{.observed = trace, .estimated = trace}).size(), 100'000);
}

TEST(Reducer, SeesThePausesBetweenCallsAndMemoryThatIsAllocatedAgain) {
  reduce::Reducer reducer;
  reducer.Add(reduce::CallEvent{{100, 110}, CallKind::kAllocation, 1, 64});
  reducer.Add(reduce::CallEvent{{120, 150}, CallKind::kAllocation, 1, 0, true});
  reducer.Add(reduce::CallEvent{{170, 180}, CallKind::kAllocation, 1, 64});
  reducer.Add(reduce::CallEvent{{5'000'180, 5'000'200}, CallKind::kLaunch, 2});
  const Trace trace = reducer.Snapshot(6'000'000);
  EXPECT_EQ(trace.reallocations, (EventTotals{1, 64, 40}));
  ASSERT_EQ(trace.pauses.size(), 2);
  EXPECT_EQ(trace.pauses[0].length, PauseLength::kLong);
  EXPECT_EQ(trace.pauses[1].tally, (EventTotals{2, 0, 30}));
}

}  // namespace
}  // namespace sadvise
