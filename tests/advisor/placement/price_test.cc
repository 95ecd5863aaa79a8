// What a job is billed, and where it is admitted. The texts are as each release of Slurm prints
// them.
#include <gmock/gmock.h>

#include "advisor/job_end/allocation.h"
#include "advisor/placement/move.h"
#include "tests/advisor/site.h"
#include "tests/support/errors.h"

namespace sadvise {
namespace {

constexpr const char* kSiteWeights =
    "TRESBillingWeights=CPU=1.0,Mem=0.25G,GRES/gpu=10,GRES/shard=2";

// One node with 8 cores, 64 GiB and four GPUs of 8 shards each; a larger one of another model.
Scene PricedScene(const std::string& gpu_settings, const std::string& cpu_settings = "",
                  const std::string& config = "") {
  Scene scene;
  scene.cluster = slurm::ParseCluster(
      "DefMemPerCPU = 1024\n" + config,
      Format("PartitionName=gpu Default=YES {}\nPartitionName=cpu {}\n", gpu_settings,
             cpu_settings),
      "NodeName=g1 CPUTot=8 RealMemory=65536 Gres=gpu:A100:4(S:0,1),shard:32,mps:400 State=IDLE "
      "Partitions=gpu\n"
      "NodeName=g2 CPUTot=8 RealMemory=65536 Gres=gpu:h100:8 State=IDLE Partitions=gpu\n"
      "NodeName=c1 CPUTot=32 RealMemory=65536 State=IDLE Partitions=cpu\n");
  scene.request.memory_per_node_mb = 4096;
  return scene;
}

double OwnBilling(const Scene& scene) { return scene.Told().billing.value_or(-1); }

TEST(Price, AWholeNodeIsBilledForAllItsGpus) {
  Scene scene = PricedScene(kSiteWeights);
  EXPECT_EQ(OwnBilling(scene), 1 + 1 + 10);
  scene.request.exclusive = true;
  EXPECT_EQ(OwnBilling(scene), 8 + 1 + 40);
  scene.request.nodes = 2;
  EXPECT_EQ(OwnBilling(scene), 2.0 * (8 + 1 + 40));
  scene.request.nodes = 1;
  scene.request.tres_per_node = "gres:gpu:h100:1";
  EXPECT_EQ(OwnBilling(scene), 8 + 1 + 80);
  scene.request.tres_per_node = "gres:shard:1";
  EXPECT_EQ(OwnBilling(scene), 8 + 1 + 64);
  scene.request.memory_per_node_mb = 0;
  scene.request.ties = {"--mem=0"};
  EXPECT_EQ(OwnBilling(scene), 8 + 16 + 64);
}

TEST(Price, EachReleaseSaysInItsOwnWayThatNodesGoWhole) {
  for (const char* whole : {"ExclusiveUser=NO OverSubscribe=EXCLUSIVE",
                            "Exclusive=NODE OverSubscribe=NO", "Exclusive=TOPO OverSubscribe=NO"})
    EXPECT_EQ(OwnBilling(PricedScene(Format("{} {}", whole, kSiteWeights))), 8 + 1 + 40) << whole;
  for (const char* shared :
       {"ExclusiveUser=YES OverSubscribe=NO", "Exclusive=USER", "Exclusive=NO"})
    EXPECT_EQ(OwnBilling(PricedScene(Format("{} {}", shared, kSiteWeights))), 1 + 1 + 10) << shared;
}

TEST(Price, MaxTresGresAddsTheGpusToTheDearestOfTheRest) {
  for (const auto& [flags, billing] :
       {std::pair{"", 4 + 1 + 10}, {"MAX_TRES", 10}, {"NO_FAIR_TREE,MAX_TRES_GRES", 4 + 10}}) {
    Scene scene = PricedScene(kSiteWeights, "", Format("PriorityFlags = {}", flags));
    scene.request.cpus_per_task = 4;
    EXPECT_EQ(OwnBilling(scene), billing) << flags;
  }
}

TEST(Price, WithoutWeightsAShareOfAGpuCostsThatShare) {
  for (const char* cpu_settings : {"", "TRESBillingWeights=CPU=1"}) {
    Scene scene = PricedScene("", cpu_settings);
    for (const auto& [gres, share] : {std::pair{"gres:shard:2", 0.25},
                                      {"gres/mps:50", 0.5},
                                      {"gres:gpu:a100_3g.20gb:2", 6.0 / 7}}) {
      scene.request.tres_per_node = gres;
      EXPECT_DOUBLE_EQ(OwnBilling(scene), 1 + 32 * share) << gres;
    }
  }
}

TEST(Admission, DisableRootJobsKeepsOutOnlyRoot) {
  Scene scene = PricedScene("", "DisableRootJobs=YES");
  EXPECT_TRUE(placement::MoveToCpus(scene.Job()));
  scene.user_info = {"root", {"root"}};
  EXPECT_THAT(ErrorOf(placement::MoveToCpus(scene.Job())), testing::HasSubstr("DisableRootJobs"));
}

TEST(Admission, AllocNodesIsNoObstacleIfTheJobHasPassedTheSame) {
  EXPECT_TRUE(
      placement::MoveToCpus(PricedScene("AllocNodes=login[1-2]", "AllocNodes=login[1-2]").Job()));
  EXPECT_FALSE(placement::MoveToCpus(PricedScene("AllocNodes=ALL", "AllocNodes=login[1-2]").Job()));
}

std::uint32_t GpusHeld(const char* nodes, const char* asked, const char* on_node) {
  std::map<std::string, std::string> variables{
      {"SLURM_JOB_NUM_NODES", nodes}, {"SLURM_GPUS", asked}, {"SLURM_GPUS_ON_NODE", on_node}};
  return job_end::JobResources([&](const char* name) { return variables[name]; }).gpus;
}

TEST(Allocation, CountsTheGpusHeldAndNotThoseAskedFor) {
  EXPECT_EQ(GpusHeld("1", "1", "4"), 4);  // --exclusive
  EXPECT_EQ(GpusHeld("2", "a100:2", "4"), 8);
  EXPECT_EQ(GpusHeld("2", "3", "2"), 3);
  EXPECT_EQ(GpusHeld("2", "a100:2,v100:3", "2"), 5);
  EXPECT_EQ(GpusHeld("3", "", "2"), 6);
  EXPECT_EQ(GpusHeld("3", "", ""), 0);
}

}  // namespace
}  // namespace sadvise
