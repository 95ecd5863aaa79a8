// What the options do to a job, and what they leave alone.
#include <gmock/gmock.h>

#include "tests/support/golden.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Submission = SlurmTest;

constexpr const char* kShowMode = "srun /bin/sh -c 'echo $SADVISE_MODE $SLURM_CPUS_PER_TASK'";

TEST_F(Submission, AJobWithoutTheOptionIsUntouched) {
  for (const char* option : {"", "--offload=off"}) {
    const Job job = RunJob(Format("--gres=gpu:1 {}", option),
                           "srun env | grep -E '^(SLURM_)?SADVISE_[MST]|^CUDA_INJ'; echo done");
    EXPECT_EQ(job.message, "");
    EXPECT_EQ(job.output, "done\n");
  }
  EXPECT_THAT(ListFolder(SiteFile("spool")), testing::IsEmpty());
}

TEST_F(Submission, AMistypedOptionIsRefusedWithTheRemedy) {
  const Ran ran = InCluster("sbatch --offload=fast --wrap true");
  EXPECT_NE(ran.exit_code, 0);
  EXPECT_THAT(ran.err, HasSubstr(Golden("options/unknown choice")));
}

TEST_F(Submission, EveryWayOfAskingForAGpuMovesToCpusWithSrunIntact) {
  std::vector<std::pair<std::string, Job>> jobs;
  for (const char* request :
       {"--gres=gpu:1", "--gres=gpu", "-G1", "--gpus-per-node=1", "-n1 --gpus-per-task=1",
        "--gpus=1 --cpus-per-gpu=4 --mem-per-gpu=2G", "--gres=gpu:1 --gpu-bind=closest -c2",
        "--gres=gpu:1 --export=NONE", "-N1 --gpus=1 --ntasks-per-gpu=1", "-p gpu --exclusive"}) {
    jobs.emplace_back(request, Submit(Format("--offload=cpu {}", request), kShowMode));
  }
  for (const auto& [request, submitted] : jobs) {
    const Job job = Await(submitted);
    EXPECT_EQ(job.Field("Partition"), "cpu") << request << job.message;
    EXPECT_THAT(job.output, StartsWith("cpu 16\n")) << request;
  }
}

TEST_F(Submission, AMoveKeepsTheLimits) {
  const Job job = RunJob("--offload=cpu --gres=gpu:1 --time=77 --mem=3G", kShowMode);
  EXPECT_EQ(job.Field("TimeLimit"), "01:17:00");
  EXPECT_EQ(job.Field("MinMemoryNode"), "3G");
  EXPECT_THAT(job.Field("TRES"), Not(HasSubstr("gpu")));
}

TEST_F(Submission, AJobThatCannotMoveRunsAsSubmittedAndHearsWhy) {
  const Job tied = RunJob("--offload=cpu --gres=gpu:1 --nodelist=gpu2", "true");
  EXPECT_THAT(tied.Told(), IsGolden("submission/--nodelist"));
  EXPECT_EQ(tied.Field("NodeList"), "gpu2");
  EXPECT_THAT(Submit("-H --offload=cpu -G1 -O -N1 -n4", "true").message, HasSubstr("--overcommit"));
  const Job inner = RunJob("--offload=cpu --gres=gpu:1", "srun --gres=gpu:1 true");
  EXPECT_THAT(inner.Told(), IsGolden("submission/a step asks for GPUs"));
  EXPECT_EQ(inner.Field("JobState"), "COMPLETED");
}

TEST_F(Submission, OptionsWorkAsSbatchLines) {
  const Job job =
      RunJob("", "#SBATCH --offload=batch --gres=gpu:1\nsrun printenv SADVISE_MODE SADVISE_BATCH");
  EXPECT_THAT(job.output, StartsWith("batch\n64\n"));
}

TEST_F(Submission, ParsableOutputIsTheJobIdAlone) {
  EXPECT_THAT(InCluster("sbatch --parsable --offload=auto --wrap true 2>&1").out,
              testing::MatchesRegex("[0-9]+\n"));
}

TEST_F(Submission, AJobDoesNotInheritTheChoiceOfTheJobThatSubmitsIt) {
  scratch_.Write("inner.sh",
                 "#!/bin/sh\n#SBATCH -p gpu -N2 --gres=gpu:1 -o inner\n"
                 "srun echo $SLURM_JOB_PARTITION $SADVISE_MODE $SLURM_CPUS_PER_TASK");
  const Job outer = RunJob("--offload=cpu --gres=gpu:1 --mem-per-gpu=1G", "sbatch --wait inner.sh");
  EXPECT_EQ(outer.Field("Partition"), "cpu");
  EXPECT_EQ(TextOf(scratch_.path() / "inner"), "gpu\ngpu\n");
}

