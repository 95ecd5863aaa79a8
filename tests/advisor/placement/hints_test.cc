// From a run's traffic to what the next submission gets of the interconnect.
#include <gmock/gmock.h>

#include "advisor/assess/network_use.h"
#include "tests/advisor/site.h"
#include "tests/support/golden.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

// Eight nodes under two switches; the second four have the feature `peach2`.
slurm::Cluster TwoLeaves(const std::string& topology =
                             "SwitchName=a Nodes=n[0-3]\n"
                             "SwitchName=b Nodes=n[4-7]\n"
                             "SwitchName=top Switches=a,b") {
  std::string nodes;
  for (int i = 0; i < 8; ++i) {
    nodes += Format(
        "NodeName=n{} CPUTot={} RealMemory=9000 Gres=gpu:1 ActiveFeatures={} "
        "State=IDLE Partitions=gpu\n",
        i, i < 4 ? 32 : 8, i < 4 ? "(null)" : "peach2");
  }
  return slurm::ParseCluster("SLURM_VERSION = 24.11.5", "PartitionName=gpu Default=YES", nodes,
                             topology);
}

class NetworkHints : public testing::Test, public Scene {
 protected:
  NetworkHints() {
    cluster = TwoLeaves();
    request.nodes = 4;
    request.options = {{"offload", "auto"}};
    Use() = {4, 16, 0.4, {30, 20, 60}};
  }

  record::NetworkUse& Use() {
    auto& use = now.records.front().network;
    return use ? *use : use.emplace();
  }
  std::string Hint() const { return Decided().hint.AsOption(); }

  void AddMappedRun(double seconds, record::Outcome outcome = record::Outcome::kCompleted) {
    now.records.push_back({.job = 42,
                           .outcome = outcome,
                           .measured = Taking(seconds),
                           .submission = {.applied = {record::Change::kMapped}}});
  }

  void OfferPeach2() {
    policy = PolicyWith(Format("interconnect: {{fabric_file: '{}'}}",
                               (SourceFolder() / "policies/fabrics/peach2.yaml").string()));
  }
};

TEST_F(NetworkHints, AJobThatCommunicatesWaitsForOneSwitchNoLongerThanItGains) {
  const Edit edit = Decided().edit;
  EXPECT_EQ(edit.switches, 1);
  EXPECT_EQ(edit.switch_wait_seconds, 20);
  EXPECT_THAT(edit.message, IsGolden("hint/few switches"));
}

TEST_F(NetworkHints, AQuietJobGetsNeitherAHintNorTheFixedOneNorAMap) {
  policy = PolicyWith("interconnect: {switches: 2}\nmap_ranks: true");
  Use().share = 0.01;
  EXPECT_EQ(Hint(), "");
  EXPECT_EQ(Decided().change, record::Change::kNone);
  EXPECT_THAT(Decided().edit.message, IsGolden("hint/little traffic"));
  now.records.clear();
  EXPECT_EQ(Hint(), "--switches=2@5:00");
}

TEST_F(NetworkHints, TheUsersOwnOptionsAndTheSitesRulesWin) {
  for (const auto change : std::initializer_list<void (*)(Scene&)>{
           [](Scene& scene) { scene.request.switches = 3; },
           [](Scene& scene) { scene.request.ties = {kConstraintTie}; },
           [](Scene& scene) { scene.request.layout = {"--spread-job"}; },
           [](Scene& scene) { scene.request.script.clear(); },
           [](Scene& scene) { scene.request.options["offload"] = "advise"; },
           [](Scene& scene) { scene.policy.otherwise.network_hints = false; },
           [](Scene& scene) { scene.policy.otherwise.stage = policy::RolloutStage::kShadow; },
           [](Scene& scene) { scene.now.outage = "broken"; }}) {
    Scene scene = *this;
    change(scene);
    EXPECT_EQ(scene.Decided().edit.switches, 0) << scene.Decided().explanation;
  }
}

TEST_F(NetworkHints, SegmentsNeedTheSitesLeaveAndAJobThatCanStartAtOnce) {
  cluster = TwoLeaves("BlockName=a Nodes=n[0-3]\nBlockName=b Nodes=n[4-7]");
  request.nodes = 6;
  EXPECT_EQ(Hint(), "");
  policy.interconnect.segments = true;
  EXPECT_EQ(Decided().edit.segment, 3);
  request.deferred = true;
  EXPECT_EQ(Hint(), "");
  request.deferred = false;
  cluster.partitions.at("gpu").has_queue = true;
  EXPECT_EQ(Hint(), "");
}

TEST_F(NetworkHints, StagedMessagesPreferPeach2OnlyIfItsNodesCouldRunTheJob) {
  OfferPeach2();
  model::Communication seen{.matrix = {2, {{0, 1, 1.6e7, 2e6}}},
                            .node_of_rank = {"tca1", "tca4"},
                            .nodes = 2,
                            .network_bytes_per_second = 12.5e9,
                            .staged = {2e6, 1.6e7}};
  Use() = assess::NetworkUseOf(seen, 100, policy.interconnect).value();
  EXPECT_NEAR(Use().offer_saving.seconds, 2 * (17 - 2.3 - 2 * 0.25), 0.01);  // three links apart
  EXPECT_EQ(Decided().edit.prefer, "peach2");
  EXPECT_THAT(Decided().edit.message, IsGolden("hint/preferred network"));
  request.cpus_per_task = 16;
  EXPECT_EQ(Hint(), "");
  seen.staged = {};
  EXPECT_EQ(assess::NetworkUseOf(seen, 100, policy.interconnect).value().offer, "");
}

TEST_F(NetworkHints, PortCountersAloneEarnAnAssumedGainAndNoMap) {
  policy = PolicyWith("interconnect: {fabric: {shape: 'tree:8x4', tier_gb_per_s: [10, 1]}}");
  const record::NetworkUse use =
      assess::NetworkUseOf(model::Communication{.nodes = 4, .port_bytes = 4e11}, 1000,
                           policy.interconnect)
          .value();
  EXPECT_NEAR(use.compact_saving.seconds, 100 - 10, 1e-6);
  EXPECT_EQ(use.compact_saving.basis, Basis::kAssumed);
  EXPECT_EQ(use.mappable_ranks, 0);
}

TEST_F(NetworkHints, AMapIsTriedOnceAndStaysUnlessItFailsOrIsSlower) {
  EXPECT_EQ(Decided().change, record::Change::kNone);
  policy.otherwise.map_ranks = true;
  EXPECT_TRUE(Decided().starts_trial);
  EXPECT_EQ(Decided().edit.environment.at(kMapVariable), "41");
  now.trial_under_way = true;
  EXPECT_EQ(Decided().change, record::Change::kNone);
  AddMappedRun(105);
  EXPECT_THAT(Decided().edit.message, IsGolden("hint/settled map"));
  request.layout = {kDistributionLayout};
  EXPECT_EQ(Decided().change, record::Change::kNone);
  request.layout.clear();
  AddMappedRun(120);
  EXPECT_EQ(Decided().change, record::Change::kNone);
  AddMappedRun(1, record::Outcome::kFailed);
  EXPECT_THAT(Decided().edit.message, IsGolden("hint/failed map"));
}

}  // namespace
}  // namespace sadvise
