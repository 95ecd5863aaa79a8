#include "advisor/decide/cpu_move.h"

#include <gmock/gmock.h>

#include <functional>

#include "tests/advisor/site.h"
#include "tests/support/errors.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

Result<CpuMove> Planned(const Request& request, const Cluster& cluster = TwoPartitions()) {
  return PlanCpuMove(request, RoutedPolicy(), cluster);
}

TEST(CpuMove, KeepsTheTimeAndMemoryThatTheJobWouldHaveHad) {
  const CpuMove move = Planned(GpuJob()).value();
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
           {[](Request& job) { job.tasks = 4; }, "several nodes"},
           {[](Request& job) { job.script += "srun -N 1 -c 4 ./cool"; }, "see --ntasks"},
           {[](Request& job) { job.memory_per_cpu_mb = 8000; }, "no node"},
           {[](Request& job) { job.qos = "high"; }, "--qos"},
           {[](Request& job) { job.ties = {"--constraint"}; }, "--constraint"},
           {[](Request& job) { job.partition = "gpu,big"; }, "no route"},
           {[](Request& job) { job.tres_per_node += ",gres:nvme:1"; }, "asks for gres:nvme:1"},
           {[](Request& job) { job.memory_per_node_mb = 100'000; }, "no node"},
           {[](Request& job) { job.script += "srun \\\n  -G1 ./cool\n"; }, "a command inside"}}) {
    Request request = GpuJob();
    change(request);
    EXPECT_THAT(ErrorOf(Planned(request)), HasSubstr(reason));
  }
}

TEST(CpuMove, IsRefusedWhereThePartitionCouldRejectItOrLeaveItPending) {
  for (const auto& [settings, reason] :
       {std::pair{"AllowAccounts=physics", "AllowAccounts=physics"},
        {"MaxTime=00:30:00", "time limit"},
        {"State=DOWN", "State=DOWN"},
        {"MaxCPUsPerNode=8", "no node"},
        {"MaxMemPerNode=500", "no node"}}) {
    EXPECT_THAT(ErrorOf(Planned(GpuJob(), TwoPartitions(settings))), HasSubstr(reason));
  }
  EXPECT_THAT(ErrorOf(Planned(GpuJob(), TwoPartitions("", "IDLE+DRAIN"))), HasSubstr("no node"));
  EXPECT_THAT(ErrorOf(Planned(GpuJob(), {})), HasSubstr("cannot read"));
}

}  // namespace
}  // namespace sadvise
