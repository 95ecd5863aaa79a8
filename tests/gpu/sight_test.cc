// What the profiler sees of real CUDA programs.
#include <gmock/gmock.h>

#include "tests/support/profiled.h"

namespace sadvise {
namespace {

TEST(Sight, RareCallsAreTracedInFull) {
  const Profiled run = Profile("scenes trickle 3");
  EXPECT_EQ(run.process().observed.kernels.count, NumberAfter("kernels", run.ran.out));
  EXPECT_GT(run.report.at("coverage"), 0.99);
  EXPECT_TRUE(run.process().complete);
}

TEST(Sight, ReachesIntoApptainer) {
  const Scratch scratch;
  const auto apptainer = ApptainerCommand(scratch);
  if (!apptainer) GTEST_SKIP() << "Apptainer does not run here";
  const Profiled run = Profile(*apptainer + Quoted(BuildFolder() / "tests/bin/known_counts"));
  ASSERT_EQ(run.report.at("doubt"), nullptr) << run.ran;
  ExpectKnownCounts(run.report, NumberAfter("event_ns", run.ran.out));
}

TEST(Sight, CountsTheMovementsOfManagedMemory) {
  const Profiled run = Profile("scenes managed");
  EXPECT_EQ(run.ran.out, "result 40\n");
  const UnifiedMemory& unified = run.process().observed.unified;
  EXPECT_GE(unified.h2d.bytes, 20 * 256 * 1024) << run.notes();
  EXPECT_GE(unified.d2h.bytes, 19 * 256 * 1024);  // the last round reads one value
  EXPECT_GT(unified.gpu_faults, 0);
}

TEST(Sight, SeesAllocationChurnPeakMemoryEnergyAndTheLink) {
  const Profiled run = Profile("scenes churn 2", "--trace full");
  EXPECT_GE(CallTotal(run.process().observed, CallKind::kAllocation).count, 402);
  EXPECT_GT(CallTotal(run.process().observed, CallKind::kWait).count, 50);
  const GpuReading& gpu = run.summary.usage.gpus.at(0);
  EXPECT_GE(gpu.peak_memory_bytes, std::uint64_t{1} << 30);
  EXPECT_GT(gpu.energy_joules, 0);
  EXPECT_GT(gpu.link_limit.width, 0);
}

TEST(Sight, FullTracingLosesNoRecordOfSeveralThreadsOrOfGraphs) {
  const Profiled threads = Profile("scenes threads 1", "--trace full");
  EXPECT_EQ(threads.ran.out, "wrong 0\n");
  EXPECT_GE(threads.process().observed.threads, 4);
  EXPECT_EQ(threads.report.at("dropped"), 0);
  const Profiled graph = Profile("loops graph 300", "--trace full");
  EXPECT_EQ(graph.process().observed.graph_kernels.count, 300 * 40 * 50);
  EXPECT_EQ(graph.report.at("dropped"), 0);
}

}  // namespace
}  // namespace sadvise
