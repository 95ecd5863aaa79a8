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

TEST(Merging, AFailedStepIsRememberedThoughTheScriptSucceeds) {
  NodeSummary step = Part("a", "0", 2, 10, 3);
  step.exit_code = 1;
  const auto run = Merged({step, Part("a", "batch", 1, 21, 0)});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_TRUE(run.failed_steps);
}

}  // namespace
}  // namespace sadvise
