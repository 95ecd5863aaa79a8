// Each choice, as Slurm takes it.
#include "tests/cluster/site.h"
#include "tests/support/golden.h"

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
  for (const auto& [options, limit] : {std::pair{"--qos=small", "cpu=4"},
                                       {"--qos=gpuonly", "gres/gpu=1"},
                                       {"-A capped", "cpu=8"},
                                       {"-A gpuonly", "gpuonly"}}) {
    const Job job = Submit(Format("-H --offload=cpu -G1 {}", options), kShow);
    EXPECT_THAT(job.message, HasSubstr(limit));
    EXPECT_THAT(job.Told(), IsGolden(Format("submission/{}", options)));
  }
  SetPolicy(R"(version: 1
routes:
  - {from: gpu, qos: gpuonly, to: closed, to_account: biology, to_qos: small, cores: 4}
  - {from: gpu, to: closed, cores: 16})");
  EXPECT_THAT(Submit("-H --offload=cpu -G1", kShow).Told(),
              IsGolden("submission/closed partition"));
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

TEST_F(SiteTest, ACpuJobGoesToAGpuOnlyByNameSinceItCouldNotComeBack) {
  SetRules("  - {from: cpu, to: gpu, gpus: 1}");
  const std::string options = "-p cpu -c2 --offload-paths=gpu --offload=";
  const std::string script =
      "srun printenv SLURM_GPUS_ON_NODE; echo 1${SADVISE_MODE:+000000} >$SADVISE_PROGRESS";
  EXPECT_THAT(RunJob(options + "auto", script).output, HasSubstr("--offload=gpu"));
  EXPECT_EQ(RunJob(options + "auto", script).Field("Partition"), "cpu");
  const Job named = RunJob(options + "gpu", script);
  EXPECT_THAT(named.output, StartsWith("1\n")) << named.message;
  EXPECT_EQ(RecordOf(named).ending.work, 1e6);
  EXPECT_EQ(RecordOf(named).outcome, record::Outcome::kCompleted);
}

TEST_F(SiteTest, WhatNvmlShowsSizesAJobDownToOneGpuOrAPartOfOne) {
  SetRules(Format("{}drop_unused_gpus: true", kParts));
  const std::string script = Format("replay_profile {}; srun printenv SLURM_GPUS_ON_NODE",
                                    Quoted(Fixture("matrix_product.json")));
  const std::string watched = Format("--export=ALL,LD_LIBRARY_PATH={} --offload=auto ",
                                     Quoted(BuildFolder() / "tests/lib/idle-gpus"));
  const std::string many = watched + "-N1 --gpus=a100:4 --mem-per-gpu=1G";
  const std::string one = watched + "--gres=gpu:1 -x gpu3 --offload-paths=shared";
  const Job first = Submit(many, script);
  const Job small = Await(Submit(one, script));
  EXPECT_THAT(LinesWith("next run", Unwrapped(Await(first).output)), HasSubstr(" gpu:a100:1"));
  const Job fewer = RunJob(many, script);
  EXPECT_EQ(fewer.choice, "fewer_gpus trial");
  EXPECT_THAT(fewer.output, StartsWith("1\n")) << fewer.message;
  EXPECT_EQ(fewer.Field("MinMemoryNode"), "4G");
  EXPECT_THAT(small.output, HasSubstr("--exclude"));
  const Job part = RunJob(watched + "--gres=gpu:1 --offload=shared", script);
  EXPECT_EQ(part.Field("Partition"), "mig") << part.message;
  EXPECT_THAT(part.output, StartsWith("1\n"));
  EXPECT_EQ(RecordOf(part).outcome, record::Outcome::kCompleted);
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
  const auto up = [&](const char* choice) {
    return InCluster(
               Format(
                   "srun -p cpu --offload={} --offload-paths=gpu sh -c 'echo $SLURM_GPUS_ON_NODE.'",
                   choice))
        .out;
  };
  EXPECT_EQ(up("auto") + up("auto") + up("gpu"), ".\n.\n1.\n");
  const Ran shown = InCluster(
      "srun -G1 --offload=batch sh -c 'scontrol show job $SLURM_JOB_ID' | grep Comment=sadv");
  EXPECT_THAT(shown.out, HasSubstr("sadvise/1"));
  EXPECT_THAT(shown.out, testing::Not(ContainsRegex("SADVISE|batch|token|identity")));
  const Ran kept = InCluster("srun -G1 --offload=cpu printenv SLURM_JOB_PARTITION");
  EXPECT_EQ(kept.out, "gpu\n");
  EXPECT_THAT(kept.err, HasSubstr("salloc"));
}

TEST_F(SiteTest, AnArrayGetsOneReportAndMovesOnlyAfterASmallTrial) {
  const std::string options = "-G1 --offload=auto --offload-paths=cpu ";
  const std::string script = "echo done; exit $((SLURM_ARRAY_TASK_ID == 7))";
  Await(Submit(options + "--offload-tag=other --array=5-9 -o task.%a", script));
  const std::string output = scratch_.Shell("cat task.*").out;
  const std::string summary = LinesWith("task 7", output);
  EXPECT_THAT(summary, ContainsRegex(" 5 .* 1 .*task 7"));
  EXPECT_THAT(WithoutNumbers(summary), IsGolden("job/summary of an array"));
  EXPECT_EQ(output.find("sadvise: job "), output.rfind("sadvise: job "));

  RunSlowly(options, script);
  const std::string large = options + "-H --array=1-500";
  EXPECT_THAT(Submit(large, script).Told(), IsGolden("submission/large array"));
  EXPECT_EQ(RunJob(options + "--array=1-2", script).choice, "cpu trial");
  EXPECT_EQ(Submit(large, script).choice, "cpu");
}

class LuaModule : public SlurmTest {
 protected:
  static void SetUpTestSuite() { Start("lua"); }
};

TEST_F(LuaModule, DoesWhatThePluginDoesInsideTheSitesScript) {
  for (const char* request : {"-G1 --export=NONE", "--gres=mps:20"}) {
    const Job job = RunJob(Format("--offload=cpu {}", request), kShow);
    EXPECT_THAT(job.Told(), IsGolden("submission/CPUs by name"));
    EXPECT_THAT(job.output, StartsWith("cpu cpu.\n"));
  }
  EXPECT_NE(InCluster("sbatch -J forbidden --offload=cpu -G1 --wrap true").exit_code, 0);
  EXPECT_THAT(InCluster("sadvise doctor").out, ContainsRegex("ok +job_submit +job_submit.lua"));
  Service("stop");
  EXPECT_THAT(RunJob("--offload=cpu -G1", kShow).output, StartsWith("gpu .\n"));
}

}  // namespace
}  // namespace sadvise
