// A changed run that goes wrong starts again as submitted. Runs as submitted are made to look slow.
#include <csignal>
#include <ranges>

#include "tests/cluster/site.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kTried = "--offload=auto --offload-paths=cpu ";

// It leaves a result, unless it is changed and `on_cpus` keeps it from that.
std::string Unless(const std::string& on_cpus) {
  return Format("if [ -n \"$SADVISE_MODE\" ]; then {}; fi; seq 50000 >result-$SLURM_JOB_ID",
                on_cpus);
}

class RollbackTest : public SiteTest {
 protected:
  // In a folder of its own, so that several can run at once.
  std::string InFolder(const std::string& name) const {
    std::filesystem::create_directory(scratch_.path() / name);
    return Format("-G1 {} --chdir={} -o {}/slurm-%j.out", kTried, name, scratch_.path().string());
  }

  void ExpectWentBack(const Job& job, const std::string& folder) const {
    EXPECT_EQ(job.Field("JobState") + " " + job.Field("Partition") + " " + job.Field("Restarts"),
              "COMPLETED gpu 1")
        << folder << job.message << job.output;
    EXPECT_EQ(TextOf(scratch_.path() / folder / ("result-" + job.id)).size(), 288'894) << folder;
    EXPECT_EQ(RecordOf(job).outcome, record::Outcome::kFailed) << folder;
    EXPECT_THAT(WithoutNumbers(job.output), HasSubstr(Golden("job/second start"))) << folder;
  }
};

TEST_F(RollbackTest, ATrialThatFailsFallsShortOrOverrunsStartsAgainAndIsNotRepeated) {
  const std::map<std::string, std::string> faults{
      {"exits", "exit 1"},
      {"terminated", "exit 143"},
      {"killed", "kill -9 $$"},
      {"skips", "echo no GPU; exit"},
      {"stops-early", "seq 20000 >result-$SLURM_JOB_ID; exit"},
      {"loses-a-step", "srun false; exit 0"},
      {"overruns", "sleep 300"},
      {"nears-its-limit", "sleep 300"}};
  std::map<std::string, Job> trials;
  const auto options = [&](const std::string& name) { return InFolder(name) + " -t1"; };
  for (const auto& [name, fault] : faults)
    RunSlowly(options(name), Unless(fault), getuid(), name == "nears-its-limit" ? 30 : 2);
  for (const auto& [name, fault] : std::views::reverse(faults))
    trials[name] = Submit(options(name), Unless(fault));
  for (const auto& [name, fault] : faults) {
    ExpectWentBack(Await(trials[name]), name);
    EXPECT_EQ(RecordOf(trials[name]).ending.overran, fault == "sleep 300") << name;
    EXPECT_EQ(Submit("-H " + options(name), Unless(fault)).choice, "none");
  }
}

TEST_F(RollbackTest, ItKeepsItsRequestItsDependantsAndItsFirstOutputWithTheServiceDown) {
  SetRules("gpu_features: a100");
  const uid_t owner = SiteHas("SlurmUser=daemon") ? 2 : getuid();  // if it can, one without rights
  const std::string options = Format("{} -G1 -c2 -C a100 --mem-per-gpu=2G {} -e errors",
                                     owner == 2 ? "--uid=bin --gid=bin" : "", kTried);
  const std::string script =
      "srun sh -c 'echo $SLURM_JOB_PARTITION $SLURM_GPUS_ON_NODE $SLURM_CPUS_PER_TASK'; "
      "echo mode=$SADVISE_MODE. >&2; " +
      Unless("exit 1");
  RunSlowly(options, script, owner);
  const Job trial = Submit("-H " + options, script);
  const Job dependant = Submit("-p cpu -d afterok:" + trial.id, "wc -l <result-" + trial.id);
  ASSERT_EQ(kill(std::stoi(TextOf(SiteFile("pids/sadvise"))), SIGKILL), 0);
  InCluster("scontrol release " + trial.id);
  const Job again = Await(trial);
  EXPECT_EQ(again.output, "gpu 1 2\n");
  EXPECT_EQ(TextOf(scratch_.path() / Format("slurm-{}.out.first-start", trial.id)), "cpu 16\n");
  EXPECT_THAT(TextOf(scratch_.path() / "errors"),
              testing::ContainsRegex("^mode=cpu.\nsadvise: .*\nmode=.\nsadvise: job"));
  EXPECT_EQ(again.Field("Restarts") + again.Field("Features"), "1a100");
  EXPECT_EQ(Await(dependant).output, "50000\n");
  Service("start");
  const Job next = Submit("-H " + options, script);
  EXPECT_THAT(next.Told(), IsGolden("submission/a trial failed"));
  EXPECT_THAT(next.message, HasSubstr("job " + trial.id));
}

TEST_F(RollbackTest, OnlyTheTasksOfASettledArrayThatGoWrongGoBackEvenWithoutASpool) {
  const std::string script = Unless("[[ $SLURM_ARRAY_TASK_ID != [24] ]] || exit 0");
  const std::string options = InFolder("array");
  RunSlowly(options, script);
  EXPECT_EQ(RunJob(options, script).Field("Partition"), "cpu");
  const Job array = Submit(options + " -H --array=1-4", script);
  EXPECT_EQ(array.choice, "cpu");
  InCluster(Format("rm -r array/* {0} && touch {0}; scontrol release {1}",
                   SiteFile("spool").string(), array.id));
  Await(array);
  EXPECT_EQ(InCluster("squeue -h -t all -r -S i -o '%K %T %P' -j " + array.id).out,
            "1 COMPLETED cpu\n2 COMPLETED gpu\n3 COMPLETED cpu\n4 COMPLETED gpu\n");
  EXPECT_EQ(ListFolder(scratch_.path() / "array", "result-").size(), 4);
}

TEST_F(RollbackTest, OtherChangesGoBackOnceButACancelledJobStaysCancelled) {
  SetRules("stage: apply\ndefault: auto\ndrop_unused_gpus: true");
  const std::string script =
      "[ -e go ] || exit 0; srun printenv SLURM_GPUS_ON_NODE; echo $SADVISE_MODE.; exit 3";
  const std::string batch = "-G1 --offload=auto --offload-paths=batch --open-mode=append";
  const std::string unasked = "--gres=gpu:3";
  const std::string moved = Format("-G1 {} --offload-tag=moved", kTried);
  for (const std::string& job : {batch, unasked, moved}) RunSlowly(job, script);
  scratch_.Write("go", "");
  const Job batched = Submit(batch, script);
  const Job fewer = Submit(unasked, script);
  const Job cancelled = Submit(moved, "trap 'exit 1' TERM; touch up; sleep 100 & wait");
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.path() / "up"); }));
  InCluster("scancel " + cancelled.id);
  for (const Job& job : {Await(batched), Await(fewer)})
    EXPECT_EQ(job.Field("Restarts") + " " + job.Field("ExitCode"), "1 3:0");
  const std::string both_starts = Await(batched).output;
  EXPECT_THAT(both_starts, testing::ContainsRegex("^1\nbatch.\nsadvise: .*\n1\n\\.\n"));
  const std::string first_start = both_starts.substr(0, both_starts.find("\n1\n.\n"));
  EXPECT_THAT(WithoutNumbers(first_start.substr(first_start.rfind('\n') + 1)),
              IsGolden("job/second start"));
  EXPECT_EQ(Await(fewer).output, "3\n.\n");
  EXPECT_EQ(Await(cancelled).Field("Restarts"), "0");
  EXPECT_EQ(RecordOf(cancelled).outcome, record::Outcome::kStopped);
}

