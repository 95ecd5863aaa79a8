// Traffic of real MPI and NCCL programs, whose ranks share one GPU.
#include <gmock/gmock.h>

#include "tests/support/profiled.h"

namespace sadvise {
namespace {

std::string OnRanks(int ranks, const std::string& program) {
  return Format(
      "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader "
      "--mca pml ob1,monitoring -x NCCL_SOCKET_IFNAME=lo -x NCCL_IB_DISABLE=1 -n {} {}",
      ranks, program);
}

bool CanRun(const std::string& program) {
  return Scratch().Shell("command -v mpirun && command -v " + program).exit_code == 0;
}

TEST(RealTraffic, HalosThatGoThroughTheHostAreFoundToTheByte) {
  if (!CanRun("staged_halos")) GTEST_SKIP() << "no MPI";
  const std::string command = OnRanks(2, "staged_halos 2000");
  const Profiled run = Profile(command, "--traffic mpi --trace full");
  ASSERT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_EQ(run.ran.out, Scratch().Shell(command).out);
  const Json& seen = run.report.at("communication");
  EXPECT_EQ(seen.at("bytes"), 2 * 2000 * 262144.0) << run.ran;
  EXPECT_EQ(seen.at("staged"), (Json{{"messages", 2000}, {"bytes", 2000 * 262144.0}}));
  EXPECT_THAT(run.report.at("findings").dump(), testing::HasSubstr("staged_transfers")) << run.ran;
}

TEST(RealTraffic, SampledTracingFindsThemToo) {
  if (!CanRun("staged_halos")) GTEST_SKIP() << "no MPI";
  const Profiled run = Profile(OnRanks(2, "staged_halos 6000"), "--traffic mpi");
  EXPECT_GT(run.report.at("communication").at("staged").at("messages"), 3000) << run.ran;
  EXPECT_THAT(run.report.at("findings").dump(), testing::HasSubstr("staged_transfers"));
}

TEST(RealTraffic, TheNcclPluginCountsARankThatSendsToItself) {
  if (!CanRun("nccl_pair")) GTEST_SKIP() << "no MPI or no NCCL";
  const Profiled run = Profile(OnRanks(1, "nccl_pair 20"), "--traffic nccl");
  ASSERT_EQ(run.ran.out, "result 1\n") << run.ran;
  EXPECT_EQ(MatrixOf(run.summary.traffic.value_or(Traffic{})).flows,
            (std::vector<Flow>{{0, 0, 20 << 20, 20}}));
}

TEST(RealTraffic, TheNcclPluginCountsTwoRanksAndTheirWaitIsMeasured) {
  if (!CanRun("nccl_pair")) GTEST_SKIP() << "no MPI or no NCCL";
  const Profiled run = Profile(OnRanks(2, "nccl_pair 20"), "--traffic nccl --trace full");
  ASSERT_EQ(run.ran.out, "result 3\n") << run.ran;
  EXPECT_EQ(MatrixOf(run.summary.traffic.value_or(Traffic{})).flows,
            (std::vector<Flow>{{0, 1, 100 << 20, 60}, {1, 0, 100 << 20, 60}}));
  EXPECT_EQ(run.report.at("communication").at("waiting").at("basis"), "measured");
}

}  // namespace
}  // namespace sadvise
