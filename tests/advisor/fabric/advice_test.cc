// The models behind placement: compact allocations, GPU affinity, and work in the network.
#include "advisor/fabric/compact_hint.h"
#include "advisor/fabric/gpu_affinity.h"
#include "advisor/fabric/in_network.h"
#include "advisor/fabric/waiting.h"
#include "tests/advisor/fabric/support.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

// An hour of four nodes that pass `bytes` around a ring.
fabric::PastRun RingOn(const std::vector<fabric::Vertex>& nodes, double bytes,
                       std::optional<double> waited = {}) {
  fabric::PastRun run{3600, waited, nodes, {0, 1, 2, 3}, {4}};
  for (std::uint32_t rank = 0; rank < 4; ++rank)
    run.traffic.flows.push_back({rank, (rank + 1) % 4, bytes});
  return run;
}

fabric::Fabric ThinTree() {
  return FabricOf("version: 1\nshape: tree:8x4\ntier_gb_per_s: [10, 1]").value();
}

constexpr fabric::CompactGain kLargeGain{0.5, {900, 120, 2000}};

TEST(CompactGain, IsWhatTheUplinksCostWhereverTheJobLastRan) {
  const fabric::Topology topology = ThinTree().topology;
  const fabric::CompactGain scattered =
      fabric::PredictCompactGain(topology, RingOn({0, 4, 8, 12}, 1e12));
  EXPECT_DOUBLE_EQ(scattered.saving.seconds, 1000 - 100);
  EXPECT_DOUBLE_EQ(scattered.communication_share, 1000.0 / 3600);
  EXPECT_EQ(scattered.saving.basis, Basis::kModelled);
  EXPECT_DOUBLE_EQ(fabric::PredictCompactGain(topology, RingOn({4, 5, 6, 7}, 1e12)).saving.seconds,
                   900);
  EXPECT_DOUBLE_EQ(
      fabric::PredictCompactGain(topology, RingOn({0, 4, 8, 12}, 1e12, 200)).saving.seconds, 180);
  EXPECT_EQ(fabric::PredictCompactGain(*fabric::MakeShape("tree:8x4"), RingOn({0, 4, 8, 12}, 1e12))
                .saving.basis,
            Basis::kAssumed);
}

const std::vector<fabric::NodeGroup> eight_leaves(8, {4, 4});

TEST(Hints, AskForSwitchesAndWaitNoLongerThanTheGain) {
  const auto hint = [](std::uint32_t nodes, std::uint32_t max_wait_seconds) {
    return fabric::ChooseHint(kLargeGain, {nodes, 3600, eight_leaves}, {0.05, max_wait_seconds})
        .AsOption();
  };
  EXPECT_EQ(hint(6, 300), "--switches=2@2:00");
  EXPECT_EQ(hint(6, 65), "--switches=2@1:05");
  EXPECT_EQ(hint(6, 0), "");
  EXPECT_EQ(hint(30, 300), "");
}

TEST(Hints, AreWithheldFromQuietJobs) {
  const auto hint_for = [&](const fabric::PastRun& run) {
    return fabric::ChooseHint(fabric::PredictCompactGain(ThinTree().topology, run),
                              {4, 3600, eight_leaves});
  };
  EXPECT_EQ(hint_for(RingOn({0, 4, 8, 12}, 1e12)).switches, 1);
  EXPECT_EQ(hint_for(RingOn({4, 5, 6, 7}, 1e12)).switches, 1);  // or the hint would come and go
  EXPECT_EQ(hint_for(RingOn({0, 4, 8, 12}, 1e9)).reason, "it hardly communicates");
  EXPECT_FALSE(
      hint_for(RingOn({0, 4, 8, 12}, 1e6, 3000)).Any());  // it waits, but not for the network
}

TEST(Hints, GiveOnlySegmentsThatTheIdleNodesHold) {
  const auto segment = [](const std::vector<fabric::NodeGroup>& blocks) {
    return fabric::ChooseHint(kLargeGain, {6, 3600, blocks, {}, 4}).segment;
  };
  EXPECT_EQ(segment({{4, 4}, {4, 4}, {4, 4}}), 3);
  EXPECT_EQ(segment({{4, 4}, {4, 2}, {4, 0}}), 2);
  EXPECT_EQ(segment({{4, 4}, {4, 1}, {4, 1}}), 0);
}

TEST(Hints, PreferTheSmallestRegionThatHasRoom) {
  const auto prefer = [](std::uint32_t nodes, std::uint32_t idle_in_row) {
    return fabric::ChooseHint(kLargeGain,
                              {nodes, 3600, {}, {{8, 4, "half"}, {4, idle_in_row, "row"}}})
        .prefer;
  };
  EXPECT_EQ(prefer(4, 4), "row");
  EXPECT_EQ(prefer(4, 1), "half");
  EXPECT_EQ(prefer(9, 4), "");
}

