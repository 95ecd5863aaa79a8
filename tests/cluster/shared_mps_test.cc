// Jobs on shards of one GPU, with a stand-in for NVIDIA's MPS daemon.
#include "common/base/child.h"
#include "tests/cluster/site.h"
#include "tests/support/stand_in_mps.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// It tells of its daemon, waits to be let go, and fails under MPS if it is told to.
constexpr const char* kTask = R"(#!/bin/sh
echo "$(readlink -f "${CUDA_MPS_PIPE_DIRECTORY:-/none}") $CUDA_MPS_PINNED_DEVICE_MEM_LIMIT" >mps.$SLURM_JOB_ID
until [ -e end.$SLURM_JOB_ID -o -e end ]; do sleep 0.05; done
[ -n "$CUDA_MPS_PIPE_DIRECTORY" -a -e fault ] || seq 900)";

class SharedMps : public SiteTest {
 protected:
  static void SetUpTestSuite() { Start("shards"); }

  void SetUp() override {
    SiteTest::SetUp();
    SetRules("shared:\n  - {from: gpu, to: shards, shards: 8, memory_gb: 64}\n");
    scratch_.Write("nvidia-cuda-mps-control", kStandInMpsControl);
    scratch_.Write("task", kTask);
    setenv("PATH", Format("{}:{}", scratch_.path().string(), path_).c_str(), 1);
    setenv("MPS_LOG", (scratch_.path() / "pids").c_str(), 1);
    scratch_.Write("end", "");
    RunSlowly("--gres=gpu:1 --offload=advise", "srun ./task");
    std::filesystem::remove(scratch_.path() / "end");
  }
  void TearDown() override { setenv("PATH", path_.c_str(), 1); }

  Job StartTask(const std::string& options = "") const {
    Job job = Submit("--gres=gpu:1 --offload=shared " + options, "srun ./task");
    EXPECT_EQ(job.choice, "shared") << job.reason;
    EXPECT_TRUE(Eventually([&] { return !MpsOf(job).empty(); }));
    return job;
  }
  std::string MpsOf(const Job& job) const { return TextOf(scratch_.path() / ("mps." + job.id)); }
  std::size_t LivingDaemons() const {
    const std::string pids = TextOf(scratch_.path() / "pids");
    return std::ranges::count_if(Split(pids, "\n"), [](std::string_view pid) {
      return std::filesystem::exists(Format("/proc/{}", pid));
    });
  }

  const std::string path_ = Variable("PATH");
};

TEST_F(SharedMps, TheFirstJobHostsTheDaemonUntilItsLastGuestHasLeft) {
  const Job host = StartTask();
  const Job guest = StartTask();
  EXPECT_THAT(MpsOf(host), testing::EndsWith("/mps 0=8192M\n"));
  EXPECT_EQ(MpsOf(guest), MpsOf(host));
  EXPECT_EQ(MpsOf(StartTask("--no-requeue")), "/none \n");
  EXPECT_EQ(MpsOf(StartTask("--offload-skip=mps")), "/none \n");

  scratch_.Write("end." + host.id, "");
  ASSERT_TRUE(Eventually([] { return ListFolder(SiteFile("stage"), "sadvise-mps.").empty(); }));
  const Job late = StartTask();
  EXPECT_NE(MpsOf(late), MpsOf(host));
  EXPECT_EQ(LivingDaemons(), 2);
  EXPECT_EQ(InCluster("squeue -ho %T -j " + host.id).out, "RUNNING\n");
  scratch_.Write("end", "");
  for (const Job& job : {host, guest, late}) {
    const Job ended = Await(job);
    EXPECT_EQ(ended.Field("JobState") + " " + ended.Field("Restarts"), "COMPLETED 0")
        << ended.output;
  }
  EXPECT_TRUE(Eventually([&] { return LivingDaemons() == 0; }));
  ExpectNoStagingFolder();
}

TEST_F(SharedMps, TheTasksOfAnArrayThatStartAtOnceGetOneDaemon) {
  const Job array = Submit("--gres=gpu:1 --offload=shared --array=1-6", "srun ./task");
  std::vector<std::string> told;
  ASSERT_TRUE(Eventually([&] {
    told.clear();
    for (const Path& file : ListFolder(scratch_.path(), "mps.")) {
      if (Contains(TextOf(file), "/mps ")) told.push_back(TextOf(file));
    }
    return told.size() == 6;
  })) << array.reason
      << told.size();
  EXPECT_THAT(told, testing::Each(told.front()));
  EXPECT_EQ(LivingDaemons(), 1);
  scratch_.Write("end", "");
  Await(array);
  ExpectNoStagingFolder();
}

TEST_F(SharedMps, AGuestThatLosesItsWorkStartsAgainWithoutMpsAndAWaitingHostCanBeCancelled) {
  const Job host = StartTask();
  const Job guest = StartTask();
  scratch_.Write("end." + host.id, "");
  ASSERT_TRUE(Eventually([] { return ListFolder(SiteFile("stage"), "sadvise-mps.").empty(); }));
  InCluster("scancel " + host.id);
  EXPECT_EQ(Await(host).Field("JobState"), "CANCELLED");
  scratch_.Write("fault", "");
  scratch_.Write("end", "");
  const Job ended = Await(guest);
  EXPECT_EQ(ended.Field("JobState") + " " + ended.Field("Restarts"), "COMPLETED 1");
  EXPECT_THAT(ended.output, StartsWith("sadvise: this run was under MPS"));
  EXPECT_THAT(ended.output, HasSubstr("\n900\n"));
  EXPECT_EQ(MpsOf(guest), "/none \n");
  EXPECT_EQ(InCluster("sinfo -ht drain -o %N").out, "");
}

}  // namespace
}  // namespace sadvise
