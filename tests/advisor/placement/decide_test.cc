#include "advisor/placement/decide.h"

#include <gmock/gmock.h>

#include "advisor/assess/conclusion.h"
#include "advisor/slurm/queue.h"
#include "tests/advisor/site.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

class Deciding : public testing::Test, protected Scene {
 protected:
  record::RunRecord& Add(ExecutionPath way, double seconds,
                         record::Outcome outcome = record::Outcome::kCompleted) {
    return now.records.emplace_back(
        record::RunRecord{.job = 42, .way = way, .outcome = outcome, .measured = Taking(seconds)});
  }
  record::RunRecord& First() { return now.records.front(); }

  // The tasks 1, 2, ... of an array of `count`.
  void AddTasks(ExecutionPath way, const std::vector<double>& seconds, std::uint64_t count) {
    const std::string token = std::to_string(now.records.size());
    for (std::uint32_t i = 0; i < seconds.size(); ++i) {
      record::RunRecord& task = Add(way, seconds[i]);
      task.token = token;
      task.cpu = Taking(seconds[i] / 5, Basis::kModelled);
      task.submission.array_tasks = count;
      task.ending = Rehearsed();
      task.ending.array_job = 40;
      task.ending.array_task = i + 1;
    }
  }

  // `reason` names a golden message.
  void ExpectUnchanged(const std::string& reason) const {
    const placement::Decision decision = Decided();
    EXPECT_THAT(decision.explanation, IsGolden("decision/" + reason));
    EXPECT_EQ(decision.edit.move.partition, "");
    EXPECT_FALSE(decision.edit.environment.contains(kModeVariable));
  }
};

TEST_F(Deciding, APredictionEarnsATrialAndOnlyAMeasurementSticks) {
  EXPECT_THAT(Decided().explanation, IsGolden("decision/trial on CPUs"));
  EXPECT_TRUE(Decided().starts_trial);
  Add(ExecutionPath::kCpu, 30);
  EXPECT_THAT(Decided().explanation, IsGolden("decision/settled on CPUs"));
  EXPECT_FALSE(Decided().starts_trial);
}

TEST_F(Deciding, OnlyDeclaredPathsAreTaken) {
  request.options["offload-paths"] = "cpu,batch";
  EXPECT_EQ(Decided().edit.environment.at(kModeVariable), "batch");
  EXPECT_EQ(Decided().edit.environment.at(kBatchVariable), "256");
  EXPECT_EQ(Decided().edit.move.partition, "");
  request.options.erase("offload-paths");
  ExpectUnchanged("no better path");
}

TEST_F(Deciding, APathThatMightBeTooSlowIsRefusedByTheLimitsName) {
  First().cpu->high = 660;  // halfway there from 20 s, on a logarithmic scale, is 115 s
  EXPECT_EQ(Decided().change, record::Change::kCpu);
  policy.criteria.max_slowdown = 1.1;
  ExpectUnchanged("might be too slow");
}

TEST_F(Deciding, ThereIsOneTrialAtATime) {
  now.trial_under_way = true;
  ExpectUnchanged("trial under way");
}

TEST_F(Deciding, OneBadRunRevokesAChoice) {
  Add(ExecutionPath::kCpu, 30);
  Add(ExecutionPath::kCpu, 1, record::Outcome::kFailed);
  ExpectUnchanged("failed");
}

TEST_F(Deciding, ATrialThatWasSlowerIsNotRepeated) {
  Add(ExecutionPath::kCpu, 130);
  ExpectUnchanged("no better path");
}

TEST_F(Deciding, ACancelledTrialProvesNothingUnlessItHadAlreadyLost) {
  Add(ExecutionPath::kCpu, 5, record::Outcome::kStopped);
  EXPECT_TRUE(Decided().starts_trial);
  Add(ExecutionPath::kCpu, 150, record::Outcome::kStopped).submission.max_slowdown = 3;
  EXPECT_TRUE(Decided().starts_trial);
  now.records.back().submission.max_slowdown = 1.5;
  ExpectUnchanged("failed");
  policy.criteria.max_slowdown = 3;
  EXPECT_EQ(Told().submission.max_slowdown, 3);
}

TEST_F(Deciding, TwoCancelledTrialsInARowEndTheTrying) {
  for (const bool again : {true, false}) {
    record::RunRecord& trial = Add(ExecutionPath::kCpu, 5, record::Outcome::kStopped);
    trial.submission.trial = trial.ending.stopped = true;
    EXPECT_EQ(Decided().starts_trial, again);
  }
}

TEST_F(Deciding, EvidenceExpires) {
  now.unix_seconds = 30 * 86'400 + 1;
  ExpectUnchanged("first run");
}

TEST_F(Deciding, AdviceUnreachableJobsAndOutagesChangeNothing) {
  request.options["offload"] = "advise";
  ExpectUnchanged("advice only");
  request = GpuJob();
  request.script.clear();
  ExpectUnchanged("no script");
  request = GpuJob();
  request.options["offload"] = "cpu";
  now.outage = "the spool is not writable";
  ExpectUnchanged("outage");
}

