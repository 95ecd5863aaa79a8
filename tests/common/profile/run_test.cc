#include "common/profile/run.h"

#include <gmock/gmock.h>

namespace sadvise {
namespace {

constexpr std::uint64_t kNsPerSecond = 1'000'000'000;

NodeSummary Part(const std::string& host, const std::string& step, std::uint64_t start,
                 std::uint64_t end, std::uint64_t kernel_seconds) {
  NodeSummary part{.host = host,
                   .job = JobStep{.id = 1, .step = step},
                   .start_unix_ns = start * kNsPerSecond,
                   .end_unix_ns = end * kNsPerSecond};
  if (kernel_seconds == 0) return part;
  ProcessSummary process{
      .start_unix_ns = part.start_unix_ns, .end_unix_ns = part.end_unix_ns, .complete = true};
  process.observed.span_ns = (end - start) * kNsPerSecond;
  process.observed.kernels = {1, 0, kernel_seconds * kNsPerSecond};
  process.observed.split.kernel_ns = kernel_seconds * kNsPerSecond;
  part.processes.push_back(process);
  return part;
}

sadvise::Run Merged(const std::vector<NodeSummary>& parts) {
  RunMerger merger;
  for (const NodeSummary& part : parts) merger.Add(part);
  return std::move(merger).Finish();
}

TEST(Merging, RanksCountByTheSlowestAndStepsAddUpInAnyOrder) {
  std::vector<NodeSummary> parts{Part("a", "0", 2, 10, 3), Part("a", "1", 11, 19, 2),
                                 Part("a", "batch", 1, 21, 0), Part("b", "0", 2, 10, 5)};
  const auto by_name = [](const NodeSummary& a, const NodeSummary& b) {
    return a.host + a.job.value().step < b.host + b.job.value().step;
  };
  do {
    const auto run = Merged(parts);
    EXPECT_DOUBLE_EQ(run.WallSeconds(), 20);
    EXPECT_EQ(run.observed.kernels.ns, 10 * kNsPerSecond);
    EXPECT_EQ(run.critical.split.kernel_ns, 7 * kNsPerSecond);
  } while (std::next_permutation(parts.begin(), parts.end(), by_name));
}

TEST(Merging, APartGivenTwiceCountsOnce) {
  EXPECT_EQ(Merged({Part("a", "0", 2, 10, 3), Part("a", "0", 2, 10, 3)}).observed.kernels.count, 1);
}

TEST(Merging, OutsideSlurmARunIsChargedForEachGpuThatItUsed) {
  const auto gpus = [](const std::vector<std::string>& uuid_of_rank) {
    NodeSummary part = Part("a", "0", 2, 10, 3);
    part.job.reset();
    ProcessSummary rank = part.processes.at(0);
    rank.observed.devices = {{0, rank.observed.kernels}};
    part.processes.clear();
    for (const std::string& uuid : uuid_of_rank) {
      rank.devices = {{.id = 0, .uuid = uuid}};
      part.processes.push_back(rank);
    }
    return Merged({part}).resources.gpus;
  };
  EXPECT_EQ(gpus({"GPU-a", "GPU-b", "GPU-c", "GPU-d"}), 4);
  EXPECT_EQ(gpus({"GPU-a", "GPU-b", "GPU-a", "GPU-b"}), 2);
  EXPECT_EQ(gpus({"", ""}), 1);
}

// Ten seconds on a GPU that it calls number 0.
ProcessSummary Rank(std::uint32_t rank, const std::string& uuid, std::uint64_t collective_seconds) {
  ProcessSummary process = Part("", "0", 2, 12, 1 + collective_seconds).processes.at(0);
  process.rank = rank;
  process.devices = {{.id = 0, .uuid = uuid}};
  process.observed.devices = {{0, process.observed.kernels}};
  process.observed.collectives = {1, 0, collective_seconds * kNsPerSecond};
  return process;
}

TEST(Merging, KeepsEachRankAndEachGpuInAnyOrder) {
  NodeSummary a = Part("a", "0", 2, 12, 0);
  NodeSummary b = Part("b", "0", 2, 12, 0);
  a.processes = {Rank(2, "GPU-1", 7), Rank(0, "GPU-1", 7)};
  a.usage.gpus = {{.uuid = "GPU-1"}, {.uuid = "GPU-3"}};
  b.processes = {Rank(1, "GPU-2", 1)};
  ProcessSummary& sampled = b.processes[0];
  Accumulate(sampled.estimated.emplace(), sampled.observed, 2);
  for (const auto& run : {Merged({a, b}), Merged({b, a, b})}) {
    std::vector<std::tuple<std::uint32_t, std::string, std::string, std::uint64_t>> ranks;
    for (const RankUse& use : run.ranks) {
      ranks.emplace_back(use.rank.value(), use.host, use.gpu_uuid,
                         use.collective_ns / kNsPerSecond);
      EXPECT_EQ(use.life_ns, 10 * kNsPerSecond);
    }
    EXPECT_EQ(ranks,
              (decltype(ranks){{0, "a", "GPU-1", 7}, {1, "b", "GPU-2", 2}, {2, "a", "GPU-1", 7}}));
    std::vector<std::tuple<std::string, std::string, std::uint64_t, std::uint64_t>> gpus;
    for (const DeviceUse& use : run.devices)
      gpus.emplace_back(use.uuid, use.host, use.processes, use.kernels.ns / kNsPerSecond);
    EXPECT_EQ(gpus,
              (decltype(gpus){{"GPU-1", "a", 2, 16}, {"GPU-2", "b", 1, 4}, {"GPU-3", "a", 0, 0}}));
  }
}

TEST(Merging, TellsGpusWithoutUuidsApartByHostAndNumber) {
  NodeSummary a = Part("a", "0", 2, 12, 0);
  NodeSummary b = Part("b", "0", 2, 12, 0);
  a.processes = b.processes = {Rank(0, "", 1), Rank(1, "", 1)};
  const auto run = Merged({a, b});
  ASSERT_EQ(run.devices.size(), 2);
  EXPECT_EQ(run.devices[1].host, "b");
  EXPECT_EQ(run.devices[1].processes, 2);
}

TEST(Merging, OfTooManyRanksKeepsTheLongestLived) {
  constexpr std::uint64_t kProcesses = kMaxRanksInRun * 3 / 2;
  RankCollector collector;
  NodeSummary node{.processes = {{}}};
  for (std::uint64_t life_ns = 1; life_ns <= kProcesses; ++life_ns) {
    node.processes[0].pid = static_cast<std::uint32_t>(life_ns);
    node.processes[0].end_unix_ns = life_ns;
    collector.Add(node);
  }
  const std::vector<RankUse> ranks = collector.TakeRanks();
  ASSERT_EQ(ranks.size(), kMaxRanksInRun);
  EXPECT_EQ(ranks.front().life_ns, kProcesses - kMaxRanksInRun + 1);
  EXPECT_EQ(ranks.back().life_ns, kProcesses);
}

TEST(Merging, AFailedStepIsRememberedThoughTheScriptSucceeds) {
  NodeSummary step = Part("a", "0", 2, 10, 3);
  step.exit_code = 1;
  const auto run = Merged({step, Part("a", "batch", 1, 21, 0)});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_TRUE(run.failed_steps);
}

}  // namespace
}  // namespace sadvise