TEST_F(Submission, AJobThatAnotherSubmitsCanMove) {
  for (const char* memory : {"", "--mem-per-gpu=1G"}) {
    RunJob("-p cpu",
           Format("sbatch -W -p gpu --gres=gpu:1 {} --offload=cpu -o inner --wrap 'srun echo ok'",
                  memory));
    EXPECT_THAT(TextOf(scratch_.path() / "inner"), StartsWith("ok\nsadvise: job")) << memory;
  }
}

TEST_F(Submission, AMovedJobRunsItsProgramOnceAndKeepsItsMemoryForEachCore) {
  scratch_.Write("inner.sh", "#!/bin/sh\nsrun -c4 --mem-per-cpu=2G echo $SLURM_MEM_PER_CPU");
  const Job job = RunJob("--offload=cpu --gres=gpu:1 -c4 --mem-per-cpu=2G",
                         "./inner.sh; srun -c $SLURM_CPUS_PER_TASK --mem-per-cpu=2G echo all");
  EXPECT_EQ(job.Field("Partition"), "cpu");
  EXPECT_THAT(job.output, StartsWith("2048\nall\nsadvise: job"));
}

TEST_F(Submission, AMoveThatTheUserUndoesIsForgotten) {
  const Job job =
      Submit("--hold --offload=cpu --gres=gpu:1", "srun sh -c 'echo mode=$SADVISE_MODE.'");
  const std::string undo =
      Format("scontrol update job={0} partition=gpu gres=gpu:1 && scontrol release {0}", job.id);
  ASSERT_TRUE(Eventually([&] { return InCluster(undo).exit_code == 0; }));  // Slurm may be busy
  EXPECT_THAT(Await(job).output, StartsWith("mode=.\n"));
  EXPECT_FALSE(std::filesystem::exists(SiteFile("spool") / std::to_string(getuid()) / "runs"));
}

TEST_F(Submission, NoOptionIsWithoutAWord) {
  const Job job = RunJob("--offload-paths=cpu", "srun --offload=advise true");
  EXPECT_THAT(job.Told(), IsGolden("submission/options without --offload"));
  EXPECT_THAT(job.output, HasSubstr("sadvise report " + job.id));
}

TEST_F(Submission, StepsOnSeveralNodesMakeOneReport) {
  const Job job = RunJob("--offload=advise -p cpu -N3", "srun true; srun -N1 true; exit 5");
  EXPECT_EQ(job.Field("ExitCode"), "5:0");
  EXPECT_THAT(job.output, StartsWith(Format("sadvise: job {} ", job.id)));
  EXPECT_THAT(job.output, EndsWith(Format("sadvise report {}\n", job.id)));
  const Path folder = SiteFile("spool") / std::to_string(getuid()) / job.id;
  EXPECT_EQ(ListFolder(folder, "node.").size(), 5);
  EXPECT_EQ(ReportOn(job).at("verdict"), "unknown");
  EXPECT_EQ(Json::parse(TextOf(folder / "report.json")).at("options"), ReportOn(job).at("options"));
  ExpectNoStagingFolder();
}

TEST_F(Submission, AStepThatEndsJustAfterTheScriptCountsAndLeavesNothingBehind) {
  const Job job = RunJob("--offload=advise -p cpu", R"(
mkfifo script-ended
srun sh -c 'read word <script-ended; head -c 3000000 /dev/zero >/dev/null' &
exec 3>script-ended)");
  const Path folder = SiteFile("spool") / std::to_string(getuid());
  EXPECT_EQ(ListFolder(folder / job.id, "node.").size(), 2);
  const Json record = Json::parse(TextOf(ListFolder(folder / "runs").at(0)));
  EXPECT_GE(record.at("ending").at("signs").at("written_bytes"), 2'900'000);
  ExpectNoStagingFolder();
}

TEST_F(Submission, SrunAndSallocAdviseOnStandardError) {
  for (const char* command :
       {"srun --offload=advise echo done", "salloc -Q --offload=advise srun echo done"}) {
    const Ran ran = InCluster(command);
    EXPECT_EQ(ran.out, "done\n");
    EXPECT_THAT(ran.err, StartsWith("sadvise: job ")) << command;
    EXPECT_EQ(ran.err.rfind("sadvise: job "), 0);
  }
}

