// Findings from the host's stacks, on synthetic runs of 100 s.
#include <gmock/gmock.h>

#include "advisor/assess/assessment.h"
#include "advisor/fleet/loss.h"
#include "advisor/model/finding_rules.h"
#include "advisor/model/stack_frames.h"
#include "common/profile/stack_table.h"

namespace sadvise {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::uint64_t kSecondNs = 1'000'000'000;
constexpr std::uint64_t kAllAlong = ~std::uint64_t{0};

StackFrame Own(std::uint32_t line) { return {"main", "/home/u/train.py", line}; }
StackFrame Library(const std::string& file, const std::string& function = "f") {
  return {function, "/env/lib/python3.12/site-packages/" + file, 1};
}
StackFrame Native(const std::string& module, const std::string& function = "") {
  return {.function = function, .module = module};
}

class HostFindings : public testing::Test {
 protected:
  // The rest of the run is the host's, between the steps.
  void Kernels(std::uint64_t seconds, const std::string& name = "at::native::gemm_bf16") {
    trace_.kernels = {1000, 0, seconds * kSecondNs};
    trace_.grids = {{0, 1'000'000, trace_.kernels}};
    trace_.top_kernels = {{name, trace_.kernels, 1'000'000}, {"at::native::fill", {1, 0, 1}, 1000}};
    trace_.split.kernel_ns = trace_.kernels.ns;
    trace_.pauses = {{CallKind::kWait,
                      CallKind::kCopy,
                      PauseLength::kVeryLong,
                      {1000, 0, (100 - seconds) * kSecondNs}}};
    Sampled({Own(50), Library("torch/cuda/__init__.py", "synchronize")}, seconds);
  }
  void Sampled(const std::vector<StackFrame>& frames, std::uint64_t seconds,
               StackGroup group = {}) {
    StackTime& time = group.time;
    time.ns = seconds * kSecondNs;
    time.cpu_ns = time.cpu_ns > 0 ? time.cpu_ns : time.ns;
    time.steps = time.steps > 0 ? time.steps : kAllAlong;
    table_.Add(frames, group);
  }
  void Busy(const std::vector<std::pair<int, std::uint8_t>>& stretches) {
    GpuReading& gpu = run_.usage.gpus.emplace_back(
        GpuReading{.peak_memory_bytes = 1 << 30, .busy_share = 0, .busy = {1}});
    for (const auto& [seconds, percent] : stretches) {
      gpu.busy.percent.insert(gpu.busy.percent.end(), seconds, percent);
      gpu.busy_share = gpu.busy_share.value() + seconds * percent / 1e4;
    }
  }
  void WithoutGpu() {
    run_.resources.gpus = 0;
    run_.processes = 0;
  }

  assess::Conclusion Concluded() {
    run_.observed = run_.work = run_.critical = trace_;
    table_.CopyTo(run_.host_profile);
    run_.host_profile.samples = 400;
    run_.node_profiles = {{"n7", run_.host_profile}};
    return assess::Assess(run_, {}, std::nullopt).conclusion;
  }
  model::Finding First() { return Concluded().findings.at(0); }
  std::vector<std::string> Kinds() {
    std::vector<std::string> kinds;
    for (const model::Finding& finding : Concluded().findings) kinds.push_back(finding.kind.name());
    return kinds;
  }

