#include <algorithm>
#include <random>

#include "advisor/import/event_log.h"
#include "tests/advisor/import/imported.h"
#include "tests/support/errors.h"

namespace sadvise {
namespace {

TEST(EventSorter, GivesBackEveryEventInOrderHoweverLittleItMayHold) {
  for (const std::size_t capacity : {7, 100, 333, 5000}) {
    std::mt19937_64 random(capacity);
    importer::EventSorter sorter(capacity);
    std::vector<std::pair<std::uint64_t, std::int64_t>> put;
    for (int i = 0; i < 1000; ++i) {
      const auto [process, ns] = put.emplace_back(random() % 3, random() % 500);
      ASSERT_TRUE(sorter.Add({process, ns, ns, reduce::MemsetEvent{.bytes = process}}));
    }
    decltype(put) got;
    ASSERT_TRUE(std::move(sorter).Drain([&](const importer::PlacedEvent& placed) {
      got.emplace_back(std::get<reduce::MemsetEvent>(placed.event).bytes, placed.start_ns);
    }));
    std::ranges::sort(put);
    EXPECT_EQ(got, put) << capacity;
  }
}

TEST(EventSorter, SaysWhenItHasNowhereToSpill) {
  const auto spill = [] {
    setenv("TMPDIR", "/nowhere", 1);
    std::fputs(ErrorOf(importer::EventSorter(1).Add({})).c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(spill(), testing::ExitedWithCode(0), "/nowhere: .*set TMPDIR");
}

// More than the time splitter holds, which by itself would then count the overlap twice.
TEST(EventLog, SplitsTimeExactlyThoughEventsComeByKind) {
  constexpr std::int64_t kSteps = 270'000;
  importer::EventLog log("t");
  for (std::int64_t ns = 10; ns <= 10 * kSteps; ns += 10) {
    ASSERT_TRUE(log.Add({.start_ns = ns, .end_ns = ns + 4}, reduce::CallEvent{}));
  }
  for (std::int64_t ns = 10; ns <= 1000; ns += 10) {
    ASSERT_TRUE(log.Add({.start_ns = ns + 1, .end_ns = ns + 6}, reduce::KernelEvent{}));
  }
  const TimeSplit split = std::move(log).Finish({}).value().processes.at(0).observed.split;
  EXPECT_EQ(split.kernel_ns, 500);
  EXPECT_EQ(split.launch_ns, 4 * kSteps - 300);
}

}  // namespace
}  // namespace sadvise
