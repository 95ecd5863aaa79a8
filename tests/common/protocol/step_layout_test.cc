#include "common/protocol/step_layout.h"

#include <gmock/gmock.h>

#include <map>

#include "common/base/text.h"

namespace sadvise {
namespace {

using JobVariables = std::map<std::string, std::string>;

EnvironmentLookup InJobWith(JobVariables variables) {
  variables.insert(
      {{"SLURM_NTASKS", "7"}, {"SLURM_JOB_NUM_NODES", "3"}, {"SLURM_TASKS_PER_NODE", "3,2(x2)"}});
  return
      [variables](const char* name) { return variables.contains(name) ? variables.at(name) : ""; };
}

std::string Obstacle(std::string_view line, const JobVariables& variables = {}) {
  const auto words = Split(line, " ");
  return WhatSetsLayout({words.begin(), words.end()}, InJobWith(variables));
}

TEST(StepLayout, AnSrunThatOnlyRepeatsTheJobMayBeMapped) {
  for (const char* line : {"srun a.out -n 2 -m x", "srun --mpi pmix -l -K1 -o out a.out -w",
                           "srun -n7 -N 3 --ntasks=7 --mpi=pmix -- -m"}) {
    EXPECT_EQ(Obstacle(line), "") << line;
  }
}

TEST(StepLayout, TheBatchStepIsNoEnclosingStep) {
  EXPECT_EQ(Obstacle("srun a.out", {{"SLURM_STEP_ID", "-5"}}), "");  // as Slurm 26.05 sets it
  EXPECT_EQ(Obstacle("srun a.out", {{"SLURM_STEP_ID", "0"}}), "SLURM_STEP_ID");
}

TEST(StepLayout, AnyOtherOptionOrLayoutVariableIsAnObstacle) {
  EXPECT_EQ(Obstacle("srun -m cyclic a.out"), "-m");
  EXPECT_EQ(Obstacle("srun --mpi pmix -n 6 a.out"), "-n");
  EXPECT_EQ(Obstacle("srun -lN1 a.out"), "-lN1");
  EXPECT_EQ(Obstacle("srun --ntasks-per-node=1 orted"), "--ntasks-per-node=1");
  EXPECT_EQ(Obstacle("srun --nodel=a a.out"), "--nodel=a");
  EXPECT_EQ(Obstacle("srun -o"), "-o");
  EXPECT_EQ(Obstacle("srun a.out : b.out"), "several components");
  EXPECT_EQ(Obstacle("srun a.out", {{"SLURM_HOSTFILE", "mine"}}), "SLURM_HOSTFILE");
}

TEST(StepLayout, TasksCountOnlyIfSrunWouldStartJustThose) {
  EXPECT_THAT(TasksOfEachNode(InJobWith({})), testing::ElementsAre(3, 2, 2));
  for (const JobVariables& changed : {JobVariables{{"SLURM_NTASKS", "6"}},
                                      {{"SLURM_NTASKS", ""}},
                                      {{"SLURM_JOB_NUM_NODES", "2"}},
                                      {{"SLURM_TASKS_PER_NODE", "1(x4000000000)"}}}) {
    EXPECT_THAT(TasksOfEachNode(InJobWith(changed)), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace sadvise