  StackTable table_;
  Trace trace_{.span_ns = 100 * kSecondNs};
  sadvise::Run run_{.start_unix_ns = kSecondNs,
                    .end_unix_ns = 101 * kSecondNs,
                    .resources = {1, 4, 1},
                    .processes = 1,
                    .device = Device{0, "GPU", 132, std::uint64_t{80} << 30}};
};

TEST(StackFrames, OnlyTheOwnersLinesAreOwn) {
  for (const char* file :
       {"/home/u/train.py", "model/net.py", "/scratch/torch/run.py", "/home/u/bin/fit.py"})
    EXPECT_TRUE(model::IsOwnLine({"f", file, 3})) << file;
  for (const char* file :
       {"/usr/lib/python3.9/os.py", "/v/lib/site-packages/a.py", "<frozen runpy>",
        "torch/nn/modules/module.py", "threading.py", "/opt/conda/bin/torchrun"})
    EXPECT_FALSE(model::IsOwnLine({"f", file, 3})) << file;
}

TEST_F(HostFindings, ALoaderIsBlamedOnTheLineThatIteratesIt) {
  Kernels(20);
  Sampled({Own(88), Library("torch/utils/data/dataloader.py"), Own(12), Library("PIL/Image.py")},
          80);
  EXPECT_THAT(Kinds(), ElementsAre("data_loading"));
  EXPECT_EQ(First().place, "train.py:88");
  EXPECT_NEAR(First().saving_seconds, 80, 0.1);
  EXPECT_THAT(First().remedy, HasSubstr("num_workers=5"));
  EXPECT_NEAR(Concluded().improved.value().seconds, 20, 0.1);
  EXPECT_EQ(Concluded().options.batch.value().seconds, 100);
}

TEST_F(HostFindings, AnEnvironmentsNameMakesNoLibraryPytorchs) {
  Kernels(40);
  Sampled({Own(5),
           {"fit", "/envs/torch/lib/python3.12/site-packages/sklearn/base.py", 1},
           Native("/envs/torch/lib/libcurl.so")},
          60);
  EXPECT_THAT(Kinds(), ElementsAre("host_work"));
}

TEST_F(HostFindings, ReplayingACompiledGraphIsNoCompiling) {
  Kernels(40);
  Sampled({Own(5), Library("torch/_inductor/compile_fx.py", "run")}, 60);
  EXPECT_THAT(Kinds(), testing::Not(testing::Contains("compiling")));
}

TEST_F(HostFindings, TinyTensorsAndPoolsOfPlainPythonAreNotForAGpu) {
  WithoutGpu();
  Sampled({Own(9), Library("torch/nn/functional.py"),
           Native("/e/libtorch_cpu.so", "c10::Dispatcher::call")},
          100);
  EXPECT_EQ(Concluded().verdict, model::Verdict::kCpu);
  table_ = {};
  Sampled({Own(9)}, 100, {.time = {.cpu_ns = 400 * kSecondNs, .own_cpu_ns = 100 * kSecondNs}});
  EXPECT_NE(Concluded().verdict, model::Verdict::kGpu);
}

TEST_F(HostFindings, WhatQueuedKernelsHideCostsNothing) {
  Kernels(98);
  Sampled({Own(88), Library("torch/utils/data/dataloader.py")}, 40);
  Sampled({Own(90)}, 20);
  EXPECT_THAT(Kinds(), IsEmpty());
}

TEST_F(HostFindings, EachActivityHasItsFindingAndNoSecondIsSavedTwice) {
  Kernels(20);
  Sampled({Own(1), Library("torch/serialization.py", "save")}, 30);
  Sampled({Own(2), Library("torch/_dynamo/convert_frame.py")}, 20);
  Sampled({Own(3), Library("numpy/core/numeric.py")}, 15);
  Sampled({Own(4), Library("torch/cuda/memory.py", "mem_get_info")}, 10);
  Sampled({Own(5), {"_find_and_load", "<frozen importlib._bootstrap>", 1}}, 5);
  std::vector<std::string> found;
  for (const model::Finding& finding : Concluded().findings)
    found.push_back(
        Format("{} {} {:.0f}", finding.kind.name(), finding.place, finding.saving_seconds));
  EXPECT_THAT(found, ElementsAre("io_wait train.py:1 24", "compiling train.py:2 16",
                                 "host_work train.py:3 15", "slow_calls train.py:4 10"));
}

TEST_F(HostFindings, ReadingTheInputOnceIsNoFault) {
  Kernels(85);
  Sampled({Own(1)}, 15, {.state = ThreadState::kFile, .time = {.steps = 0xff}});
  EXPECT_THAT(Kinds(), IsEmpty());
}

TEST_F(HostFindings, ALineThatWaitsForTheGpuIsNoHostWork) {
  Kernels(60);
  StackFrame item = Own(7);
  item.calls_gpu = true;
  Sampled({item}, 20);
  Sampled({Own(8), Native("/usr/lib/libcuda.so.1")}, 20);
  EXPECT_THAT(Kinds(), testing::Not(testing::Contains("host_work")));
}

TEST_F(HostFindings, ANativeProgramOnOneCoreIsToldOfThreads) {
  Kernels(40, "k_lj");
  Sampled({{.function = "_ZN6Verlet3runEi", .module = "/opt/lmp", .offset = 9},
           Native("/lib/libm.so.6", "exp")},
          60);
  trace_.top_kernels.pop_back();
  EXPECT_EQ(First().place, "Verlet::run() in lmp");
  EXPECT_THAT(First().remedy, HasSubstr("OMP_NUM_THREADS"));
}

TEST_F(HostFindings, LoopsThatHaveThreadsAlreadyGainLessFromMore) {
  Kernels(40, "k_lj");
  Sampled({{.function = "search._omp_fn.0", .module = "/opt/md", .offset = 9}}, 60,
          {.time = {.cpu_ns = 480 * kSecondNs, .own_cpu_ns = 480 * kSecondNs}});
  EXPECT_THAT(Kinds(), ElementsAre("host_work"));
  EXPECT_NEAR(First().saving_seconds, 24, 0.1);
  EXPECT_THAT(First().remedy, HasSubstr("--cpus-per-task=16"));
}

TEST_F(HostFindings, ThreadsThatQueueNeedCores) {
  Kernels(40);
  Sampled({Own(88), Library("torch/utils/data/dataloader.py", "_get_data")}, 60,
          {.time = {.cpu_ns = 240 * kSecondNs, .queued_ns = 480 * kSecondNs}});
  EXPECT_THAT(Kinds(), ElementsAre("too_few_cores", "data_loading"));
  EXPECT_NEAR(First().saving_seconds, 40, 0.1);
  EXPECT_THAT(First().remedy, HasSubstr("--cpus-per-task=12"));
}

TEST_F(HostFindings, APhaseOnCpusHoldsTheGpuIdle) {
  Kernels(35);
  Busy({{35, 100}, {65, 0}});
  Sampled({Own(70), Library("sklearn/svm/_base.py")}, 65,
          {.time = {.gpu_unused_ns = 65 * kSecondNs, .steps = kAllAlong << 22}});
  EXPECT_THAT(Kinds(), ElementsAre("idle_gpu"));
  EXPECT_EQ(First().place, "train.py:70");
  EXPECT_NEAR(First().saving_seconds, 65, 0.5);
}

TEST_F(HostFindings, ImportsBeforeTheFirstKernelAreNoIdlePhase) {
  Kernels(75);
  Busy({{25, 0}, {75, 100}});
  Sampled({Own(1), {"_find_and_load", "<frozen importlib._bootstrap>", 1}}, 25,
          {.time = {.gpu_unused_ns = 25 * kSecondNs, .steps = 0xffff}});
  EXPECT_THAT(Kinds(), IsEmpty());
}

TEST_F(HostFindings, ALoadTooLightForNvmlIsNoIdleGpu) {
  Kernels(1);
  Busy({{100, 0}});
  run_.ranks = {{.start_unix_ns = kSecondNs, .life_ns = 100 * kSecondNs, .kernels = 1000}};
  EXPECT_THAT(Kinds(), testing::Not(testing::Contains("idle_gpu")));
}

TEST_F(HostFindings, AGpuThatNeverWorksIsLostToTheFleetWithoutAVerdict) {
  run_.processes = 0;
  run_.job = JobStep{};
  Busy({{100, 0}});
  const assess::Conclusion conclusion = Concluded();
  EXPECT_EQ(conclusion.verdict, model::Verdict::kUnknown);
  const std::vector<fleet::Loss> losses = fleet::LossesOf(conclusion.record);
  ASSERT_EQ(losses.size(), 1);
  EXPECT_EQ(losses[0].cause, "idle_gpu");
  EXPECT_NEAR(losses[0].amount.gpu_hours, 100.0 / 3600, 1e-9);
}

TEST_F(HostFindings, ASlowRankIsNamedAndSendsNobodyToCpus) {
  Kernels(99);
  trace_.collectives = {100, 0, 60 * kSecondNs};
  trace_.grids[0].tally.ns = 39 * kSecondNs;
  for (std::uint32_t rank = 0; rank < 4; ++rank) {
    const std::uint64_t waited = (rank == 2 ? 2 : 60) * kSecondNs;
    run_.ranks.push_back({.host = "n7",
                          .rank = rank,
                          .pid = 10 + rank,
                          .life_ns = 100 * kSecondNs,
                          .split = {39 * kSecondNs + waited},
                          .collective_ns = waited});
  }
  Sampled({Own(64)}, 15, {.pid = 12});
  EXPECT_EQ(First().kind, model::kStraggler);
  EXPECT_NEAR(First().saving_seconds, 58, 0.1);
  EXPECT_THAT(First().evidence, HasSubstr("rank 2 on n7"));
  EXPECT_EQ(First().place, "train.py:64");
  EXPECT_GT(Concluded().options.cpu.value().low, 30);
}

TEST_F(HostFindings, OnlyProductsInPlainFp32CallForTensorCores) {
  Kernels(95, "sm80_xmma_gemm_f32f32_f32f32_f32_tn_n_tilesize128x128x8_stage3_warpsize2x2x1_ffma");
  EXPECT_EQ(First().kind, model::kUnusedTensorCores);
  EXPECT_THAT(First().remedy, HasSubstr("numerics"));
  trace_.top_kernels[0].name = "sm90_xmma_gemm_f32f32_tf32f32_f32_tn_n_tilesize128x128x32";
  EXPECT_THAT(Kinds(), IsEmpty());
}

TEST_F(HostFindings, ASmallBatchNeedsMemoryToSpare) {
  Kernels(5);
  trace_.kernels.count = trace_.grids[0].tally.count = 2'000'000;
  trace_.grids[0].blocks *= 2000;
  trace_.calls = {{CallKind::kLaunch, {2'000'000, 0, 10 * kSecondNs}}};
  trace_.split.launch_ns = 10 * kSecondNs;
  trace_.pauses = {
      {CallKind::kLaunch, CallKind::kLaunch, PauseLength::kBrief, {2'000'000, 0, 80 * kSecondNs}}};
  Sampled({Own(88), Library("torch/utils/data/dataloader.py")}, 2);
  Busy({{100, 5}});
  EXPECT_EQ(First().kind, model::kSmallBatch);
  run_.usage.gpus[0].peak_memory_bytes = std::uint64_t{60} << 30;
  EXPECT_EQ(First().kind, model::kLaunchBound);
}

// NVML takes the pauses between queued kernels for work, so it shows more than their sum.
TEST_F(HostFindings, IdleTimeThatTracingCausesIsNoReasonToBatch) {
  Kernels(45);
  trace_.kernels.count = trace_.grids[0].tally.count = 18'000'000;
  trace_.grids[0].blocks *= 18'000;
  trace_.calls = {{CallKind::kLaunch, {18'000'000, 0, 98 * kSecondNs}}};
  trace_.split.launch_ns = 55 * kSecondNs;
  trace_.pauses = {};
  run_.ranks = {{.start_unix_ns = kSecondNs, .life_ns = 100 * kSecondNs, .kernels = 18'000'000}};
  Busy({{100, 68}});
  EXPECT_EQ(First().kind, model::kLaunchBound);
  EXPECT_GT(First().saving_seconds, 30);

  run_.overhead_ns = 28 * kSecondNs;
  EXPECT_EQ(Concluded().verdict, model::Verdict::kGpu);
  for (const model::Finding& finding : Concluded().findings) EXPECT_LT(finding.saving_seconds, 5);
}

TEST_F(HostFindings, AGpuPaysForLinearAlgebra) {
  WithoutGpu();
  Sampled({Own(9), Native("/env/libscipy_openblas64_.so", "dgemm_kernel")}, 95,
          {.time = {.cpu_ns = 380 * kSecondNs}});
  Sampled({Own(3)}, 5);
  const assess::Conclusion conclusion = Concluded();
  EXPECT_EQ(conclusion.verdict, model::Verdict::kGpu);
  EXPECT_EQ(First().place, "train.py:9");
  EXPECT_THAT(First().remedy, HasSubstr("CuPy"));
  EXPECT_NEAR(conclusion.options.gpu.value().seconds, 6.3, 0.5);
  EXPECT_EQ(conclusion.options.cpu.value().basis, Basis::kMeasured);
}

TEST_F(HostFindings, AGpuDoesNotPayWhereMostIsSerial) {
  WithoutGpu();
  Sampled({Own(9), Native("/env/libopenblas.so", "dgemm_kernel")}, 40);
  Sampled({Own(3), Native("/env/_multiarray_umath.so", "ufunc_generic_fastcall")}, 35);
  Sampled({Own(4)}, 25, {.state = ThreadState::kFile});
  EXPECT_EQ(Concluded().verdict, model::Verdict::kCpu);
  EXPECT_THAT(Kinds(), IsEmpty());
}

TEST_F(HostFindings, ThreadsThatWereNotSeenGetNoVerdict) {
  WithoutGpu();
  Sampled({}, 100, {.time = {.cpu_ns = 400 * kSecondNs}});
  EXPECT_EQ(Concluded().verdict, model::Verdict::kUnknown);
}

}  // namespace
}  // namespace sadvise
