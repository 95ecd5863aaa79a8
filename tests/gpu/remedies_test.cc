// The remedies and MPS on the real driver. They need idle cores, and the GPU to themselves.
#include <gmock/gmock.h>

#include <iostream>

#include "tests/support/profiled.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

Profiled ExpectSameAsBare(const std::string& command) {
  const Ran bare = Scratch().Shell(command);
  Profiled applied = Profile(command, "--apply copies,allocations");
  EXPECT_EQ(bare.exit_code, 0) << bare;
  EXPECT_EQ(applied.ran.exit_code, 0) << applied.ran;
  EXPECT_EQ(applied.ran.out, bare.out);
  std::cout << applied.ran.out << applied.notes() << "\n";
  return applied;
}

class Scene : public testing::TestWithParam<const char*> {};

TEST_P(Scene, GoesAsOnTheBareDriver) {
  EXPECT_GT(NumberAfter("reused ", ExpectSameAsBare(Format("memory_calls {}", GetParam())).notes()),
            0);
}

INSTANTIATE_TEST_SUITE_P(Remedies, Scene,
                         testing::Values("threads", "errors", "free_memory", "ordering", "captures",
                                         "contexts", "processes"),
                         [](const auto& scene) { return scene.param; });

TEST(Remedies, SeededSequencesOfCallsGiveTheSameBits) {
  const std::string notes = ExpectSameAsBare("memory_calls random $(seq 8)").notes();
  EXPECT_GT(NumberAfter("sped up ", notes), 100);
  EXPECT_GT(NumberAfter("reused ", notes), 50);
}

TEST(Remedies, ComputeSanitizerFindsNoFault) {
  const Scratch scratch;
  if (scratch.Shell("command -v compute-sanitizer").exit_code != 0) GTEST_SKIP() << "no sanitizer";
  const Ran ran = scratch.Shell(
      Format("LOAD_REMEDIES={} SADVISE_APPLY=copies,allocations SADVISE_STAGE=$PWD "
             "compute-sanitizer --error-exitcode 1 --log-file log memory_calls random 1 2",
             Quoted(BuildFolder() / "lib/libsadvise_remedies.so")));
  EXPECT_EQ(ran.exit_code, 0) << ran << TextOf(scratch.path() / "log");
  EXPECT_EQ(ran.out, scratch.Shell("memory_calls random 1 2").out);
  EXPECT_THAT(TextOf(scratch.path() / "remedies"),
              testing::MatchesRegex("[1-9][0-9]+ [0-9]+ [1-9][0-9]*\n"));
}

TEST(Remedies, AProgramWithOneCoreKeepsTheDriversCopies) {
  const Profiled run = Profile("taskset -c 0 memory_loops uploads 20", "--apply copies");
  EXPECT_THAT(run.notes(), HasSubstr("sped up no copy"));
}

TEST(Remedies, AReportNamesTheOneThatWouldPay) {
  for (const auto& [command, name] : {std::pair{"memory_loops uploads 300", "copies"},
                                      {"memory_loops scratch 6000", "allocations"}}) {
    const Json speedups = Profile(command).report.at("speedups");
    std::cout << speedups << "\n";
    ASSERT_EQ(speedups.size(), 1);
    EXPECT_EQ(speedups.at(0).at("name"), name);
  }
}

// Prints the daemon's servers, what a client computes, and the pids of the daemon and its server.
constexpr const char* kMpsJob = R"(
memory_loops resident 200000 >long & memory_loops resident 100 | grep result
server=$(echo get_server_list | nvidia-cuda-mps-control)
daemon=$(cut -d' ' -f4 /proc/$server/stat)
kill -TERM $server $daemon; kill -USR1 $server $daemon
wait $! && grep result long && echo server $server daemon $daemon)";

TEST(Mps, ServesTheJobOutlastsItsSignalsAndEndsWithIt) {
  const Scratch scratch;
  scratch.Write("job", kMpsJob);
  // MPS would number the second list differently.
  for (const char* gpus : {"0", "0,99"}) {
    const Ran ran =
        scratch.Shell(Format("CUDA_VISIBLE_DEVICES={} sadvise run --apply mps -- bash job", gpus));
    ASSERT_EQ(ran.exit_code, 0) << ran;
    EXPECT_THAT(ran.err, Not(HasSubstr("left out")));
    for (const char* process : {"server ", "daemon "})
      EXPECT_FALSE(std::filesystem::exists(Format("/proc/{:.0f}", NumberAfter(process, ran.out))));
  }
}

}  // namespace
}  // namespace sadvise