TEST_F(Deciding, ASettledJobIsTracedOneRunInEightOrWhenAsked) {
  request.options.erase("offload-paths");
  const auto traced = [&] { return !Decided().edit.environment.contains(kCarriedTraceVariable); };
  EXPECT_TRUE(traced());
  First().agreeing_runs = 3;
  EXPECT_FALSE(traced());
  First().untraced_runs = 7;
  EXPECT_TRUE(traced());
  First().untraced_runs = 0;
  request.options["offload-trace"] = "sampled";
  EXPECT_TRUE(traced());
}

TEST_F(Deciding, ASuccessThatWasAlreadyUnderWayDoesNotUndoARevocation) {
  Add(ExecutionPath::kCpu, 1, record::Outcome::kFailed);
  Add(ExecutionPath::kCpu, 30).submission.settled = true;
  ExpectUnchanged("failed");
  Add(ExecutionPath::kCpu, 30);  // as its owner asked
  EXPECT_EQ(Decided().change, record::Change::kCpu);
}

TEST_F(Deciding, AChoiceLapsesWhenTheRequestDrifts) {
  First().submission = {.time_limit_minutes = 60, .memory_mb = 1000};
  request.time_limit_minutes = 90;
  EXPECT_EQ(Decided().change, record::Change::kCpu);
  request.memory_per_node_mb = 4000;
  ExpectUnchanged("first run");
}

TEST_F(Deciding, ALongQueueTakesTheGain) {
  slurm::EstimateWaits(
      slurm::ParseQueue(
          "7|1|cpu|PENDING|Priority|1000|1030|N/A\n8|1|cpu|PENDING|JobHeldUser|0|N/A|N/A"),
      1000, cluster);
  EXPECT_EQ(Decided().change, record::Change::kCpu);
  slurm::EstimateWaits(slurm::ParseQueue("7|1|cpu|PENDING|Resources|1000|1500|N/A"), 1000, cluster);
  ExpectUnchanged("long queue");
  slurm::EstimateWaits(slurm::ParseQueue("9|1|gpu|PENDING|Priority|400|N/A|N/A"), 1000, cluster);
  EXPECT_EQ(Decided().change, record::Change::kCpu);
}

TEST_F(Deciding, TheSitesWeightsDecideWhatIsCheaper) {
  policy.criteria.objective = model::Objective::kCost;
  First().cpu = Taking(100, Basis::kModelled, 16);
  EXPECT_EQ(Decided().change, record::Change::kCpu);
  cluster.partitions["gpu"].billing_weights = {slurm::ParseWeights("CPU=1,GRES/gpu=8")};
  ExpectUnchanged("no better path");
}

TEST_F(Deciding, ALargeArrayMovesOnlyAfterAWholeTrialAndIsSizedByItsWorstTask) {
  now.records.clear();
  AddTasks(ExecutionPath::kGpu, {10, 20, 200}, 3);
  request.array = "1-999:2%10";
  ExpectUnchanged("large array");
  request.array = "1,2";
  EXPECT_TRUE(Decided().starts_trial);
  EXPECT_DOUBLE_EQ(Decided().expected.value().seconds, 40);
  EXPECT_DOUBLE_EQ(Decided().baseline.value().seconds, 200);
  request.array = "1-500";
  AddTasks(ExecutionPath::kCpu, {4}, 2);
  ExpectUnchanged("large array");
  AddTasks(ExecutionPath::kCpu, {4, 4}, 2);
  EXPECT_THAT(Decided().explanation, IsGolden("decision/array settled on CPUs"));
  AddTasks(ExecutionPath::kCpu, {4, 4}, 500);
  now.records.back().outcome = record::Outcome::kFailed;
  ExpectUnchanged("failed");
}

TEST_F(Deciding, AJobThatRunsToItsLimitIsComparedByWorkOrNotAtAll) {
  request.time_limit_minutes = First().submission.time_limit_minutes = 2;
  First().measured = Taking(125, Basis::kMeasured, 33);
  First().outcome = record::Outcome::kStopped;
  ExpectUnchanged("no count of work");
  First().ending.work = 1000;
  EXPECT_TRUE(Decided().starts_trial);
  Add(ExecutionPath::kCpu, 125, record::Outcome::kStopped).submission.time_limit_minutes = 2;
  ExpectUnchanged("failed");
  now.records.back().ending.work = 500;
  ExpectUnchanged("no better path");
  now.records.back().ending.work = 5000;
  EXPECT_THAT(Decided().explanation, IsGolden("decision/settled by work done"));
}

TEST_F(Deciding, APartOfAGpuIsTheSmallestWithHeadroom) {
  policy = PolicyWith("shared: [{from: gpu, shards: 8, memory_gb: 80}]");
  request.options = {{"offload", "shared"}};
  const auto part_for = [&](const record::GpuUse& use) {
    First().gpus = use;
    const Move move = Decided().edit.move;
    return move.gres.empty() ? "" : move.gres.front();
  };
  EXPECT_EQ(part_for({1, 1, 8000, 0.05, 0.1}), "shard:1");
  EXPECT_EQ(part_for({1, 1, 9000, 0.05, 0.1}), "shard:2");
  EXPECT_EQ(part_for({1, 1, 8000, 0.9, 0.1}), "");
  EXPECT_EQ(part_for({1, 1, 8000, 0.05, 0.8}), "");  // it fills the link
  EXPECT_EQ(part_for({}), "");                       // not observed
}