TEST_F(RollbackTest, ASecondStartIsToldOfItsTasksAndCoresAsTheJobWasAsSubmitted) {
  const std::string script =
      Unless("exit 1") +
      "; echo $SLURM_NTASKS,$SLURM_TASKS_PER_NODE,$SLURM_CPUS_PER_TASK,$SLURM_CPUS_ON_NODE >told";
  std::map<std::string, std::pair<Job, std::string>> trials;
  for (const std::string request : {"--cpus-per-gpu=4", "--exclusive", "-c3", "-N1 -n2"}) {
    const std::string folder = Format("layout{}", trials.size());
    RunSlowly(InFolder(folder) + " " + request, script);
    const std::string told = TextOf(scratch_.path() / folder / "told");
    trials[folder] = {Submit(InFolder(folder) + " " + request, script), told};
  }
  for (const auto& [folder, trial] : trials) {
    ExpectWentBack(Await(trial.first), folder);
    EXPECT_EQ(TextOf(scratch_.path() / folder / "told"), trial.second) << folder;
  }
}

TEST_F(RollbackTest, EachTaskOfAnArrayIsHeldToItsOwnWorkAndTheirOneOutputLosesNothing) {
  const std::string options = InFolder("tasks") + " --array=0-1 -o ../all";
  const std::string script = Format(
      "echo task $SLURM_ARRAY_TASK_ID on $SLURM_JOB_PARTITION; [ $SLURM_ARRAY_TASK_ID = 1 ] || "
      "exit 0; "
      "[ -z \"$SADVISE_MODE\" ] || exit 0; replay_profile {}; seq 5000 >result",
      Quoted(Fixture("array_add.json")));
  RunJob(options, script);
  std::filesystem::remove(scratch_.path() / "tasks/result");
  EXPECT_EQ(RunJob(options, script).choice, "cpu trial");
  EXPECT_EQ(TextOf(scratch_.path() / "tasks/result").size(), 23'893);
  const std::string output = TextOf(scratch_.path() / "all");
  EXPECT_THAT(WithoutNumbers(output), HasSubstr(Golden("job/second start")));
  EXPECT_THAT(output, testing::AllOf(HasSubstr("task 1 on gpu"), Not(HasSubstr("task 0 on gpu"))));
}

TEST_F(RollbackTest, ATrialThatOnlyHadNoCacheToFillIsClearedByItsSecondStart) {
  const std::string script = Format(
      "[ -e cache ] || seq 200000 >cache; [ -n \"$SADVISE_MODE\" ] || replay_profile {}; seq 5000 "
      ">result",
      Quoted(Fixture("array_add.json")));
  std::string places;
  for (int run = 0; run < 3; ++run) {
    const Job job = RunJob(InFolder("cached"), script);
    places += job.Field("Partition") + job.Field("Restarts");
  }
  EXPECT_EQ(places, "gpu0gpu1cpu0");
}

TEST_F(RollbackTest, ATrialWhoseNodeCannotRecordItIsStillNotRepeated) {
  const std::string staging = SiteFile("stage");
  const std::string script = Unless(Format("mv {0}.away {0}; exit 1", staging));
  RunSlowly(InFolder("unrecorded"), script);
  std::filesystem::rename(staging, staging + ".away");
  ExpectWentBack(RunJob(InFolder("unrecorded"), script), "unrecorded");
  EXPECT_THAT(Submit("-H " + InFolder("unrecorded"), script).Told(),
              IsGolden("submission/a trial failed"));
}

TEST_F(RollbackTest, ASilentJobSettlesOnceItsOwnerConfirmsIt) {
  const std::string options = InFolder("silent");
  const Job first = RunSlowly(options, "srun true");
  const Job trial = RunJob(options, "srun true");
  EXPECT_EQ(trial.Field("Partition"), "cpu");
  EXPECT_THAT(trial.output, HasSubstr("sadvise confirm " + trial.id));
  EXPECT_EQ(Submit("-H " + options, "srun true").choice, "none");
  EXPECT_EQ(InCluster("sadvise confirm " + first.id).exit_code, 1);
  EXPECT_EQ(InCluster("sadvise confirm " + trial.id).exit_code, 0);
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(RunJob(options, "srun true").Field("Partition"), "cpu");
}

TEST_F(RollbackTest, ThereIsNoTrialWhereTheSiteWouldRefuseTheUpdate) {
  const std::string lua = TextOf(SiteFile("job_submit.lua"));
  const auto use = [&](const std::string& text) {
    ASSERT_TRUE(WriteFile(SiteFile("job_submit.lua"), text, 0644));
    static int version = 0;  // Slurm reads it again only if its time has changed
    InCluster(Format("touch -d '{} minutes' {}", ++version, SiteFile("job_submit.lua").string()));
  };
  int count = 0;
  for (const char* rule :
       {"return slurm.ERROR", "if job.tres_per_node then return 2002 end",
        "if job.partition and job.partition ~= old.partition then return 2002 end"}) {
    use(Format("{}function slurm_job_modify(job, old) do {} end return slurm.SUCCESS end", lua,
               rule));
    const std::string options = InFolder(Format("refused{}", ++count));
    RunSlowly(options, Unless("exit 1"));
    const Job job = RunJob(options, Unless("exit 1"));
    EXPECT_EQ(job.Field("JobState") + job.Field("Restarts"), "COMPLETED0") << rule;
    EXPECT_THAT(job.message, HasSubstr("--offload=cpu")) << rule;
  }

  // No dry run can show a rule for waiting jobs alone. Such a job must not run wrongly again.
  use(lua +
      "function slurm_job_modify(job, old) return job.partition and old.job_state % 256 == 0 "
      "and slurm.ERROR or slurm.SUCCESS end");
  RunSlowly(InFolder("late"), Unless("exit 0"));
  const Job held = Submit(InFolder("late"), Unless("exit 0"));
  const Path kept = scratch_.path() / Format("slurm-{}.out", held.id);
  ASSERT_TRUE(
      Eventually([&] { return TextOf(kept).find("scontrol update") != std::string::npos; }));
  use(lua);
  EXPECT_EQ(InCluster("squeue -ho %Q -j " + held.id).out, "0\n");
  InCluster(
      Format("until [ $(squeue -ho %T -j {0}) = PENDING ]; do sleep 0.1; done; "
             "grep '^  scontrol' {1} | sh; scontrol update job={0} StartTime=now+2",
             held.id, kept.string()));
  EXPECT_EQ(Await(held).Field("Partition"), "gpu");
}

// The long form is in docs/measurements.md.
TEST(Faults, NoJobIsLostWhateverBreaks) {
  if (getuid() != 0 || access("/dev/fuse", R_OK | W_OK) != 0)
    GTEST_SKIP() << "needs root and /dev/fuse";
  const Ran ran = Scratch().Shell(Quoted(SourceFolder() / "tests/cluster/faults.py") + " 64 1",
                                  std::chrono::minutes(10));
  ASSERT_EQ(ran.exit_code, 0) << ran;
  const Json counts = Json::parse(ran.out);
  EXPECT_EQ(counts.at("jobs"), 64);
  EXPECT_EQ(counts.at("lost"), 0);
  EXPECT_GT(counts.value("completed_on_cpus", 0), 0) << ran;
}

class NoRequeue : public RollbackTest {
 protected:
  static void SetUpTestSuite() { StartWith("", "echo JobRequeue=0 >>slurm.conf"); }
};

TEST_F(NoRequeue, OnlyAJobThatAsksToBeRequeuedGetsATrial) {
  RunSlowly(InFolder("job"), Unless("exit 1"));
  EXPECT_THAT(Submit(InFolder("job") + " -H", Unless("exit 1")).message, HasSubstr("--requeue"));
  ExpectWentBack(RunJob(InFolder("job") + " --requeue", Unless("exit 1")), "job");
}

}  // namespace
}  // namespace sadvise
