#include <gmock/gmock.h>

#include "tests/support/golden.h"
#include "tests/support/profiled.h"

namespace sadvise {
namespace {

TEST(NodeSampler, SeesTheTimeAndMemoryOfAJobThatNeverTouchesCuda) {
  const Profiled run = Profile("env SADVISE_MODE=cpu array_add 16777216 30");
  ASSERT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_GT(run.summary.usage.cpu_seconds, 0.01);
  EXPECT_GE(run.summary.usage.peak_memory_bytes, 128 << 20);
  EXPECT_EQ(run.report.at("verdict"), "unknown");
  EXPECT_THAT(run.report.at("doubt").get<std::string>(),
              IsGolden("report/a short run without CUDA"));
}

TEST(NodeSampler, NamesEachProgramOnce) {
  const Profiled run = Profile("bash -c 'sleep 0.5 & sleep 0.5 | cat; wait'");
  ASSERT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_THAT(run.summary.usage.programs, testing::IsSupersetOf({"bash", "cat", "sleep"}));
  EXPECT_TRUE(std::ranges::is_sorted(run.summary.usage.programs));
  EXPECT_EQ(std::ranges::count(run.summary.usage.programs, "sleep"), 1);
}

TEST(NodeSampler, ReportsALinkBelowItsWidthFromSimulatedReadings) {
  const Ran ran = Scratch().Shell(
      Format("unset CUDA_VISIBLE_DEVICES; LD_LIBRARY_PATH={} sadvise run --brief -- true",
             Quoted(BuildFolder() / "tests/lib/stand-ins")));
  EXPECT_THAT(ran.err, testing::ContainsRegex("5 x8[^\n]*5 x16"));
}

}  // namespace
}  // namespace sadvise
