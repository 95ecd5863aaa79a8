// Real CUDA programs must run under the profiler as they do without it.
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <iostream>

#include "tests/support/profiled.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class OwnProfiler : public testing::TestWithParam<const char*> {};

TEST_P(OwnProfiler, GetsAllOfItsKernels) {
  const Profiled run = Profile(Format("own_profiler {}", GetParam()));
  EXPECT_EQ(run.ran.out, "seen 100\n") << run.ran;
  EXPECT_THAT(run.notes(), HasSubstr("stepped aside"));
}

INSTANTIATE_TEST_SUITE_P(Harm, OwnProfiler,
                         testing::Values("registered", "early", "late", "between"));

// With those that $SADVISE_TEST_CUPTIS lists, separated by colons, or else the toolkit's.
TEST(Harm, ACuptiThatIsLoadedLaterWorksWhereverWeAre) {
  const char* libraries = std::getenv("SADVISE_TEST_CUPTIS");
  for (const std::string_view library :
       Split(libraries != nullptr ? libraries : "libcupti.so.13", ":")) {
    for (const char* when : {"10", "60000", "60000 heap"}) {  // attached, detached, switched off
      const Profiled run = Profile(Format("late_cupti {} {}", library, when));
      EXPECT_EQ(run.ran.out, "seen 100\n") << library << " " << when << run.ran;
      EXPECT_EQ(run.ran.exit_code, 0);
    }
  }
}

class Framework : public testing::TestWithParam<const char*> {};

TEST_P(Framework, GivesTheSameResult) {
  const std::string command =
      Format("python3 {} {}", Quoted(SourceFolder() / "tests/workloads/frameworks.py"), GetParam());
  auto without_us = std::async([&] { return Scratch().Shell(command); });
  const Profiled run = Profile(command);
  const Ran plain = without_us.get();
  if (plain.err.find("ModuleNotFoundError") != std::string::npos) GTEST_SKIP() << plain.err;
  ASSERT_EQ(plain.exit_code, 0) << plain;
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_EQ(run.ran.out, plain.out);
  std::cout << GetParam() << ": " << run.ran.out << "coverage " << run.report.at("coverage") << " "
            << run.notes() << "\n";
  if (std::string_view(GetParam()).starts_with("profiler")) {
    EXPECT_EQ(run.ran.out, "seen 100\n");
    EXPECT_THAT(run.notes(), HasSubstr("stepped aside"));
  }
  if (std::string_view(GetParam()) != "profiler_first") {
    EXPECT_GT(run.report.at("totals").at("kernels").at("count"), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Harm, Framework,
                         testing::Values("profiler_first", "profiler_later", "profiler_after_cupy",
                                         "compiled", "workers", "nccl", "cupy", "jax"));

TEST(Harm, TracingStopsEvenIfTheDeviceIsNeverIdle) {
  const Profiled run = Profile("scenes persistent 10");
  EXPECT_EQ(run.ran.out, "done\n") << run.ran;
  EXPECT_THAT(run.notes(), HasSubstr("never idle"));
  EXPECT_LT(run.report.at("coverage"), 0.85);
}

TEST(Harm, AnAbruptEndLosesOnlyTheLastSeconds) {
  for (const auto& [scene, exit_code] :
       {std::pair{"kill", 128 + SIGKILL}, {"crash", 128 + SIGSEGV}, {"_exit", 7}}) {
    const Profiled run = Profile(Format("scenes {} 4", scene));
    EXPECT_EQ(run.ran.exit_code, exit_code);
    EXPECT_GT(run.process().observed.kernels.count, NumberAfter("kernels", run.ran.out) / 2);
    EXPECT_THAT(run.notes(), HasSubstr("ended abruptly"));
  }
}

TEST(Harm, ForkExecAndResetGoAsEver) {
  EXPECT_THAT(Profile("scenes fork 1.5").ran.out, HasSubstr("failed 0\n"));
  EXPECT_EQ(Profile("scenes exec 1").summary.processes.size(), 2);
  EXPECT_EQ(Profile("scenes reset 0.2").ran.exit_code, 0);
  EXPECT_EQ(Profile("scenes init_only").ran.exit_code, 0);
}

TEST(Harm, AMissingOrWrongCuptiIsOnlyANote) {
  for (const char* library : {"/nowhere/libcupti.so", "libm.so.6"}) {
    const Profiled run = Profile(Format("env SADVISE_CUPTI={} array_add 1024 100", library));
    EXPECT_EQ(run.ran.out, "mode gpu\nresult 153600\n");
    EXPECT_THAT(run.notes(), HasSubstr("CUPTI was not found"));
  }
}

TEST(Harm, AStageThatIsGoneOrFullChangesNothing) {
  EXPECT_EQ(Profile("env SADVISE_STAGE=/nowhere array_add 1024 100").ran.exit_code, 0);
  EXPECT_EQ(Profile("bash -c 'ulimit -f 0; exec scenes trickle 1.5 >/dev/null'").ran.exit_code, 0);
}

TEST(Harm, ALibraryThatAContainerLacksChangesNothing) {
  const Profiled run =
      Profile("env {CUDA,NVTX}_INJECTION64_PATH=/nowhere/libsadvise_inject.so known_counts");
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_THAT(run.report.at("doubt"), HasSubstr("not observed"));
}

TEST(Harm, WorksForAUserWhoIsNotRoot) {
  const Ran ran = Scratch().Shell(
      Format("cp -r {0}/{{bin,lib,tests/bin/known_counts}} . && "
             "{1} bin/sadvise run --format json -- ./known_counts",
             Quoted(BuildFolder()),
             getuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : ""));
  ASSERT_EQ(ran.exit_code, 0) << ran;
  EXPECT_EQ(Json::parse(ran.err).at("totals").at("kernels").at("count"), 70);
}

TEST(Harm, NsightSystemsKeepsTheJobWhicheverOfUsIsOutside) {
  const Scratch scratch;
  if (scratch.Shell("command -v nsys").exit_code != 0) GTEST_SKIP() << "nsys is not on the PATH";
  const std::string nsys = "nsys profile -t cuda -s none --resolve-symbols=false -o trace";
  const auto trace_bytes = [&](const std::string& command) {
    const Ran ran = scratch.Shell(command + " loops launch 1500; du -cb trace.*; rm trace.*");
    EXPECT_THAT(ran.out, HasSubstr("total")) << ran;
    return std::stod(std::string(Split(ran.out, "\n").back()));
  };
  // The launches make up 20 MB of a trace.
  const double least = trace_bytes(nsys) - 2e6;
  EXPECT_GT(trace_bytes("sadvise run -- " + nsys), least);
  EXPECT_GT(trace_bytes(nsys + " sadvise run --"), least);
}

}  // namespace
}  // namespace sadvise