TEST_F(Submission, ACancelledJobGetsAReportOfAllItsStepsAndIsNoSuccessWhateverItsExitCode) {
  scratch_.Write("step.sh", "#!/bin/bash\ntrap 'sleep 1; exit' TERM; touch up; sleep 100 & wait");
  const Job job = Submit("--offload=advise", "trap 'exit 0' TERM; srun step.sh & wait");
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.path() / "up"); }));
  InCluster("scancel " + job.id);
  const std::string output = Await(job).output;
  const std::string note = ReportOn(job).at("notes").at(0);
  EXPECT_THAT(note, IsGolden("job/cancelled"));
  EXPECT_THAT(output, HasSubstr(note));
  const Path folder = SiteFile("spool") / std::to_string(getuid());
  EXPECT_THAT(TextOf(folder / "runs" / (job.id + ".0.json")), HasSubstr(R"("outcome":"stopped")"));
  EXPECT_GE(std::filesystem::last_write_time(folder / job.id / "report.txt"),
            std::filesystem::last_write_time(ListFolder(folder / job.id, "node.0.0.").at(0)));
}

// Under cgroup v1 Slurm signals the tasks alone, and not the sampler.
TEST_F(Submission, ACancellationIsRecognisedWithoutTheSampler) {
  const Job job =
      Submit("--offload=advise",
             "children() { cat /proc/$1/task/*/children; }\n"
             "until [ -e $SADVISE_STAGE/usage.json ]; do sleep 0.05; done\n"
             "for pid in $(children $PPID); do [ $pid = $$ ] || kill -9 $(children $pid); done\n"
             "trap 'exit 0' TERM; touch ready; sleep 100 & wait");
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.path() / "ready"); }));
  InCluster("scancel " + job.id);
  Await(job);
  const Path records = SiteFile("spool") / std::to_string(getuid()) / "runs";
  EXPECT_EQ(Json::parse(TextOf(records / (job.id + ".0.json"))).at("outcome"), "stopped");
}

TEST_F(Submission, AStepIsProfiledWhateverVariablesItsScriptClears) {
  for (const char* clear : {"unset ${!SLURM_SPANK*} ${!_SLURM_*} ${!SLURM_SADVISE*}; srun",
                            "env -i SLURM_CONF=$SLURM_CONF $(which srun) --jobid=$SLURM_JOB_ID"}) {
    const Job job = RunJob("--offload=batch --offload-trace=full -G1 -N1",
                           Format("{} -n1 /usr/bin/printenv SADVISE_TRACE SADVISE_MODE", clear));
    EXPECT_THAT(job.output, StartsWith("full\nbatch\n")) << clear;
  }
}

TEST_F(Submission, TheValueOfAnExportedVariableIsKeptNowhere) {
  RunJob("--offload=auto -G1 --export='ALL,TOKEN=hunter two,N=1'",
         "#SBATCH --export=ALL,OTHER=hunter3\necho $TOKEN >/dev/null");
  const Path site = SiteFile("");
  EXPECT_NE(InCluster(Format("grep -r TOKEN {}/audit", site.string())).out, "");
  EXPECT_EQ(InCluster(Format("cd {}; grep -rlE 'hunter| two' audit spool index* log/sadvise.log",
                             site.string()))
                .out,
            "");
}

TEST_F(Submission, TimeForWhichAJobIsSuspendedIsNotRunTime) {
  const Job job = Submit("--offload=advise", "touch up; until [ -e go ]; do sleep 0.1; done");
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.path() / "up"); }));
  ASSERT_EQ(InCluster(Format("scontrol suspend {0} && sleep 5 && scontrol resume {0} && touch go",
                             job.id))
                .exit_code,
            0);
  Await(job);
  const Path folder = SiteFile("spool") / std::to_string(getuid()) / job.id;
  const Json part = Json::parse(TextOf(ListFolder(folder, "node.").at(0)));
  const double span =
      (part.at("end_unix_ns").get<double>() - part.at("start_unix_ns").get<double>()) / 1e9;
  EXPECT_LE(ReportOn(job).at("wall_seconds").get<double>(), span - 4.9);
}

TEST_F(Submission, AnotherUsersJobPublishesAsThatUser) {
  const std::string as_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups";
  if (InCluster(as_nobody + " sadvise --version").exit_code != 0) {
    GTEST_SKIP() << "needs root, and a build that others can read";
  }
  const Ran ran =
      InCluster(as_nobody + " sbatch --wait --offload=cpu --gres=gpu:1 -o out --wrap 'srun id -u'");
  EXPECT_THAT(Job{.message = ran.err}.Told(), IsGolden("submission/CPUs by name")) << ran;
  EXPECT_THAT(TextOf(scratch_.path() / "out"), StartsWith("65534\nsadvise: job"));
  EXPECT_EQ(
      InCluster(Format("find {} -mindepth 1 -printf '%U\\n' | sort -u", SiteFile("spool").string()))
          .out,
      "65534\n");
}

}  // namespace
}  // namespace sadvise
