#include "advisor/placement/move.h"

#include <gmock/gmock.h>

#include <functional>

#include "tests/advisor/site.h"
#include "tests/support/errors.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

Result<Move> Planned(const Request& request, const slurm::Cluster& cluster = TwoPartitions()) {
  return placement::MoveToCpus(Scene{.request = request, .cluster = cluster}.Job());
}

TEST(CpuMove, KeepsTheTimeAndMemoryThatTheJobWouldHaveHad) {
  const Move move = Planned(GpuJob()).value();
  EXPECT_EQ(move.partition, "cpu");
  EXPECT_EQ(move.cpus_per_task, 16);
  EXPECT_EQ(move.time_limit_minutes, 60);
  EXPECT_EQ(move.memory_per_cpu_mb, 1000);
  EXPECT_EQ(Planned(GpuJob(), TwoPartitions("MaxMemPerNode=4000"))->memory_per_node_mb, 1000);
}

TEST(CpuMove, TheOptionsOfTheProgramAreNotThoseOfSrun) {
  Request request = GpuJob();
  request.script = "srun --cpus-per-task=$SLURM_CPUS_PER_TASK python3 train.py -c config.yaml";
  EXPECT_EQ(ErrorOf(Planned(request)), "no error");
}

TEST(CpuMove, TurnsWhatWasAskedForEachGpuIntoTotals) {
  Request request = GpuJob();
  request.tres_per_node = "gres/gpu:a100=2";
  request.cpus_per_tres = "gres:gpu:12";
  request.mem_per_tres = "gres:gpu:20000";
  EXPECT_EQ(Planned(request)->cpus_per_task, 24);
  EXPECT_EQ(Planned(request)->memory_per_node_mb, 40000);
}

