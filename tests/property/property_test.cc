// What must hold for any request, site and history. RC_PARAMS="seed=N max_success=M" tries others.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "advisor/placement/move.h"
#include "advisor/record/evidence.h"
#include "tests/advisor/site.h"

namespace sadvise {
namespace {

void Holds(void (*property)()) {
  setenv("RC_PARAMS", "seed=1 max_success=1000", 0);
  EXPECT_TRUE(rc::check(property));
}

std::uint32_t Below(std::uint32_t end) { return *rc::gen::resize(100, rc::gen::inRange(0U, end)); }
bool OneIn(std::uint32_t count) { return Below(count) == 0; }

template <typename T = std::string>
T OneOf(const std::vector<T>& values) {
  return values[Below(values.size())];
}

std::string AnyText() {
  std::string text = *rc::gen::arbitrary<std::string>();
  std::erase(text, '\0');
  return text;
}

Request AnyRequest() {
  Request request = GpuJob();
  request.options = {
      {"offload", OneOf({"auto", "auto", "auto", "advise", "off", "cpu", "gpu", "shared"})},
      {"offload-paths", OneOf({"", "cpu", "batch", "shared", "cpu,gpu,shared"})}};
  if (OneIn(8)) request.options.erase("offload");
  request.tres_per_node =
      OneOf({"gres:gpu:1", "gres:gpu:1", "gres/gpu:a100=4", "gres:shard:2", ""});
  request.partition = request.tres_per_node.empty() ? "cpu" : "";
  if (OneIn(6)) request.mem_per_tres = "gres:gpu:9000";
  if (OneIn(6)) request.cpus_per_tres = "gres:gpu:2";
  request.nodes = OneOf<std::uint32_t>({0, 1, 1, 1, 2});
  request.tasks = OneOf<std::uint32_t>({0, 0, 1, 3});
  request.cpus_per_task = OneOf<std::uint32_t>({0, 2, 40});
  request.time_limit_minutes = OneOf<std::uint32_t>({0, 10, 600});
  (OneIn(2) ? request.memory_per_cpu_mb : request.memory_per_node_mb) =
      request.mem_per_tres.empty() ? OneOf<std::uint64_t>({0, 500, 70'000}) : 0;
  if (OneIn(10)) request.ties = {OneOf({"--reservation", "--nodelist", kComponentsTie})};
  if (OneIn(10)) request.array = OneOf({"1-2", "1-500"});
  request.no_requeue = OneIn(10);
  if (OneIn(4)) request.submit_line = "sbatch --parsable job.sh";
  return request;
}

record::RunRecord AnyRecord() {
  const auto way =
      OneOf<ExecutionPath>({ExecutionPath::kGpu, ExecutionPath::kCpu, ExecutionPath::kBatch});
  return {
      .way = way,
      .outcome = OneOf<record::Outcome>({record::Outcome::kCompleted, record::Outcome::kCompleted,
                                         record::Outcome::kFailed, record::Outcome::kStopped,
                                         record::Outcome::kUnproven}),
      .measured = Taking(1 + Below(200), Basis::kMeasured, way == ExecutionPath::kCpu ? 16 : 129),
      .cpu = Taking(1 + Below(200), Basis::kModelled, 16),
      .ending = Rehearsed(),
      .gpus = {4, Below(4), Below(30'000), Below(30) / 100.0, Below(10) / 10.0}};
}

Scene AnyScene() {
  static const policy::Policy policy = PolicyWith(
      "  - {from: cpu, to: gpu, gpus: 1}\nshared: [{from: gpu, shards: 8, memory_gb: 80}]");
  Scene scene{
      AnyRequest(), policy,
      TwoPartitions(OneOf({"", "", "MaxTime=00:30:00", "MaxMemPerCPU=800", "MaxCPUsPerNode=8"}))};
  scene.policy.criteria.objective =
      OneOf<model::Objective>({model::Objective::kTime, model::Objective::kCost});
  scene.policy.otherwise = {
      .stage = OneIn(5) ? OneOf<policy::RolloutStage>({policy::RolloutStage::kOff,
                                                       policy::RolloutStage::kShadow,
                                                       policy::RolloutStage::kAdvise})
                        : policy::RolloutStage::kApply,
      .stage_given = !OneIn(4),
      .offload = OneOf<Offload>({Offload::kOff, Offload::kAuto}),
      .drop_unused_gpus = OneIn(2)};
  for (std::uint32_t i = Below(4); i > 0; --i) scene.now.records.push_back(AnyRecord());
  scene.now.trial_under_way = OneIn(6);
  if (OneIn(12)) scene.now.outage = "broken";
  return scene;
}

TEST(AnyDecision, LowersNoLimitAndFitsItsTarget) {
  Holds([] {
    const Scene scene = AnyScene();
    const placement::JobContext job = scene.Job();
    const Move move = scene.Decided().edit.move;
    RC_CLASSIFY(!move.partition.empty(), "moved");
    if (move.partition.empty()) return;
    const slurm::Partition& target = scene.cluster.partitions.at(move.partition);
    const std::uint64_t cores = std::uint64_t{move.tasks} * move.cpus_per_task;
    const std::uint64_t memory_mb = move.memory_per_node_mb + move.memory_per_cpu_mb * cores;
    RC_ASSERT(scene.request.ties.empty() && scene.request.nodes <= 1);
    RC_ASSERT(cores >= job.resources.cores && memory_mb >= job.resources.memory_mb);
    RC_ASSERT(move.time_limit_minutes >= scene.request.time_limit_minutes);
    RC_ASSERT(move.time_limit_minutes <= target.max_minutes && cores <= target.max_cores);
    RC_ASSERT(cores <= target.Largest("cpu") && memory_mb <= target.Largest("mem"));
    RC_ASSERT(target.max_memory.per_cpu_mb == 0 ||
              memory_mb <= target.max_memory.per_cpu_mb * cores);
  });
}

TEST(AnyDecision, ChangesOnlyWhatOwnerAndSiteAllow) {
  Holds([] {
    const Scene scene = AnyScene();
    const placement::JobContext job = scene.Job();
    const placement::Decision decision = scene.Decided();
    const bool parsable = !scene.request.submit_line.empty();
    RC_ASSERT(decision.edit.message.empty() || (!parsable && (job.asked || !job.watched)));
    RC_CLASSIFY(decision.change != record::Change::kNone, std::string(Name(decision.change)));
    if (decision.change == record::Change::kNone) {
      RC_ASSERT(decision.edit.move.partition.empty() && !decision.starts_trial);
      return;
    }
    RC_ASSERT(job.rule.stage == policy::RolloutStage::kApply && scene.now.outage.empty());
    RC_ASSERT(job.options.offload >= Offload::kAuto);
    RC_ASSERT(job.asked || scene.policy.otherwise.stage_given);
    if (job.options.offload == Offload::kAuto) {
      RC_ASSERT(!scene.request.no_requeue);
      RC_ASSERT(
          ParseRollbackPlan(decision.edit.environment.at(kRollbackPlanVariable)).value().changed);
    }
    const ExecutionPath way =
        ParseName<ExecutionPath>(Name(decision.change)).value_or(ExecutionPath::kGpu);
    RC_ASSERT((decision.change == record::Change::kFewerGpus ? job.rule.drop_unused_gpus
                                                             : job.options.paths.contains(way)));
    RC_ASSERT(!decision.starts_trial ||
              (!scene.now.trial_under_way && scene.request.array != "1-500"));
    RC_ASSERT(job.options.offload != Offload::kAuto ||
              !record::Evidence(scene.now.records).Failed(decision.change));
  });
}

TEST(AnyDecision, IsTheSameFromTheIndexsDigestAsFromEveryRun) {
  Holds([] {
    Scene scene = AnyScene();
    const Edit edit = scene.Decided().edit;
    scene.now.records =
        record::ParseRunRecords(ToJson(record::Evidence(scene.now.records).Records())).value();
    RC_ASSERT(scene.Decided().edit == edit);
  });
}

TEST(AnyRecord, ComesBackFromTheIndexAndFromATicketAsItWas) {
  Holds([] {
    record::RunRecord record = AnyRecord();
    record.measured.low = *rc::gen::arbitrary<double>();
    record.measured.high = OneOf<double>({0, 5e-324, 1.7976931348623157e308, -1e22, 0.1});
    record.findings = {{model::FindingKind("kind"), 1, AnyText()}};
    if (OneIn(2)) record.network = {Below(9), Below(9), 0.5, Taking(Below(9)), "\"\\\n"};
    const std::string stored = ToJson(record);
    RC_ASSERT(ToJson(record::ParseRunRecords(ToJson(std::vector{record})).value().at(0)) == stored);
    const record::Ticket ticket =
        record::ParseTicket(ToJson(record::Ticket{.earlier = {record}}), "").value();
    RC_ASSERT(ToJson(ticket.earlier.at(0)) == stored);
  });
}

TEST(AnyDigest, MayHaveMembersOfAnotherVersionButNoDamage) {
  const auto records = record::ParseRunRecords(R"([{"new":[{"a":[]},1],"cpu":null,"job":7}])");
  EXPECT_EQ(records.value().at(0).job, 7);
  for (const char* damaged : {"", "{}", "[{", R"([{"job":[]}])", R"([{"way":"up"}])"}) {
    EXPECT_FALSE(record::ParseRunRecords(damaged)) << damaged;
  }
}

TEST(AnyMessage, ArrivesWholeOrNotAtAll) {
  Holds([] {
    Request request = AnyRequest();
    request.script = AnyText();
    request.arguments = {AnyText(), "end", ""};
    request.comment = AnyText();
    request.exclusive = OneIn(2);
    RC_ASSERT(ParseRequest(Serialise(request)).value() == request);
    const Edit edit{.move = {AnyText(), Below(99), Below(99), 0, 0, 0, {AnyText()}, AnyText()},
                    .environment = {{"A", AnyText()}},
                    .message = AnyText()};
    const std::string sent = Serialise(edit);
    RC_ASSERT(ParseEdit(sent).value() == edit);
    RC_ASSERT(!ParseEdit(sent.substr(0, Below(sent.size()))));
  });
}

}  // namespace
}  // namespace sadvise
