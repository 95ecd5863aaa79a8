// Each choice, as Slurm takes it.
#include "tests/cluster/site.h"

namespace sadvise {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kShow = "srun /bin/sh -c 'echo $SLURM_JOB_PARTITION $SADVISE_MODE.'";
constexpr const char* kParts =
    "shared:\n  - {from: gpu, to: mig, mig: 1g.10gb, memory_gb: 9.5, share: 0.12}\n";

TEST_F(SiteTest, TypesListsShardsAndGpuConstraintsMoveBeforeTheSitesOwnScriptRuns) {
  SetRules("gpu_features: [a100]");
  std::vector<std::string> requests{"--gres=gpu:a100:2,nvme:1", "--gres=shard:2", "-G1 -C a100",
                                    "-N1 -n2 --gpus-per-task=a100:1"};
  if (InCluster("sbatch --help").out.find("--tres-per-task") != std::string::npos) {
    requests.emplace_back("-n1 --tres-per-task=cpu=2,gres/gpu=1");
  }
  std::vector<Job> jobs;
  jobs.reserve(requests.size());
  for (const std::string& request : requests)
    jobs.push_back(Submit("--offload=cpu " + request, kShow));
  for (Job& job : jobs) {
    job = Await(job);
    EXPECT_THAT(job.output, StartsWith("cpu cpu.\n")) << job.message << job.record;
    EXPECT_EQ(job.Field("AdminComment"), "lua-saw-cpu");
  }
  EXPECT_THAT(jobs[0].Field("TresPerNode"), HasSubstr("nvme:1"));
  EXPECT_THAT(Submit("-H --offload=cpu -G1 -C 'a100&ib'", kShow).message,
              HasSubstr("--constraint"));
}

TEST_F(SiteTest, AJobIsLeftAloneWhereALimitWouldRejectItOrKeepItWaiting) {
  if (!SiteHas("slurmdbd")) GTEST_SKIP() << "needs slurmdbd and MariaDB";
  for (const auto& [options, reason] : {std::pair{"--qos=small", "QOS small has a limit of cpu=4"},
                                        {"--qos=gpuonly", "a minimum of gres/gpu=1"},
                                        {"-A capped", "account capped has a limit of cpu=8"},
                                        {"-A gpuonly", "no association with account gpuonly"}}) {
    const Job job = Submit(Format("-H --offload=cpu -G1 {}", options), kShow);
    EXPECT_THAT(job.message, HasSubstr(reason));
  }
  SetPolicy(R"(version: 1
routes:
  - {from: gpu, qos: gpuonly, to: closed, to_account: biology, to_qos: small, cores: 4}
  - {from: gpu, to: closed, cores: 16})");
  EXPECT_THAT(Submit("-H --offload=cpu -G1", kShow).message, HasSubstr("not open to its account"));
  const Job routed = RunJob("--offload=cpu -G1 --qos=gpuonly", kShow);
  EXPECT_THAT(routed.output, StartsWith("closed cpu.\n")) << routed.message;
  EXPECT_EQ(routed.Field("Account") + " " + routed.Field("QOS"), "biology small");
}

TEST_F(SiteTest, CostsFollowTheSitesBillingWeights) {
  if (!SiteHas("TRESBillingWeights")) GTEST_SKIP() << "needs slurmdbd and MariaDB";
  const Job job = RunJob("--offload=advise --gres=gpu:1 -c2", "true");
  const Estimate run = RecordOf(job).measured;
  EXPECT_THAT(job.record, HasSubstr("billing=10"));
  EXPECT_NEAR(run.cost * 3600 / run.seconds, 10, 1e-6);
}

TEST_F(SiteTest, ACpuJobIsTriedOnAGpuAndStaysIfItCountsMoreWorkThere) {
  SetRules("  - {from: cpu, to: gpu, gpus: 1}");
  const std::string options = "-p cpu -c2 --offload=auto --offload-paths=gpu";
  const std::string script =
      "srun printenv SLURM_GPUS_ON_NODE; echo 1${SADVISE_MODE:+000000} >$SADVISE_PROGRESS";
  EXPECT_THAT(RunJob(options, script).output, HasSubstr("The next run is tried on gpu:1."));
  const Job trial = RunJob(options, script);
  EXPECT_THAT(trial.output, StartsWith("1\n")) << trial.message;
  EXPECT_EQ(RecordOf(trial).ending.work, 1e6);
  EXPECT_THAT(Submit("-H " + options, script).message,
              HasSubstr("staying on partition gpu, gpu:1"));
}

TEST_F(SiteTest, WhatNvmlShowsSizesAJobDownToOneGpuOrAPartOfOne) {
  SetRules(Format("{}drop_unused_gpus: true", kParts));
  const std::string script = Format(
      "[ -n \"$SLURM_SADVISE_MOVED_TO\" ] || replay_profile {}; srun printenv SLURM_GPUS_ON_NODE",
      Quoted(Fixture("matrix_product.json")));
  const std::string watched = Format("--export=ALL,LD_LIBRARY_PATH={} --offload=auto ",
                                     Quoted(BuildFolder() / "tests/lib/idle-gpus"));
  const std::string many = watched + "-N1 --gpus=a100:4 --mem-per-gpu=1G";
  const std::string one = watched + "--gres=gpu:1 -x gpu3 --offload-paths=shared";
  const Job first = Submit(many, script);
  const Job small = Await(Submit(one, script));
  EXPECT_THAT(Await(first).output, HasSubstr("The next run is tried on gpu:a100:1."));
  const Job fewer = RunJob(many, script);
  EXPECT_THAT(fewer.output, StartsWith("1\n")) << fewer.message;
  EXPECT_EQ(fewer.Field("MinMemoryNode"), "4G");
  EXPECT_THAT(small.output, HasSubstr("it has --exclude"));
  const Job part = RunJob(watched + "--gres=gpu:1 --offload-paths=shared", script);
  EXPECT_EQ(part.Field("Partition"), "mig") << part.message;
  EXPECT_THAT(part.output, StartsWith("1\n"));
  EXPECT_EQ(ReportOn(part).at("placement"), "shared_gpu");
}

TEST_F(SiteTest, BatchingSetsTheVariablesOfTheApplicationAndCountsItsWork) {
  SetRules(R"(applications:
  - {name: heat, commands: printenv, batch_variables: {RESIDENT: 1, OWN: site}, progress: '^step ([0-9]+)'}
report: {text: Ask us at, link: "https://hpc.example.org"})");
  const Job job = RunJob(
      "--offload=batch -G1 --export=OWN=user",
      "srun --export=NONE /usr/bin/printenv RESIDENT; echo $OWN; echo step 10; echo step 70");
  EXPECT_THAT(job.output, StartsWith("1\nuser\n"));
  EXPECT_THAT(job.output, HasSubstr("Ask us at https://hpc.example.org"));
  EXPECT_EQ(RecordOf(job).ending.work, 60);
}

TEST_F(SiteTest, AGpuJobOfSeveralNodesAsksForFewSwitches) {
  SetRules("interconnect: {switches: 1, wait_seconds: 60}");
  EXPECT_EQ(RunJob("--offload=auto -N2 --gres=gpu:1", "true").Field("Switches"), "1@00:01:00");
}

TEST_F(SiteTest, SallocAndSrunHearOfTheirChoice) {
  SetRules("  - {from: cpu, to: gpu, gpus: 1}");
  scratch_.Write("work.sh", Format("#!/bin/sh\necho $SADVISE_MODE; {}", kShow));
  const Ran moved = InCluster("salloc --offload=cpu --gpus=1 --mem-per-gpu=1G ./work.sh");
  EXPECT_EQ(moved.out, "cpu\ncpu cpu.\n") << moved;
  EXPECT_EQ(InCluster("srun -G1 --offload=batch --export=NONE /usr/bin/printenv SADVISE_MODE").out,
            "batch\n");
  const std::string up =
      "srun -p cpu --offload=auto --offload-paths=gpu sh -c 'echo $SLURM_GPUS_ON_NODE.'";
  EXPECT_EQ(InCluster(up).out, ".\n");
  EXPECT_EQ(InCluster(up).out, "1.\n");
  const Ran kept = InCluster("srun -G1 --offload=cpu printenv SLURM_JOB_PARTITION");
  EXPECT_EQ(kept.out, "gpu\n");
  EXPECT_THAT(kept.err, HasSubstr("see salloc"));
}

TEST_F(SiteTest, AnArrayGetsOneReportAndMovesOnlyAfterASmallTrial) {
  const std::string options = "-G1 --offload=auto --offload-paths=cpu ";
  const std::string script = "exit $((SLURM_ARRAY_TASK_ID == 7))";
  Await(Submit(options + "--offload-tag=other --array=5-9 -o task.%a", script));
  const std::string output = scratch_.Shell("cat task.*").out;
  EXPECT_THAT(output, ContainsRegex("5 tasks took .* and 1 failed. This is the worst, task 7"));
  EXPECT_EQ(output.find("Verdict"), output.rfind("Verdict"));

  RunSlowly(options, script);
  const std::string large = options + "-H --array=1-500";
  EXPECT_THAT(Submit(large, script).message, HasSubstr("only after a measured trial"));
  EXPECT_THAT(RunJob(options + "--array=1-2", script).message, HasSubstr("trying partition cpu"));
  EXPECT_THAT(Submit(large, script).message, HasSubstr("staying on partition cpu"));
}

TEST_F(SiteTest, AFailedTrialRunsAgainAsSubmittedWithItsDependentsEvenIfTheServiceIsKilled) {
  SetRules("requeue_failed_trials: true\ngpu_features: a100");
  const uid_t owner = SiteHas("SlurmUser=daemon") ? 2 : getuid();  // if it can, one without rights
  const std::string options =
      Format("{} -G1 -c2 -C a100 --mem-per-gpu=2G --offload=auto --offload-paths=cpu",
             owner == 2 ? "--uid=bin --gid=bin" : "");
  const std::string script =
      "srun sh -c 'echo $SLURM_JOB_PARTITION $SLURM_GPUS_ON_NODE $SLURM_CPUS_PER_TASK'; [ -z "
      "\"$SADVISE_MODE\" ]";
  RunSlowly(options, script, owner);
  const Job trial = Submit("-H " + options, script);
  const Job dependent = Submit("-p cpu -d afterok:" + trial.id, "true");
  ASSERT_EQ(kill(std::stoi(TextOf(SiteFile("pids/sadvise"))), SIGKILL), 0);
  InCluster("scontrol release " + trial.id);
  ASSERT_TRUE(
      Eventually([&] { return InCluster("squeue -ho %r -j " + trial.id).out == "BeginTime\n"; }));
  Service("start");
  const Job again = Await(trial);
  EXPECT_THAT(again.output, StartsWith("gpu 1 2\n"));
  EXPECT_THAT(again.output, HasSubstr("taken back"));
  EXPECT_EQ(again.Field("Restarts") + again.Field("Features"), "1a100");
  EXPECT_EQ(Await(dependent).Field("JobState"), "COMPLETED");
  EXPECT_THAT(Submit("-H " + options, script).message, HasSubstr("failed in job " + trial.id));
}

TEST_F(SiteTest, ATrialIsRequeuedOnceButNotIfItIsCancelledOrCannotGoBack) {
  SetRules(
      "requeue_failed_trials: true\ndrop_unused_gpus: true\n"
      "shared: [{from: gpu, shards: 8, memory_gb: 80}]");
  const std::string script =
      "[ -e go ] || exit 0; srun printenv SLURM_GPUS_ON_NODE; echo $SADVISE_MODE.; exit 3";
  const auto on = [](const char* path) {
    return Format("-G1 --offload=auto --offload-paths={0} --offload-tag={0}", path);
  };
  const std::string many = "--gres=gpu:3 --offload=auto";
  for (const std::string& job : {on("batch"), on("shared"), on("cpu"), many})
    RunSlowly(job, script);
  scratch_.Write("go", "");
  const std::array trials{std::pair{Submit(on("batch"), script), "1\n.\n"},
                          std::pair{Submit(many, script), "3\n.\n"}};
  const Job shared = Submit(on("shared"), script);
  const Job cancelled = Submit(on("cpu"), "trap 'exit 1' TERM; touch up; sleep 100 & wait");
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.path() / "up"); }));
  InCluster("scancel " + cancelled.id);
  for (const auto& [trial, output] : trials) {
    const Job job = Await(trial);
    EXPECT_THAT(job.output, StartsWith(output));
    EXPECT_EQ(job.Field("Restarts") + " " + job.Field("ExitCode"), "1 3:0");
  }
  EXPECT_THAT(Await(shared).record, ContainsRegex("Restarts=0 .*ExitCode=3:0.*shard:1"));
  EXPECT_EQ(Await(cancelled).Field("Restarts"), "0");
  EXPECT_EQ(RecordOf(cancelled).outcome, Outcome::kStopped);
}

class LuaModule : public SlurmTest {
 protected:
  static void SetUpTestSuite() { Start("lua"); }
};

TEST_F(LuaModule, DoesWhatThePluginDoesInsideTheSitesScript) {
  for (const char* request : {"-G1 --export=NONE", "--gres=mps:20"}) {
    const Job job = RunJob(Format("--offload=cpu {}", request), kShow);
    EXPECT_THAT(job.message, HasSubstr("sadvise: partition cpu, 16 cores, as asked"));
    EXPECT_THAT(job.output, StartsWith("cpu cpu.\n"));
  }
  EXPECT_NE(InCluster("sbatch -J forbidden --offload=cpu -G1 --wrap true").exit_code, 0);
  EXPECT_THAT(InCluster("sadvise doctor").out, HasSubstr("job_submit.lua calls sadvise"));
  Service("stop");
  EXPECT_THAT(RunJob("--offload=cpu -G1", kShow).output, StartsWith("gpu .\n"));
}

}  // namespace
}  // namespace sadvise
