// Real programs under the real sampler.
#include <gmock/gmock.h>

#include "common/profile/summary_io.h"
#include "tests/support/profiled.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSpinSource =
    "#include <time.h>\nint main(void) {\n  volatile double x = 0;\n"
    "  for (time_t end = time(0) + 3; time(0) < end;) for (int i = 0; i < 999999; ++i) x += "
    "i;\n}\n";

class HostSampler : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(BuildFolder() / "lib/py-spy"))
      GTEST_SKIP() << "this build has no py-spy";
  }

  // Line 4 of the program repeats for some seconds. On a slow machine the sampler's budget pays for
  // fewer samples, so the program then runs again, for longer.
  Profiled Python(const std::string& set_up, const std::string& line,
                  std::uint64_t least_samples = 20) {
    for (double seconds = 3.5;; seconds *= 3.5) {
      const Path program =
          scratch_.Write("job.py", Format("import os, subprocess, time; {}\nend = time.time() + "
                                          "{}\nwhile time.time() < end:\n    {}\n",
                                          set_up, seconds, line));
      Profiled run = Profile("/usr/bin/python3 " + Quoted(program));
      if (seconds > 40 || Contains(run.notes(), "kernel.") ||
          run.summary.host_profile.value_or(HostProfile{}).samples >= least_samples)
        return run;
    }
  }

  // Nothing where the kernel forbids it, which the report must then say.
  static std::optional<Json> LargestCause(const Profiled& run) {
    EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
    if (run.notes().find("kernel.") != std::string::npos) return std::nullopt;
    return run.report.at("host").at("causes").at(0);
  }

  Scratch scratch_;
};

TEST_F(HostSampler, BlamesTheOwnersLineAndKeepsNoneOfItsText) {
  const Profiled run = Python("import numpy; secret_matrix = numpy.ones((700, 700))",
                              "product = secret_matrix @ secret_matrix");
  const auto cause = LargestCause(run);
  if (!cause) GTEST_SKIP() << "this kernel forbids sampling";
  EXPECT_EQ(cause->at("place"), "job.py:4");
  EXPECT_GT(run.report.at("host").at("samples"), 10);
  EXPECT_LT(run.report.at("options").at("gpu").at("seconds"), run.report.at("wall_seconds"));
  EXPECT_THAT(ToJson(run.summary) + run.report.dump() + run.ran.err,
              Not(HasSubstr("secret_matrix")));
}

TEST_F(HostSampler, TellsSerialPythonThatAGpuWouldNotHelp) {
  const Profiled run =
      Python("import fractions", "sum(fractions.Fraction(1, n) for n in range(1, 300))");
  const auto cause = LargestCause(run);
  if (!cause) GTEST_SKIP() << "this kernel forbids sampling";
  EXPECT_EQ(cause->at("place"), "job.py:4") << "and not a line of fractions.py";
  EXPECT_EQ(run.report.at("verdict"), "cpu");
}

TEST_F(HostSampler, NamesTheLineOfANativeProgram) {
  scratch_.Write("spin.c", kSpinSource);
  ASSERT_EQ(scratch_.Shell("cc -g spin.c -o spin").exit_code, 0);
  const auto cause = LargestCause(Profile(Quoted(scratch_.path() / "spin")));
  if (!cause) GTEST_SKIP() << "this kernel forbids sampling";
  EXPECT_EQ(cause->at("place"), "spin.c:4 in main()");
}

// Each thread works a tenth of the time, and together they keep nearly two cores busy.
TEST_F(HostSampler, AProcessWhosePoolIsBusyDoesNotPassForAsleep) {
  scratch_.Write("pool.c", R"(#include <pthread.h>
#include <time.h>
#include <unistd.h>
long Ns(void) { struct timespec t; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); return t.tv_nsec; }
void* Work(void* none) {
  for (;; usleep(9000)) for (long end = Ns() + 1000000; Ns() < end;) for (volatile int i = 9999; --i;);
}
int main(void) { pthread_t t; for (int i = 0; i < 18; ++i) pthread_create(&t, 0, Work, 0); sleep(3); }
)");
  ASSERT_EQ(scratch_.Shell("cc -pthread pool.c -o pool").exit_code, 0);
  const HostProfile host = Profile(Quoted(scratch_.path() / "pool")).summary.host_profile.value();
  ASSERT_GT(host.samples, 0);
  for (const StackGroup& stack : host.stacks) {
    if (stack.state != ThreadState::kAsleep) continue;
    EXPECT_LT(stack.time.own_cpu_ns, stack.time.ns * 8 / 5);
  }
}

// The first window is on `sleep`. Python ends before one of the usual length would.
TEST_F(HostSampler, AProgramDoesNotPassForTheOneBeforeIt) {
  const Path program = scratch_.Write("late.py", "import time\ntime.sleep(3.5)\n");
  const Path job = scratch_.Write("job.sh", "sleep 0.8\n/usr/bin/python3 " + Quoted(program));
  const auto cause = LargestCause(Profile("sh " + Quoted(job)));
  if (!cause) GTEST_SKIP() << "this kernel forbids sampling";
  EXPECT_EQ(cause->at("place"), "late.py:2");
}

TEST_F(HostSampler, TakesNoLineFromAProgramThatWasRebuiltMeanwhile) {
  scratch_.Write("spin.c", kSpinSource);
  scratch_.Write("edited.c", std::string("\n\n") + kSpinSource);
  ASSERT_EQ(scratch_.Shell("cc -g spin.c -o spin && cc -g edited.c -o edited").exit_code, 0);
  const Path job = scratch_.Write("job.sh", "cd \"${0%/*}\" && ./spin && mv edited spin\n");
  const auto cause = LargestCause(Profile("sh " + Quoted(job)));
  if (!cause) GTEST_SKIP() << "this kernel forbids sampling";
  EXPECT_EQ(cause->at("place"), "main() in spin");
}

// The program's file has a path that only the container knows.
TEST_F(HostSampler, NamesThePlacesOfProgramsInApptainer) {
  const auto apptainer = ApptainerCommand(scratch_);
  if (!apptainer) GTEST_SKIP() << "Apptainer does not run here";
  scratch_.Write("box/spin.c", kSpinSource);
  scratch_.Write("box/spin.py",
                 "import time\nend = time.time() + 4\nwhile time.time() < end:\n"
                 "    sum(range(999999))\n");
  ASSERT_EQ(scratch_.Shell("cd box && cc -g spin.c -o spin").exit_code, 0);
  const auto native = LargestCause(Profile(*apptainer + "/spin"));
  const auto python = LargestCause(Profile(*apptainer + "/usr/bin/python3 /spin.py"));
  if (!native || !python) GTEST_SKIP() << "this kernel forbids sampling";
  EXPECT_EQ(native->at("place"), "main() in spin");
  EXPECT_EQ(python->at("place"), "spin.py:4");
}

TEST_F(HostSampler, KeepsItsSamplesOfAJobThatIsKilled) {
  const Profiled run = Python("import signal; signal.alarm(5)", "time.sleep(9)", 1);
  EXPECT_EQ(run.summary.exit_code, 128 + 14);
  if (run.notes().find("kernel.") != std::string::npos)
    GTEST_SKIP() << "this kernel forbids sampling";
  const Json& cause = run.report.at("host").at("causes").at(0);
  EXPECT_EQ(cause.at("activity"), "waiting");
  EXPECT_EQ(cause.at("place"), "job.py:4");
}

}  // namespace
}  // namespace sadvise