TEST(Waiting, IsOnlyTheCommunicationThatNoComputeHides) {
  Trace trace{.kernels = {2, 0, 12'000'000'000}, .split = {.kernel_ns = 10'000'000'000}};
  trace.top_kernels = {{"gemm", {1, 0, 7'000'000'000}},
                       {"_Z40ncclDevKernel_AllReduce_Sum", {1, 0, 5'000'000'000}}};
  const fabric::KernelTimeSplit split = fabric::SplitKernelTime(trace);
  EXPECT_NEAR(split.compute_seconds, 7, 1e-9);
  EXPECT_NEAR(split.waiting_seconds.low, 3, 1e-9);
  EXPECT_NEAR(split.waiting_seconds.high, 5, 1e-9);
}

fabric::RankAffinity RankOn(std::uint32_t rank, const char* cpus, const char* gpu) {
  return {rank, fabric::ReadCpuList(cpus).value(), gpu};
}

// These machines are saved in the format of hwloc 3. hwloc 2 refuses that number, but reads all
// that we need of them.
NodeLayout LayoutOfSavedMachine(const char* name) {
  const Scratch scratch;
  const Ran ran = scratch.Shell(
      Format(R"(sed 's/topology version="3.0"/topology version="2.0"/' {} >node.xml && )"
             "HWLOC_XMLFILE=node.xml sadvise-node layout",
             Quoted(SharedTopology(name))));
  return ParseNodeLayout(ran.out).value();
}

TEST(GpuAffinity, MendsRanksOnTheWrongSocketOfRealMachines) {
  if (!std::filesystem::exists(SharedTopology())) GTEST_SKIP() << "no shared data";
  const NodeLayout dgx = LayoutOfSavedMachine("hwloc_dgx2.xml");
  EXPECT_EQ(dgx.gpus.size(), 16);
  const char* first_socket = "00000000:34:00.0";  // as NVML writes them
  const char* second_socket = "00000000:B7:00.0";
  const auto crossed =
      fabric::CheckGpuAffinity(dgx, {RankOn(4, "24", first_socket), RankOn(5, "25", first_socket),
                                     RankOn(6, "0-1", second_socket)});
  EXPECT_EQ(crossed->far_ranks, (std::vector<std::uint32_t>{4, 5, 6}));
  EXPECT_EQ(crossed->option, "--cpu-bind=mask_cpu:0x1,0x2,0x3000000");
  EXPECT_EQ(fabric::CheckGpuAffinity(
                dgx, {RankOn(4, "0", first_socket), RankOn(6, "24-25", second_socket)})
                ->option,
            "");
  EXPECT_EQ(fabric::CheckGpuAffinity(dgx, {RankOn(0, "0-1", second_socket)})->option,
            "--gres-flags=enforce-binding");

  const auto loose = fabric::CheckGpuAffinity(LayoutOfSavedMachine("hwloc_power8_gpu.xml"),
                                              {RankOn(0, "0-1,80-81", "0000000A:01:00.0")});
  EXPECT_EQ(loose->unbound_ranks.size(), 1);
  EXPECT_EQ(loose->option, "--cpu-bind=mask_cpu:0x300000000000000000000");
}

TEST(GpuAffinity, NamesTheRankWhoseGpuIsUnknown) {
  EXPECT_THAT(
      ErrorOf(fabric::CheckGpuAffinity({.cores = {"0-1"}}, {RankOn(3, "0", "0000:34:00.0")})),
      IsGolden("map/a GPU that the node lacks"));
}

TEST(InNetwork, FindsOnlyCopiesThatMatchMessages) {
  const Trace trace{.copies = {{Direction::kD2h, HostMemory::kPinned, 11, {100, 102400, 500'000}},
                               {Direction::kH2d, HostMemory::kPinned, 11, {120, 122880, 360'000}},
                               {Direction::kD2h, HostMemory::kPinned, 4, {9, 72, 9000}}}};
  Sender sender{.group = "mpi",
                .peers = {{1, 81920, 80}},
                .collective_bytes = 20480,
                .messages_by_size = std::vector<std::uint64_t>(12)};
  sender.messages_by_size[4] = 9;
  sender.messages_by_size[11] = 80;
  const fabric::StagedTransfers staged = fabric::FindStagedTransfers(trace, sender);
  EXPECT_EQ(staged.bytes, 80 * 1024);
  EXPECT_NEAR(staged.copy_seconds, 80 * 8e-6, 1e-12);
  EXPECT_EQ(fabric::HostReductions(staged, 1e9, 1e10).operations, 20);
}

TEST(InNetwork, Peach2WinsForSmallMessagesAndLosesToAFasterNetworkForLargeOnes) {
  const auto offers = FabricIn(SourceFolder() / "policies/fabrics/peach2.yaml").value().offers;
  fabric::JobOnNetwork job{8, 60, 3, 12.5e9, {1e6, 8e6}};
  const auto chosen = fabric::ChooseNetworkOption(offers, job, 0.1).value();
  EXPECT_EQ(chosen.feature, "peach2");
  EXPECT_NEAR(chosen.gain.seconds, 17 - 2.3 - 2 * 0.25, 0.01);
  EXPECT_LT(chosen.gain.low, chosen.gain.high);
  EXPECT_EQ(chosen.gain.basis, Basis::kModelled);
  job.nodes = 9;
  EXPECT_FALSE(fabric::ChooseNetworkOption(offers, job, 0.1));
  EXPECT_FALSE(fabric::ChooseNetworkOption(offers, {8, 60, 1, 12.5e9, {1000, 1e11, 8}}, 0.1));
}

TEST(InNetwork, ComputeInTheSwitchHidesBehindTheStreamOrTheStreamBehindIt) {
  const fabric::HostWork work{.bytes = 1e9, .compute_seconds = 4, .transfer_seconds = 3};
  EXPECT_DOUBLE_EQ(fabric::SwitchComputeGain(work, {1e9, 0, 2}).seconds, 7 - 2);
  EXPECT_DOUBLE_EQ(fabric::SwitchComputeGain(work, {1e9, 0, 2}).low, 7 - 2 - 1);
  EXPECT_DOUBLE_EQ(fabric::SwitchComputeGain(work, {2e8, 0, 2}).seconds, 7 - 5);
}

}  // namespace
}  // namespace sadvise
