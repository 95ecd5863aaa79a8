// What a report says of traffic, and of where ranks ran.
#include <gmock/gmock.h>

#include "advisor/model/finding_rules.h"
#include "advisor/report/report.h"
#include "tests/advisor/made_up_traffic.h"
#include "tests/support/golden.h"
#include "tests/support/json.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

NodeSummary CpuNode(const std::string& host, const Traffic& traffic) {
  return {.host = host, .start_unix_ns = 1, .end_unix_ns = 10'000'000'001, .traffic = traffic};
}

TEST(Communication, OfACpuJobIsModelledFromItsBytesAndThePortsSpeed) {
  const auto node = [](const std::string& host, std::uint32_t rank) {
    return CpuNode(host, {{{"0", "mpi", rank, rank, host, {{1 - rank, 2'000'000'000, 1000}}}},
                          {{"0", host, "ib", 2'100'000'000, 0, 0, 1e9}}});
  };
  const model::Communication seen =
      model::CommunicationOf(MergedRun({node("a", 0), node("b", 1)})).value();
  EXPECT_NEAR(seen.waiting.seconds, 2.0015, 1e-9);
  EXPECT_EQ(seen.waiting.basis, Basis::kModelled);
  EXPECT_NEAR(seen.compute_seconds, 7.9985, 1e-9);
  EXPECT_EQ(seen.bytes_between_nodes, 4e9);
}

TEST(Communication, PortsCountOnceAndOnlyOnSeveralNodes) {
  const NodeSummary first =
      CpuNode("a", {.nics = {{"batch", "a", "ib", 500}, {"0", "a", "ib", 400}}});
  EXPECT_FALSE(model::CommunicationOf(MergedRun({first})));
  const auto seen =
      model::CommunicationOf(MergedRun({first, CpuNode("b", {.nics = {{"0", "b", "ib", 300}}})}));
  EXPECT_EQ(seen.value().port_bytes, 800);
  EXPECT_EQ(seen.value().waiting.basis, Basis::kAssumed);
}

TEST(Communication, TimeInNcclsKernelsIsMeasuredAndIsNoCompute) {
  sadvise::Run run = MergedRun({CpuNode("a", {})});
  run.critical = {.kernels = {2, 0, 9'000'000'000},
                  .collectives = {1, 0, 3'000'000'000},
                  .split = {.kernel_ns = 9'000'000'000}};
  const model::Communication seen = model::CommunicationOf(run).value();
  EXPECT_NEAR(seen.share, 0.3, 1e-9);
  EXPECT_NEAR(seen.compute_seconds, 6, 1e-9);
  EXPECT_EQ(seen.waiting.basis, Basis::kMeasured);
}

TEST(Communication, AThinnedMatrixKeepsItsTotalItsPatternAndAMastersPeers) {
  Traffic all_to_all;
  Traffic star;
  for (std::uint32_t rank = 0; rank < 40; ++rank) {
    all_to_all.senders.push_back({"0", "mpi", rank, rank, "a"});
    star.senders.push_back({"0", "mpi", rank, rank, "a", {{0, 10, 1}}});
    for (std::uint32_t peer = 0; peer < 40; ++peer)
      all_to_all.senders[rank].peers.push_back({peer, 10, 1});
  }
  star.senders[0] = all_to_all.senders[0];
  Thin(all_to_all, 200);
  Thin(star, 200);
  const model::Communication seen =
      model::CommunicationOf(MergedRun({CpuNode("a", all_to_all)})).value();
  EXPECT_EQ(seen.matrix.flows.size(), 200);
  EXPECT_EQ(seen.bytes, 16000);
  EXPECT_EQ(seen.pattern, fabric::TrafficPattern::kAllToAll);
  EXPECT_EQ(MatrixOf(star).dropped_bytes, 0);
}

TEST(NetworkReport, NamesStagedTransfersAndReductionsWithWhatPeach2WouldGain) {
  std::vector<NodeSummary> nodes = StagedStencil(3);
  for (NodeSummary& node : nodes) {
    for (Sender& sender : node.traffic.value().senders) {
      sender.collective_messages = 100;
      sender.collective_bytes = 1600 << 20;
    }
  }
  const Scratch scratch;
  WriteParts(scratch, nodes);
  const std::string command =
      "sadvise report run --on-fabric " + Quoted(SourceFolder() / "policies/fabrics/peach2.yaml");
  const Ran ran = scratch.Shell(Format(
      "{} --format json | tee report.json && /usr/bin/python3 -m jsonschema -i report.json {}",
      command, Quoted(SourceFolder() / "docs/report.schema.json")));
  ASSERT_EQ(ran.exit_code, 0) << ran;
  const Json report = Json::parse(ran.out);
  const Json& seen = report.at("communication");
  EXPECT_EQ(seen.at("pattern"), "stencil");
  EXPECT_NEAR(seen.at("staged").at("messages").get<double>(), 500, 1);
  EXPECT_THAT(report.at("findings").dump(),
              testing::AllOf(HasSubstr("staged_transfers"), HasSubstr("host_reductions")));
  // Its links are slower than today's, so messages this large lose.
  EXPECT_LT(seen.at("offers").at(0).at("saving").at("seconds"), 0);
  EXPECT_EQ(seen.at("offers").at(1).at("kind"), "in_switch");
  const std::string lines = LinesWith("peach2", scratch.Shell(command).out);
  EXPECT_THAT(lines, IsGolden("report/slower direct transfers"));
  const std::string html = scratch.Shell(command + " --format html").out;
  for (const std::string_view line : Split(lines, "\n")) EXPECT_THAT(html, HasSubstr(line));
}

TEST(NetworkReport, AFasterOfferIsNamedInTheRemedy) {
  const fabric::DirectTransfer rdma{2e-6, {20e9, 24e9}, {0, 0}, 10e-6};
  const assess::Assessment report = assess::Assess(MergedRun(StagedStencil(3)), {}, std::nullopt,
                                                   {.network_options = {{"rdma", 64, rdma}}});
  const auto staged =
      std::ranges::find(report.conclusion.findings, model::FindingKind(model::kStagedTransfers),
                        &model::Finding::kind);
  ASSERT_NE(staged, report.conclusion.findings.end());
  EXPECT_THAT(staged->remedy, IsGolden("report/remedy with a faster network"));
}

TEST(NetworkReport, MessagesOfAnotherSizeThanTheCopiesAreNotStaged) {
  std::vector<NodeSummary> nodes = StagedStencil(3);
  for (NodeSummary& node : nodes) {
    for (Sender& sender : node.traffic.value().senders) sender.messages_by_size = {0, 0, 500};
  }
  EXPECT_THAT(report::ReportJson(assess::Assess(MergedRun(nodes), {}, std::nullopt)),
              Not(HasSubstr("staged_transfers")));
}

// Two sockets of one core, with the stand-in's GPU on the second.
std::string TwoSockets() {
  const auto object = [](const char* type, int index, int set, const std::string& inside) {
    return Format(
        R"(<object type="{0}" os_index="{1}" cpuset="0x{2}" complete_cpuset="0x{2}" nodeset="0x{2}" )"
        R"(complete_nodeset="0x{2}">{3}</object>)",
        type, index, set, inside);
  };
  const auto socket = [&](int i, const std::string& devices) {
    return object("Package", i, i + 1,
                  object("NUMANode", i, i + 1, "") +
                      object("Core", i, i + 1, object("PU", i, i + 1, "")) + devices);
  };
  const std::string gpu = R"(<object type="PCIDev" pci_busid="0000:3b:00.0" )"
                          R"(pci_type="0302 [10de:2330] [10de:16c1] a1"/>)";
  return Format("<?xml version=\"1.0\"?>\n<topology version=\"2.0\">{}</topology>",
                object("Machine", 0, 3, socket(0, "") + socket(1, gpu)));
}

TEST(NetworkReport, FlagsARealProcessOnTheWrongSocketOfASimulatedNode) {
  const Scratch scratch;
  if (scratch.Shell("taskset -c 0 true && taskset -c 1 true && sadvise-node layout").exit_code != 0)
    GTEST_SKIP() << "no hwloc, or not CPUs 0 and 1";
  scratch.Write("node.xml", TwoSockets());
  const auto advice = [&](const char* cpus) {
    return scratch
        .Shell(Format(
            "rm -f pids; unset CUDA_VISIBLE_DEVICES; HWLOC_XMLFILE=node.xml STAND_IN_GPU_PIDS=pids "
            "LD_LIBRARY_PATH={} sadvise run --format json -- env RANK=5 taskset -c {} sh -c "
            "'echo $$ >pids; until grep -qs 3B:00 $SADVISE_STAGE/usage.json; do sleep 0.05; "
            "done'",
            Quoted(BuildFolder() / "tests/lib/stand-ins"), cpus))
        .err;
  };
  const std::string far = advice("0");
  EXPECT_EQ(Json::parse(far).at("bindings").at(0).at("far_ranks"), Json::array({5}));
  EXPECT_THAT(far, HasSubstr("--gres-flags=enforce-binding"));
  EXPECT_EQ(Json::parse(advice("0-1")).at("bindings").at(0).at("option"),
            "--cpu-bind=mask_cpu:0x2");
  EXPECT_EQ(Json::parse(advice("1")).at("bindings").at(0).at("option"), nullptr);
}

TEST(NetworkReport, SadviseRunRecordsMpirunUnlessItsCommandLineWouldCrashTheMonitoring) {
  const Scratch scratch;
  if (scratch.Shell("command -v mpirun && command -v mpi_stencil").exit_code != 0)
    GTEST_SKIP() << "no MPI";
  const auto report = [&](const char* options) {
    const Ran ran = scratch.Shell(
        Format("sadvise run --traffic MPI --format json -- mpirun --allow-run-as-root "
               "--oversubscribe --mca btl self,vader {} -n 2 mpi_stencil 2 1 5",
               options));
    EXPECT_EQ(ran.exit_code, 0) << ran;
    return Json::parse(ran.err);
  };
  EXPECT_EQ(report("").at("communication").at("bytes"), 2 * 4 * 5 * 1024 + 8);
  EXPECT_THAT(report("--mca coll self,basic,libnbc").at("notes").dump(),
              HasSubstr(Golden("traffic/monitoring left out")));
  EXPECT_EQ(scratch.Shell("sadvise run --traffic mpich -- true").exit_code, 2);
  EXPECT_THAT(
      LinesWith("mpich", scratch.Shell("SADVISE_TRAFFIC=mpich sadvise run --brief -- true").err),
      IsGolden("traffic/unknown source"));
}

}  // namespace
}  // namespace sadvise
