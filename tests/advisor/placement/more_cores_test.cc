// Which jobs get more cores, and how many.
#include <gmock/gmock.h>

#include "tests/advisor/site.h"

namespace sadvise {
namespace {

// A node has 64 cores and 256 GB for 4 GPUs. The job has one of each, and 8 threads queued for 80
// s.
class MoreCores : public testing::Test, protected Scene {
 protected:
  MoreCores() {
    cluster = slurm::ParseCluster(
        "DefMemPerCPU            = 1000\n",
        "PartitionName=gpu Default=YES State=UP MaxTime=UNLIMITED\n",
        "NodeName=g1 CPUTot=64 RealMemory=256000 Gres=gpu:4 State=IDLE Partitions=gpu\n");
    request.options = {{"offload", "auto"}};
    now.records[0].cores = model::CoreUse{.held = 1, .wanted = 8, .full_seconds = 80};
  }

  model::CoreUse& Use() { return now.records[0].cores.value(); }
  std::uint32_t Cores() const { return Decided().edit.move.cpus_per_task; }
  std::string Threads() const {
    return Decided().edit.environment["SLURM_SADVISE_SET_OMP_NUM_THREADS"];
  }
};

TEST_F(MoreCores, GoToAJobWhoseThreadsQueueWithNothingDeclared) {
  const placement::Decision decision = Decided();
  EXPECT_EQ(decision.change, record::Change::kMoreCores);
  EXPECT_TRUE(decision.starts_trial);
  EXPECT_EQ(Cores(), 16);
  EXPECT_THAT(decision.edit.move.gres, testing::ElementsAre("gpu:1"));
  EXPECT_NEAR(decision.expected->seconds, 100 - 0.85 * 80 * 7 / 8, 1e-6);
  EXPECT_EQ(Threads(), "");
  const auto plan = ParseRollbackPlan(decision.edit.environment.at(kRollbackPlanVariable));
  EXPECT_EQ(plan->changed_cores, 16);
  EXPECT_EQ(plan->request.cpus_per_task, 1);
  Use().wanted = 3;
  EXPECT_EQ(Cores(), 4);
}

TEST_F(MoreCores, GoToOneBusyThreadOnlyIfItWouldBecomeSeveral) {
  Use().wanted = 1;
  EXPECT_EQ(Cores(), 0);
  Use().has_thread_pool = true;
  EXPECT_EQ(Cores(), 4);
  EXPECT_EQ(Threads(), "");
  policy =
      PolicyWith("applications: [{name: md, commands: md, threads_variable: OMP_NUM_THREADS}]");
  now.records[0].submission.application = "md";
  EXPECT_EQ(Threads(), "4");
  for (const char* script : {"OMP_NUM_THREADS=1 ./heat", "gmx mdrun -ntomp 1", "srun -c1 ./heat",
                             "echo on $SLURM_CPUS_ON_NODE cores; ./heat --threads=1"}) {
    request.script = Format("#!/bin/sh\n{}\n", script);
    EXPECT_EQ(Cores(), 0) << script;
  }
  request.script += "OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK ./heat\n";
  EXPECT_EQ(Cores(), 4);
  EXPECT_EQ(Threads(), "");
  Use().full_seconds = 10;
  EXPECT_EQ(Cores(), 0);
}

TEST_F(MoreCores, LeaveTheOtherGpusTheirCoresAndMemory) {
  request.memory_per_cpu_mb = 8000;
  EXPECT_EQ(Cores(), 4);
  request.memory_per_cpu_mb = 0;
  request.cpus_per_task = 16;
  Use() = {.held = 16, .wanted = 64, .full_seconds = 80};
  EXPECT_EQ(Cores(), 0);
}

TEST_F(MoreCores, AreWithheldWhereTheMoveWouldChangeMoreAndTheJobIsToldWhy) {
  request.cpus_per_tres = "gres:gpu:2";
  EXPECT_EQ(Cores(), 8);
  request.script += "mpirun ./heat\n";
  EXPECT_EQ(Cores(), 0);
  EXPECT_THAT(Decided().explanation, testing::HasSubstr("--ntasks"));
}

TEST_F(MoreCores, StayOnlyIfTheyPaidUnderTheSitesObjective) {
  record::RunRecord trial{
      .job = 42, .measured = Taking(60), .submission = Told().submission, .ending = Rehearsed()};
  now.records.push_back(trial);
  EXPECT_EQ(Cores(), 16);
  EXPECT_FALSE(Decided().starts_trial);
  policy.criteria.objective = model::Objective::kCost;  // 48 x 60 against 33 x 100
  EXPECT_EQ(Cores(), 0);
  policy.criteria.objective = model::Objective::kTime;
  now.records[1].measured = Taking(95);
  EXPECT_EQ(Cores(), 0);
}

TEST_F(MoreCores, NeedConsentAndCanBeSwitchedOffByEitherSide) {
  request.options["offload-skip"] = "More_Cores";
  EXPECT_EQ(Cores(), 0);
  for (const char* mode : {"advise", "gpu"}) {
    request.options = {{"offload", mode}};
    EXPECT_EQ(Cores(), 0) << mode;
  }
  request.options = {{"offload", "auto"}};
  policy = PolicyWith("never_apply: more_cores");
  EXPECT_EQ(Cores(), 0);
  request.options.clear();
  for (const auto& [rules, cores] : {std::pair{"stage: apply", 0},
                                     {"also_apply: more_cores", 0},
                                     {"stage: apply\nalso_apply: more_cores", 16}}) {
    policy = PolicyWith(Format("default: auto\n{}", rules));
    EXPECT_EQ(Cores(), cores) << rules;
  }
  request.no_requeue = true;
  EXPECT_EQ(Cores(), 0);
}

TEST(CoreUse, IsOfTheTimeInWhichTheGpuWaitedForFullCores) {
  constexpr std::uint64_t kNsInASecond = 1'000'000'000;
  const auto stack = [&](std::uint32_t frame, std::uint64_t seconds, double cores, double queued) {
    const std::uint64_t ns = seconds * kNsInASecond;
    return StackGroup{.frames = {frame},
                      .time = {.ns = ns,
                               .gpu_idle_ns = ns,
                               .gpu_unused_ns = ns,
                               .cpu_ns = static_cast<std::uint64_t>(cores * ns),
                               .queued_ns = static_cast<std::uint64_t>(queued * ns)}};
  };
  sadvise::Run run;
  run.end_unix_ns = 100 * kNsInASecond;
  run.resources = {.nodes = 1, .cores = 2, .gpus = 1};
  run.host_profile.frames = {
      {.function = "pair._omp_fn.0", .file = "md.c", .line = 1, .module = "/opt/md"},
      {.function = "serial", .file = "md.c", .line = 9, .module = "/opt/md"},
      {.function = "cuStreamSynchronize", .module = "/usr/lib/libcuda.so.1"}};
  run.host_profile.stacks = {stack(0, 60, 2, 4), stack(1, 10, 1, 0), stack(2, 30, 2, 0)};
  const model::CoreUse use = model::CoreUseOf(run, 0).value();
  EXPECT_NEAR(use.full_seconds, 60, 1e-6);
  EXPECT_NEAR(use.wanted, 6, 1e-6);
  EXPECT_TRUE(use.has_thread_pool);
  run.resources.cores = 8;
  EXPECT_FALSE(model::CoreUseOf(run, 0));
}

}  // namespace
}  // namespace sadvise
