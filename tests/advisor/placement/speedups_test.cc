// Which jobs get copies, allocations and mps, and how those combine.
#include <gmock/gmock.h>

#include "tests/advisor/site.h"

namespace sadvise {
namespace {

using record::Change;

// A node has 64 cores for 4 GPUs. The job had 8, and spent 50 of its 100 s on copies.
class Speedups : public testing::Test, protected Scene {
 protected:
  Speedups() {
    cluster = slurm::ParseCluster(
        "DefMemPerCPU            = 1000\n",
        "PartitionName=gpu Default=YES State=UP MaxTime=UNLIMITED\n",
        "NodeName=g1 CPUTot=64 RealMemory=256000 Gres=gpu:4 State=IDLE Partitions=gpu\n");
    request.options = {{"offload", "auto"}};
    request.cpus_per_task = 8;
    now.records[0].speedups = {.copy_seconds = 50, .pinned_seconds = 10, .cores = 8};
  }

  model::SpeedupSavings& Savings() { return now.records[0].speedups.value(); }
  std::string Applied() const { return Decided().edit.environment[kCarriedApplyVariable]; }
  void RunAsChosen(double seconds, record::Outcome outcome = record::Outcome::kCompleted) {
    now.records.push_back({.job = now.records.back().job + 1,
                           .outcome = outcome,
                           .measured = Taking(seconds, Basis::kMeasured, 33),
                           .submission = Told().submission,
                           .ending = Rehearsed()});
  }
};

TEST_F(Speedups, TheLargestIsTriedWithAWayBackAndKeptIfItPays) {
  const placement::Decision trial = Decided();
  EXPECT_EQ(trial.change, Change::kCopies);
  EXPECT_TRUE(trial.starts_trial);
  EXPECT_NEAR(trial.expected->seconds, 61.5, 1e-6);
  EXPECT_EQ(trial.edit.move.partition, "");
  EXPECT_TRUE(ParseRollbackPlan(trial.edit.environment.at(kRollbackPlanVariable))->changed);
  RunAsChosen(60);
  EXPECT_EQ(Applied(), "copies");
  EXPECT_FALSE(Decided().starts_trial);
  RunAsChosen(95);
  EXPECT_EQ(Decided().change, Change::kNone);
}

TEST_F(Speedups, AfterAnUnprovenRunTheNextIsNoTrial) {
  Savings().allocation_seconds = 30;
  record::RunRecord again = now.records[0];
  RunAsChosen(60, record::Outcome::kUnproven);
  EXPECT_EQ(Decided().change, Change::kNone);
  again.job = now.records.back().job + 1;
  now.records.push_back(again);
  EXPECT_EQ(Decided().change, Change::kAllocations);
}

TEST_F(Speedups, WaitWhileADeclaredPathIsBroken) {
  request.options["offload-paths"] = "cpu";
  RunAsChosen(1, record::Outcome::kFailed);
  now.records.back().submission.applied = {.change = Change::kCpu};
  EXPECT_EQ(Decided().change, Change::kNone);
  EXPECT_THAT(Decided().explanation, testing::HasSubstr("its cpu path failed"));

  now.records.back().ending.overran = true;
  EXPECT_EQ(Decided().change, Change::kCopies);
  now.records.back().ending.overran = false;
  request.options.erase("offload-paths");
  EXPECT_EQ(Decided().change, Change::kCopies);
}

TEST_F(Speedups, AFurtherOneIsTriedOnTopAndItsFailureLeavesTheFirst) {
  Savings().allocation_seconds = 15;  // too little by itself
  RunAsChosen(60);
  EXPECT_EQ(Decided().change, Change::kAllocations);
  EXPECT_EQ(Applied(), "copies,allocations");
  EXPECT_NEAR(Decided().expected->seconds, 45, 1e-6);
  RunAsChosen(44);
  EXPECT_EQ(Applied(), "copies,allocations");
  EXPECT_FALSE(Decided().starts_trial);
  request.options["offload-skip"] = "copies";
  EXPECT_EQ(Applied(), "");
  request.options.erase("offload-skip");
  RunAsChosen(44, record::Outcome::kFailed);
  EXPECT_EQ(Applied(), "copies");
}

TEST_F(Speedups, CopiesComeWithCoresIfTheJobHasNoneIdle) {
  request.cpus_per_task = 1;
  Savings().cores = 1;
  EXPECT_EQ(Applied(), "copies");
  EXPECT_EQ(Decided().edit.move.cpus_per_task, 4);
  RunAsChosen(60);
  EXPECT_EQ(Decided().edit.move.cpus_per_task, 4);
  EXPECT_FALSE(Decided().starts_trial);
  request.options["offload-skip"] = "more_cores";
  EXPECT_EQ(Decided().change, Change::kNone);
}

TEST_F(Speedups, MpsIsForOneWholeGpuAndNotBesideTheJobsOwnDaemon) {
  Savings() = {.mps_seconds = 50};
  EXPECT_EQ(Applied(), "mps");
  request.tres_per_node = "gres:gpu:2";
  EXPECT_EQ(Applied(), "");
  request.tres_per_node = "gres:gpu:1";
  request.script += "nvidia-cuda-mps-control -d\n";
  EXPECT_EQ(Applied(), "");
}

TEST_F(Speedups, NeedConsentAndAWayBack) {
  request.options["offload-trace"] = "full";
  EXPECT_EQ(Applied(), "");
  request.options = {{"offload", "advise"}};
  EXPECT_EQ(Applied(), "");
  request.options = {{"offload", "auto"}};
  policy = PolicyWith("never_apply: [copies]");
  EXPECT_EQ(Applied(), "");
  request.options.clear();
  policy = PolicyWith("default: auto\nstage: apply\nalso_apply: mps");
  EXPECT_EQ(Applied(), "");
  policy = PolicyWith("default: auto\nstage: apply\nalso_apply: copies");
  EXPECT_EQ(Applied(), "copies");
  request.no_requeue = true;
  EXPECT_EQ(Applied(), "");
}

}  // namespace
}  // namespace sadvise
