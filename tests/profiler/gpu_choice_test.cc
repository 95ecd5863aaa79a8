// Which GPUs the sampler takes for a step's. NVML is simulated; the variables are as Slurm sets
// them.
#include "profiler/nvml/gpu_choice.h"

#include <gmock/gmock.h>

#include "common/profile/summary_io.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

// `node` is as tests/stand_ins/stand_in_node.cc describes it.
NodeUsage SampleNode(const std::string& node, const std::string& list,
                     const std::string& variables) {
  const Scratch scratch;
  const Ran ran = scratch.Shell(
      Format("unset SLURM_JOB_GPUS SLURM_STEP_GPUS; sleep 100 & echo $! >pid; "
             "{} STAND_IN_NODE='{}' LD_LIBRARY_PATH={} sadvise-node . $$ '{}'; kill $!",
             variables, node, Quoted(BuildFolder() / "tests/lib/described-gpus"), list));
  return ParseNodeUsage(TextOf(scratch.path() / "usage.json"), ran.err).value();
}

std::string Sampled(const std::string& node, const std::string& list,
                    const std::string& variables = "") {
  std::string uuids;
  for (const GpuReading& gpu : SampleNode(node, list, variables).gpus)
    uuids += (uuids.empty() ? "" : " ") + gpu.uuid;
  return uuids;
}

TEST(SampledGpus, WithoutCgroupsAnIndexIsTheNodes) {
  EXPECT_EQ(Sampled("0 1 2 3", "2,3", "SLURM_JOB_GPUS=2,3"), "GPU-2-card GPU-3-card");
  EXPECT_EQ(Sampled("0 1 2 3", "0", "SLURM_JOB_GPUS=0 SLURM_STEP_GPUS=3"), "GPU-0-card");
  EXPECT_EQ(Sampled("2 3 0 1", "1", "SLURM_STEP_GPUS=1"), "GPU-3-card");
}

TEST(SampledGpus, UnderCgroupV1TheSamplerHasTheSteps) {
  EXPECT_EQ(Sampled("3", "0", "SLURM_JOB_GPUS=1,3 SLURM_STEP_GPUS=3"), "GPU-3-card");
  EXPECT_EQ(Sampled("0x 1x 2x 3", "0", "SLURM_STEP_GPUS=3"), "GPU-3-card");
}

TEST(SampledGpus, UnderCgroupV2TheSamplerHasTheJobs) {
  EXPECT_EQ(Sampled("1 3", "0", "SLURM_JOB_GPUS=1,3 SLURM_STEP_GPUS=3"), "GPU-3-card");
  EXPECT_EQ(Sampled("0x 1 2 3", "0,1", "SLURM_STEP_GPUS=2,3"), "GPU-2-card GPU-3-card");
  EXPECT_EQ(Sampled("1 3", "0,1", "SLURM_JOB_GPUS=1,3"), "GPU-1-card GPU-3-card");
}

TEST(SampledGpus, SlurmsNumbersFollowTheBusWhereTheDeviceFilesDoNot) {
  const nvml::NodeGpus node{{{"A100", "00000000:0F:00.0", 3}, {"A100", "00000000:4E:00.0", 1}},
                            {"0000:07:00.0", "0000:0f:00.0", "0000:47:00.0", "0000:4e:00.0"}};
  const nvml::GpuChoice choice = nvml::ChooseGpus({0}, {3}, node);
  EXPECT_THAT(choice.likely, testing::ElementsAre(1));
  EXPECT_THAT(choice.possible, testing::ElementsAre(0));
}

TEST(SampledGpus, AProcessOfTheStepOverrulesAGuess) {
  EXPECT_EQ(Sampled("1p 3", "0", "SLURM_STEP_GPUS=3"), "GPU-1-card");
  EXPECT_EQ(Sampled("0t 1p", "0"), "GPU-1-card");  // CUDA puts the faster first
  EXPECT_EQ(Sampled("1 2 3p", "0,1", "SLURM_STEP_GPUS=1,2"), "GPU-3-card GPU-1-card");
}

TEST(SampledGpus, ListsAreReadAsCudaReadsThem) {
  EXPECT_EQ(Sampled("0 1 2", "GPU-2-card,GPU-0"), "GPU-2-card GPU-0-card");
  EXPECT_EQ(Sampled("0 1 2", "2,-1,0"), "GPU-2-card");
  EXPECT_EQ(Sampled("0x 1 2", "all"), "GPU-1-card GPU-2-card");
  for (const char* none : {"", "-1", "7,0", "NoDevFiles", "GPU-", "GPU-9"})
    EXPECT_EQ(Sampled("0 1 2", none), "") << none;
}

TEST(SampledGpus, AMigInstanceHasEveryReadingButUtilisation) {
  for (const char* id : {"MIG-1-b", "GPU-1-b", "2"}) {  // the second is as CUDA tells it
    const NodeUsage usage = SampleNode("0 1m", id, "");
    ASSERT_EQ(usage.gpus.size(), 1) << id;
    EXPECT_EQ(usage.gpus[0].uuid, "MIG-1-b");
    EXPECT_EQ(usage.gpus[0].peak_memory_bytes, 1000);
    EXPECT_EQ(usage.gpus[0].link_limit.width, 16);
    EXPECT_FALSE(usage.gpus[0].busy_share);
  }
}

}  // namespace
}  // namespace sadvise