TEST_F(Deciding, OnlyGpusThatWereSeenUnusedAreDroppedAndOnlyWhereThePolicyAllows) {
  request.options.erase("offload-paths");
  request.tres_per_node = "gres:gpu:a100:4";
  First().measured = Taking(100, Basis::kMeasured, 129);
  sadvise::Run run{.end_unix_ns = 100'000'000'000, .resources = {.gpus = 4}};
  run.observed.devices = {{.device = 1}};
  run.usage.gpus.assign(4, {.busy_share = 0});
  const auto decided = [&] {
    First().gpus = assess::Conclude(run, {}, record::Ticket{}, policy).record.gpus;
    return Decided();
  };
  EXPECT_EQ(decided().change, record::Change::kNone);
  policy.otherwise.drop_unused_gpus = true;
  EXPECT_THAT(decided().edit.move.gres, testing::ElementsAre("gpu:a100:2"));
  run.usage.gpus.pop_back();
  EXPECT_EQ(decided().change, record::Change::kNone);
}

TEST_F(Deciding, TheFirstRuleThatTakesAJobSetsItsStageAndDefault) {
  policy = PolicyWith(R"(rules:
  - {name: quiet, match: {name: 'exam*'}, stage: off}
  - {name: pilot, match: {group: users, partition: gpu}, except: {user: bob}, stage: shadow, default: auto}
  - {name: rest, match: {user: bob}, stage: advise})");
  ExpectUnchanged("shadow");
  EXPECT_EQ(Decided().shadowed, record::Change::kCpu);
  EXPECT_FALSE(Decided().starts_trial);
  request.options.clear();
  EXPECT_TRUE(Decided().edit.environment.contains(kQuietVariable));
  EXPECT_EQ(Decided().edit.message, "");
  user_info.name = "bob";
  EXPECT_EQ(Decided().edit, Edit{});
  request = GpuJob();
  ExpectUnchanged("a rule advises only");
  user_info = {};
  EXPECT_EQ(Job().rule.name, "perhaps pilot");
  EXPECT_EQ(Decided().change, record::Change::kNone);
  request.name = "exam 1";
  EXPECT_TRUE(Decided().edit.environment.contains(kOffVariable));
}

TEST_F(Deciding, AJobThatNeverAskedIsChangedOnlyAtAStatedStageAndIsNeverWrittenTo) {
  request.options.clear();
  const std::string rules = "default: auto\npaths: batch\n";
  for (const auto& [more, change] :
       {std::pair{"", record::Change::kNone},
        {"stage: apply", record::Change::kBatch},
        {"rules: [{name: a, match: {user: ada}}]", record::Change::kNone},
        {"rules: [{name: a, match: {user: ada}, stage: apply}]", record::Change::kBatch},
        {"rules: [{name: a, match: {user: bob}, stage: apply}]", record::Change::kNone}}) {
    policy = PolicyWith(rules + more);
    EXPECT_EQ(Decided().change, change) << more;
    EXPECT_TRUE(Decided().edit.environment.contains(kQuietVariable)) << more;
  }
  request.options["offload"] = "auto";
  EXPECT_EQ(Decided().change, record::Change::kBatch);
  EXPECT_FALSE(Decided().edit.environment.contains(kQuietVariable));
}

TEST_F(Deciding, TheOptionsOfSrunEndAtTheProgramsName) {
  const auto moves = [&](const std::string& line) {
    request.script = "#!/bin/sh\n" + line;
    return Decided().change == record::Change::kCpu;
  };
  for (const char* line :
       {"srun -u python3 -c 'print(1)'", "srun --unbuffered python3 -c 1", "srun -n1 python3 -c 1",
        "srun -n 1 -lu sh -c 1", "srun --mpi pmix --label app --gpu 0 -G", "srun -K python -c 1",
        "srun --cpu-bind=cores --unbuf python -c 1", "srun $PYTHON -c 'import a'"})
    EXPECT_TRUE(moves(line)) << line;
  for (const char* line : {"srun -u -c 4 app", "srun --mpi pmix -c4 app", "srun -l --gpus 1 app",
                           "srun $MORE -c 2 app", "srun -ut 5 -G1 app", "srun --wait 5 -c2 app"})
    EXPECT_FALSE(moves(line)) << line;
}

TEST_F(Deciding, TheSizesOfAJobReachItsConclusion) {
  request.options["offload-size"] = "1e6";
  now.sizes = {{.size = 10, .way = ExecutionPath::kCpu, .seconds = 2}};
  const assess::Conclusion conclusion = assess::Conclude({}, {}, Told(), policy);
  EXPECT_EQ(conclusion.size, 1e6);
  EXPECT_EQ(conclusion.sizes.at(0).seconds, 2);
}

}  // namespace
}  // namespace sadvise
