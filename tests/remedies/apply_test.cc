// `sadvise run --apply`, with a stand-in for NVIDIA's MPS daemon.
#include <gmock/gmock.h>

#include "common/base/text.h"
#include "plugin/mps/client_gpus.h"
#include "tests/support/shell.h"
#include "tests/support/stand_in_mps.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class Apply : public testing::Test {
 protected:
  Apply() { scratch_.Write("nvidia-cuda-mps-control", kStandInMpsControl); }

  Ran Run(const std::string& variables, const char* list, const std::string& script) const {
    return scratch_.Shell(
        Format("PATH=$PWD:$PATH MPS_LOG=$PWD/pids {} sadvise run --apply {} -- sh -c {}", variables,
               list, Quoted(script)));
  }
  bool DaemonLives() const {
    const std::string stat =
        TextOf(Format("/proc/{}/stat", Trim(TextOf(scratch_.path() / "pids"))));
    return !stat.empty() && !Contains(stat, ") Z ");
  }

  Scratch scratch_;
};

TEST_F(Apply, LoadsTheRemediesInPlaceOfTheTracerButNotOfAnotherTool) {
  const char* script = "echo $SADVISE_APPLY ${CUDA_INJECTION64_PATH##*/}";
  EXPECT_EQ(Run("", "'Allocations, copies'", script).out,
            "copies,allocations libsadvise_remedies.so\n");
  const Ran other = Run("CUDA_INJECTION64_PATH=/opt/tool.so", "copies", script);
  EXPECT_EQ(other.out, "copies tool.so\n");
  EXPECT_THAT(other.err, HasSubstr("CUDA_INJECTION64_PATH"));
  const Ran refused = Run("", "copies,more_cores", script);
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.err, HasSubstr("'more_cores'"));
}

TEST_F(Apply, MpsIsPrivateAndEndsWithTheCommandEvenIfItWillNotQuit) {
  for (const char* variables : {"", "MPS_STUCK=1"}) {
    const Ran ran =
        Run(variables, "mps", "cd $CUDA_MPS_PIPE_DIRECTORY; stat -c %a .; ls control; exit 3");
    EXPECT_EQ(ran.out, "700\ncontrol\n") << ran;
    EXPECT_EQ(ran.exit_code, 3);
    EXPECT_TRUE(Eventually([&] { return !DaemonLives(); }));
    EXPECT_TRUE(std::filesystem::remove(scratch_.path() / "pids"));
  }
}

TEST_F(Apply, MpsEndsWhenSadviseIsKilled) {
  EXPECT_NE(Run("TMPDIR=$PWD", "mps", "kill -KILL $PPID").exit_code, 0);
  EXPECT_TRUE(Eventually([&] { return !DaemonLives(); }));
}

TEST_F(Apply, TheCommandRunsWithoutMpsIfThatDoesNotStartOrIsTheOwnersOwn) {
  const char* script = "echo $CUDA_MPS_PIPE_DIRECTORY.";
  EXPECT_EQ(Run("CUDA_MPS_PIPE_DIRECTORY=/mine", "mps", script).out, "/mine.\n");
  scratch_.Write("nvidia-cuda-mps-control", "#!/bin/sh\nexit 1\n");
  const Ran ran = Run("", "mps", script);
  EXPECT_EQ(ran.out, ".\n");
  EXPECT_THAT(ran.err, HasSubstr("nvidia-cuda-mps-control"));
}

TEST(MpsClients, KeepTheirListOfGpusOnlyIfMpsNumbersItAlike) {
  for (const char* list : {"", "0", "0,1,2", "GPU-12ab,MIG-3"})
    EXPECT_TRUE(mps::MeansTheSameUnderMps(list)) << list;
  for (const char* list : {"2", "0,2", "1,0"})
    EXPECT_FALSE(mps::MeansTheSameUnderMps(list)) << list;
}

}  // namespace
}  // namespace sadvise