TEST(CpuMove, IsRefusedForAJobThatMightNotRunThere) {
  using Change = std::function<void(Request&)>;
  for (const auto& [change, reason] : std::vector<std::pair<Change, std::string>>{
           {[](Request& job) { job.nodes = 2; }, "several nodes"},
           {[](Request& job) { job.tasks = 4; }, "several tasks"},
           {[](Request& job) { job.script += "srun -N 1 -c 4 ./cool"; }, "a step sets its cores"},
           {[](Request& job) { job.memory_per_cpu_mb = 8000; }, "memory for each core"},
           {[](Request& job) { job.ties = {kConstraintTie}, job.constraint = "ib"; }, "constraint"},
           {[](Request& job) { job.ties = {"--reservation"}; }, "reservation"},
           {[](Request& job) { job.script = "", job.client = "srun"; }, "srun"},
           {[](Request& job) { job.partition = "gpu,big"; }, "no route"},
           {[](Request& job) { job.tres_per_node += ",gres:nvme:1"; }, "other GRES"},
           {[](Request& job) { job.memory_per_node_mb = 100'000; }, "memory for each node"},
           {[](Request& job) { job.script += "srun \\\n  -G1 ./cool\n"; },
            "a step asks for GPUs"}}) {
    Request request = GpuJob();
    change(request);
    EXPECT_THAT(ErrorOf(Planned(request)), IsGolden(Format("move/{}", reason)));
  }
}

TEST(CpuMove, IsRefusedWhereThePartitionCouldRejectItOrLeaveItPending) {
  for (const std::string settings :
       {"AllowAccounts=physics", "AllowGroups=staff", "MaxTime=00:30:00", "State=DOWN",
        "MaxCPUsPerNode=8", "MaxMemPerNode=500"}) {
    EXPECT_THAT(ErrorOf(Planned(GpuJob(), TwoPartitions(settings))), IsGolden("move/" + settings));
  }
  EXPECT_THAT(ErrorOf(Planned(GpuJob(), TwoPartitions("", "IDLE+DRAIN"))),
              IsGolden("move/drained node"));
  EXPECT_THAT(ErrorOf(Planned(GpuJob(), {})), IsGolden("move/unknown cluster"));
}

TEST(CpuMove, ReadsTheFormsOfNewerVersions) {
  Request request = GpuJob();
  request.tres_per_node = "";
  request.tres_per_task = "cpu=2,gres/gpu=1";
  request.nodes = 1;
  request.tasks = 2;
  EXPECT_EQ(Planned(request).value().cpus_per_task, 8);
  EXPECT_EQ(Scene{request}.Job().resources.gpus, 2);
}

TEST(CpuMove, TakesTheFirstRouteForItsAccountAndQos) {
  Scene scene;
  scene.policy.routes.insert(scene.policy.routes.begin(), {"gpu", "cpu", 4, {"phys*"}, {"low"}});
  scene.request.account = "Physics";
  EXPECT_EQ(placement::MoveToCpus(scene.Job()).value().cpus_per_task, 16);
  scene.request.qos = "low";
  EXPECT_EQ(placement::MoveToCpus(scene.Job()).value().cpus_per_task, 4);
}

// `cells` are the limits of the job's QOS, or of the target partition's, by sacctmgr's columns.
std::string ErrorUnder(const std::map<std::string_view, std::string>& cells, bool of_partition) {
  std::string row;
  for (const std::string_view column : Split(slurm::kQosColumns, ",")) {
    if (column != "Name") row += "|" + (cells.contains(column) ? cells.at(column) : "");
  }
  Scene scene{.cluster = TwoPartitions(of_partition ? "QoS=limited" : "")};
  scene.request.time_limit_minutes = 60;
  scene.cluster.keeps_accounts = true;
  scene.cluster.accounts = std::make_shared<slurm::Accounts>(
      slurm::ParseAccounts("ada|physics", "physics|ada|||normal|||||||||||||",
                           (of_partition ? "limited" : "normal") + row));
  return ErrorOf(placement::MoveToCpus(scene.Job()));
}

TEST(CpuMove, KeepsToTheLimitsOfAQos) {
  EXPECT_EQ(ErrorUnder({{"MaxTRES", "cpu=16,mem=16G"}}, true), "no error");
  EXPECT_THAT(ErrorUnder({{"MaxTRESPU", "mem=8G"}}, true), IsGolden("move/MaxTRESPU of a QOS"));
  EXPECT_THAT(ErrorUnder({{"MaxWall", "00:30:00"}}, true), IsGolden("move/MaxWall of a QOS"));
  EXPECT_THAT(ErrorUnder({{"MinTRES", "gres/gpu=1"}}, false), IsGolden("move/MinTRES of a QOS"));
}

TEST(CpuMove, IsUnsureOfALimitThatDependsOnOtherJobsUnlessItDrawsNoMoreOnIt) {
  EXPECT_EQ(ErrorUnder({{"MaxSubmitPU", "5"}, {"GrpTRESMins", "gres/gpu=9"}}, false), "no error");
  EXPECT_THAT(ErrorUnder({{"MaxSubmitPU", "5"}}, true), IsGolden("move/MaxSubmitPU of a QOS"));
  EXPECT_THAT(ErrorUnder({{"GrpTRESMins", "cpu=9000"}}, false),
              IsGolden("move/GrpTRESMins of a QOS"));
  Scene unread;
  unread.cluster.keeps_accounts = true;
  EXPECT_THAT(ErrorOf(placement::MoveToCpus(unread.Job())), IsGolden("move/unknown limits"));
}

TEST(CpuMove, NeverGuessesBetweenTimeLimitsThatOverrideEachOther) {
  Scene scene;
  const auto limit = [&](const char* association, const char* qos) {
    scene.cluster.accounts = std::make_shared<slurm::Accounts>(slurm::ParseAccounts(
        "ada|physics", Format("physics|ada|||normal||{}|||||||||||", association),
        Format("normal||{}||||||||||||||||", qos)));
    return placement::MoveToCpus(scene.Job());
  };
  EXPECT_THAT(ErrorOf(limit("00:10:00", "01:00:00")), IsGolden("move/two time limits"));
  EXPECT_EQ(limit("00:10:00", "").value().time_limit_minutes, 10);
  EXPECT_EQ(limit("02:00:00", "03:00:00").value().time_limit_minutes, 60);
  scene.cluster.ignores_limits = true;
  EXPECT_FALSE(limit("00:10:00", ""));
  scene.request.time_limit_minutes = 5;
  EXPECT_EQ(limit("00:10:00", "01:00:00").value().time_limit_minutes, 5);
}

TEST(GpuMove, NeedsTheTypeAsTheNodesSpellIt) {
  for (const std::string has : {"a100", "A100"}) {
    for (const std::string asks : {"a100", "A100"}) {
      Scene scene{.cluster = slurm::ParseCluster(
                      "", "PartitionName=gpu\nPartitionName=cpu Default=YES",
                      Format("NodeName=g CPUTot=8 Gres=gpu:{}:4 Partitions=gpu", has))};
      scene.request.tres_per_node = "";
      scene.policy.routes = {{.from = "cpu", .to = "gpu", .gpus = 1, .gpu_type = asks}};
      EXPECT_EQ(placement::MoveToGpus(scene.Job()).has_value(), has == asks) << has << asks;
    }
  }
}

TEST(Billing, IsTheSumOrTheLargestOfTheSitesWeights) {
  slurm::BillingWeights billing_weights{slurm::ParseWeights("CPU=1.0,Mem=0.25G,GRES/gpu:a100=8")};
  slurm::Tres job = slurm::ParseTres("cpu=4,mem=8G");
  slurm::AddGres("gpu:a100:2", job);
  EXPECT_DOUBLE_EQ(billing_weights.Billing(job), 4 + 2 + 16);
  billing_weights.largest = true;
  EXPECT_DOUBLE_EQ(billing_weights.Billing(job), 16);
  EXPECT_DOUBLE_EQ(slurm::BillingWeights{}.Billing(job), 4 + 64);
  EXPECT_TRUE(
      slurm::ParseCluster("PriorityFlags = SMALL_RELATIVE_TO_TIME,MAX_TRES", "PartitionName=p", "")
          .partitions.at("p")
          .billing_weights.largest);
}

}  // namespace
}  // namespace sadvise
