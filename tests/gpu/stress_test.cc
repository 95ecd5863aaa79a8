// Windows are forced to open and close as often as they can, in programs that would hang or fail if
// one did so at the wrong moment.
#include <gmock/gmock.h>

#include <iostream>

#include "tests/support/profiled.h"

namespace sadvise {
namespace {

constexpr std::uint64_t kRounds = 1000;

std::string Forced(const std::string& command) {
  return "env SADVISE_STRESS=1 timeout 120 " + command;
}

// Until the job has had both 1,000 rounds and 1,000 windows; of several ranks, each.
void ExpectNoStall(const std::string& command) {
  std::uint64_t windows = 0;
  double rounds = 0;
  double longest_ms = 0;
  for (int runs = 0; runs < 30 && std::min<double>(rounds, static_cast<double>(windows)) < kRounds;
       ++runs) {
    const Profiled run = Profile(Forced(command));
    ASSERT_EQ(run.ran.exit_code, 0) << run.ran;
    for (const std::string_view line : Split(run.ran.out, "\n")) {
      ASSERT_EQ(NumberAfter("wrong", std::string(line)), 0) << line;
      longest_ms = std::max(longest_ms, NumberAfter("longest", std::string(line)));
    }
    rounds += NumberAfter("rounds", run.ran.out);
    windows += std::ranges::min(run.summary.processes, {}, &ProcessSummary::windows).windows;
    std::cout << Format("{} rounds, {} windows, the longest round {} ms\n", rounds, windows,
                        longest_ms)
              << std::flush;
  }
  EXPECT_GE(rounds, kRounds);
  EXPECT_GE(windows, kRounds);
}

class Hazard : public testing::TestWithParam<const char*> {};

TEST_P(Hazard, NeverStalls) { ExpectNoStall(Format("hazards {} 10", GetParam())); }

INSTANTIATE_TEST_SUITE_P(Stress, Hazard,
                         testing::Values("host_wait", "managed_host_wait", "two_contexts",
                                         "capture", "endings"),
                         [](const auto& hazard) { return hazard.param; });

TEST(Stress, NcclBetweenTwoRanksNeverStalls) {
  if (Scratch().Shell("python3 -c 'import torch'").exit_code != 0) GTEST_SKIP() << "no PyTorch";
  ExpectNoStall(
      Format("python3 {} all_reduce 35", Quoted(SourceFolder() / "tests/workloads/whole_runs.py")));
}

TEST(Stress, TwoHundredProcessesEndAmidWindows) {
  constexpr std::size_t kAtATime = 50;
  for (std::size_t ended = 0; ended < 200; ended += kAtATime) {
    const Profiled run =
        Profile(Forced("bash -c " + Quoted(Format("seq 10 {} | xargs -P8 -I@ hazards endings 0.0@",
                                                  9 + kAtATime))));
    ASSERT_EQ(run.ran.exit_code, 0) << run.ran;
    ASSERT_EQ(run.summary.processes.size(), kAtATime);
    for (const std::string_view line : Split(run.ran.out, "\n"))
      ASSERT_EQ(NumberAfter("wrong", std::string(line)), 0);
    for (const ProcessSummary& process : run.summary.processes) ASSERT_TRUE(process.complete);
    std::cout << ended + kAtATime << " processes\n" << std::flush;
  }
}

TEST(Stress, FourThreadsAndTheirCapturesCountRight) {
  for (const char* scene : {"threads", "managed_threads"}) {
    const Profiled run = Profile(Forced(Format("scenes {} 5", scene)));
    EXPECT_EQ(run.ran.out, "wrong 0\n") << run.ran;
    EXPECT_EQ(run.ran.exit_code, 0);
    EXPECT_GT(run.process().windows, 10) << run.notes();
  }
}

}  // namespace
}  // namespace sadvise
