// Traces that are easy to misread. Each is generated, so its right answer follows from its numbers.
#include "advisor/assess/assessment.h"
#include "advisor/model/finding_rules.h"
#include "advisor/report/report.h"
#include "tests/advisor/import/imported.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using model::Verdict;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Times are in microseconds.
class Reading : public testing::Test {
 protected:
  void Call(std::string_view name, std::int64_t duration) {
    events_.push_back(
        Event("cuda_runtime", name, now_, duration, Format(R"("correlation": {})", ++id_)));
    now_ += duration;
  }
  // Of the last call, as soon as the device is free.
  void Work(std::string_view category, std::string_view name, std::int64_t duration,
            const std::string& arguments) {
    free_at_ = std::max(free_at_, now_);
    events_.push_back(Event(category, name, free_at_, duration,
                            Format(R"({}, "correlation": {})", arguments, id_)));
    free_at_ += duration;
  }
  void RunKernel(std::int64_t duration, int blocks = 2048,
                 std::string_view name = "at::native::add") {
    Work("kernel", name, duration, Format(R"("grid": [{}, 1, 1], "block": [128, 1, 1])", blocks));
  }
  void Launched(std::int64_t duration, int blocks = 2048,
                std::string_view name = "at::native::add") {
    Call("cudaLaunchKernel", 5);
    RunKernel(duration, blocks, name);
  }
  void Wait() { Call("cudaDeviceSynchronize", std::max<std::int64_t>(free_at_ - now_, 0) + 3); }
  void BlockingCopy(std::string_view name, std::int64_t duration, std::int64_t bytes) {
    const std::int64_t start = now_;
    now_ += 4;
    ++id_;
    Work("gpu_memcpy", name, duration, Format(R"("bytes": {})", bytes));
    --id_;
    now_ = start;
    Call("cudaMemcpy", free_at_ + 4 - start);
  }
  void Span(std::string_view category, std::string_view name, std::int64_t duration) {
    events_.push_back(Event(category, name, now_, duration, Format(R"("Python id": {})", ++id_)));
  }
  void Steps(int count, const std::function<void()>& step) {
    for (int i = 0; i < count; ++i) step();
  }

  assess::Assessment Assessed(std::string_view members = "") {
    const Imported imported = ImportText(TraceOf(events_, members));
    EXPECT_EQ(imported.error, "");
    return assess::Assess(imported.run, {}, std::nullopt);
  }
  model::Finding Found(const model::FindingRule& rule) {
    for (const model::Finding& finding : Assessed().conclusion.findings) {
      if (finding.kind == rule) return finding;
    }
    return {};
  }
  Verdict Judged() { return Assessed().conclusion.verdict; }

  std::vector<std::string> events_;
  std::int64_t now_ = 1000;
  std::int64_t free_at_ = 0;
  int id_ = 0;
};

TEST_F(Reading, ACopyIsNotChargedForWorkFromBeforeTheTrace) {
  free_at_ = 701'000;
  BlockingCopy("Memcpy HtoD (Pageable -> Device)", 3000, 32 << 20);
  Steps(20, [&] { Launched(60'000); });
  Wait();
  EXPECT_NEAR(Assessed().split.unseen, 0.7, 0.001);
  EXPECT_NEAR(Assessed().split.copy, 0.003, 0.001);
  EXPECT_EQ(Judged(), Verdict::kGpu);
  EXPECT_THAT(Assessed().conclusion.findings, IsEmpty());
}

TEST_F(Reading, AWaitForUnseenWorkIsNoHostWork) {
  free_at_ = 3'000'000;
  Steps(7, [&] { Launched(8); });
  Wait();
  EXPECT_LT(Assessed().split.host, 0.001);
  EXPECT_THAT(Assessed().conclusion.doubt, IsGolden("import/work that the trace lacks"));
}

TEST_F(Reading, ThatHoldsWithoutCorrelationsToo) {
  events_ = {Launch(1000, 5), Kernel(2'000'000, 5),
             Event("cuda_runtime", "cudaStreamSynchronize", 1005, 1'999'003)};
  EXPECT_NEAR(Assessed().split.unseen, 2, 0.01);
  EXPECT_EQ(Judged(), Verdict::kUnknown);
}

TEST_F(Reading, ClocksThatDisagreeMakeNoUnseenWork) {
  Steps(200, [&] {
    free_at_ = now_ + 4000;
    Launched(100);
    now_ += 6000;
  });
  EXPECT_LT(Assessed().split.unseen, 0.005);
}

TEST_F(Reading, AFewHundredShortKernelsAreLaunchBound) {
  Steps(300, [&] {
    now_ += 55;
    Launched(4);
  });
  EXPECT_NEAR(Found(model::kLaunchBound).saving_seconds, 300 * 56e-6, 0.001);
}

TEST_F(Reading, ANarrowKernelSavesOnlyTheTimeForWhichItRunsAlone) {
  Steps(30, [&] {
    Launched(20'000);
    free_at_ -= 20'000;
    Launched(30'000, 4);
    Wait();
  });
  EXPECT_NEAR(Found(model::kSmallGrids).saving_seconds, 30 * 0.01 * (1 - 4.0 / 132), 0.005);
}

TEST_F(Reading, ANarrowKernelBehindAWideOneSavesNothing) {
  Steps(30, [&] {
    Launched(40'000);
    const std::int64_t end = std::exchange(free_at_, now_);
    Launched(30'000, 4);
    free_at_ = end;
    Wait();
  });
  EXPECT_THAT(Assessed().conclusion.findings, IsEmpty());
}

TEST_F(Reading, OneLongKernelOnOneBlockIsNamed) {
  Launched(4'000'000, 1, "sum_all");
  Wait();
  EXPECT_NEAR(Found(model::kSmallGrids).saving_seconds, 4 * (1 - 1.0 / 132), 0.01);
  EXPECT_EQ(Found(model::kSmallGrids).place, "kernel sum_all");
  EXPECT_THAT(Found(model::kSmallGrids).evidence, HasSubstr("<<<1, 128>>>"));
  EXPECT_NEAR(Assessed().projections.efficiency.value().at_most, 1.0 / 132, 1e-4);
}

TEST_F(Reading, CapturingGraphsSaysNothingUntilTheyAreReplayed) {
  Launched(5);
  Call("cudaStreamBeginCapture", 5);
  Steps(300, [&] {
    Call("cudaLaunchKernel", 5);
    now_ += 4000;
  });
  Call("cudaStreamEndCapture", 50);
  EXPECT_THAT(Assessed().conclusion.doubt, IsGolden("import/graphs were only captured"));
  Steps(5, [&] {
    Call("cudaGraphLaunch", 10);
    Steps(300, [&] { RunKernel(2000); });
  });
  Wait();
  EXPECT_EQ(Judged(), Verdict::kGpu);
  EXPECT_EQ(Assessed().run.work.graph_kernels.count, 1500) << "by correlation, with no graph id";
}

TEST_F(Reading, LostKernelsAreCountedUnlessTheyAreFew) {
  Steps(200, [&] { Launched(10'000); });
  Call("cudaLaunchKernel", 5);
  Call("cudaLaunchKernel", 5);
  Wait();
  EXPECT_EQ(Judged(), Verdict::kGpu);
  Steps(600, [&] { Call("cudaLaunchKernel", 5); });
  free_at_ += 6'000'000;
  Wait();
  EXPECT_THAT(Assessed().conclusion.doubt, testing::StartsWith("602 of 802 "));
}

TEST_F(Reading, DownloadsWithKernelsBetweenThemCannotBePacked) {
  const auto download = [&] { BlockingCopy("Memcpy DtoH (Device -> Pageable)", 2, 8); };
  Launched(6);
  Steps(400, download);
  const std::string packing = Found(model::kSmallCopies).remedy;
  EXPECT_THAT(packing, IsGolden("import/downloads in a row"));
  events_.clear();
  Steps(400, [&] {
    Launched(6);
    download();
  });
  EXPECT_THAT(Found(model::kSmallCopies).remedy, IsGolden("import/a download at each step"));
}

TEST_F(Reading, XlasKernelsAndCopiesAreRead) {
  events_ = {
      R"json({"ph": "M", "pid": 1, "tid": 4, "name": "thread_name", "args": {"name": "Stream #4(Compute)"}})json",
      R"({"ph": "X", "pid": 1, "tid": 9, "name": "jit_step", "ts": 10, "dur": 2000000})",
      R"({"ph": "X", "pid": 1, "tid": 4, "name": "MemcpyH2D", "ts": 10, "dur": 90,
                 "args": {"memcpy_details": "kind_src:pinned kind_dst:device size:4096 async:1"}})",
      R"({"ph": "X", "pid": 1, "tid": 4, "name": "input_reduce_fusion", "ts": 100, "dur": 1900000,
                 "args": {"kernel_details": "regs:32 grid:512,2,1 block:256,1,1"}})"};
  const assess::Assessment report = Assessed();
  EXPECT_EQ(report.run.work.kernels, (EventTotals{1, 0, 1'900'000'000}));
  EXPECT_EQ(report.run.work.grids.at(0).blocks, 1024);
  EXPECT_EQ(CopyTotal(report.run.work, Direction::kH2d).bytes, 4096);
  EXPECT_EQ(report.framework, model::Framework::kJax);
  EXPECT_THAT(report::FullText(report), Not(HasSubstr("PyTorch")));
}

TEST_F(Reading, RocprofsOutputIsRefusedAsSuch) {
  EXPECT_THAT(ImportText(R"({ "rocprofiler-sdk-tool": [{}]})").error, IsGolden("import/rocprof"));
}

TEST_F(Reading, AGpuWithNoNameIsAGpu) {
  Launched(2'000'000);
  EXPECT_THAT(report::BriefText(Assessed(R"("deviceProperties": [{"id": 0, "name": ""}],)")),
              HasSubstr(" on 1 GPU."));
}

TEST_F(Reading, AMomentSaysNothingOfAJobUnlessItIsAStep) {
  Steps(3, [&] { Launched(9000); });
  EXPECT_THAT(Assessed().conclusion.doubt, IsGolden("import/a moment"));
  Span("user_annotation", "ProfilerStep#4", 27'000);
  EXPECT_EQ(Judged(), Verdict::kGpu);
}

TEST_F(Reading, ALoaderIsBlamedOnlyForTheTimeInWhichTheGpuIdled) {
  Steps(8, [&] {
    Launched(150'000);
    Span("user_annotation", "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__",
         200'000);
    now_ += 200'000;
  });
  EXPECT_NEAR(Found(model::kDataLoading).saving_seconds, 8 * 0.05, 0.002);
  EXPECT_THAT(Found(model::kDataLoading).remedy, IsGolden("import/a loader with workers"));
}

TEST_F(Reading, TheOwnersInnermostFunctionIsBlamed) {
  Steps(12, [&] {
    Span("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 300);
    now_ += 300;
    for (const char* name :
         {"run.py(9): main", "lib/tiles.py(33): blend", "numpy/lib/function_base.py(4): median"})
      Span("python_function", name, 50'000);
    std::swap(events_.end()[-2], events_.end()[-3]);
    now_ += 50'000;
    Launched(70'000);
    Wait();
  });
  ASSERT_EQ(Assessed().conclusion.findings.size(), 1);
  EXPECT_EQ(Found(model::kHostWork).place, "tiles.py:33");
  EXPECT_NEAR(Found(model::kHostWork).saving_seconds, 0.6, 0.002);
}

TEST_F(Reading, TheOptimizersLaunchesAreItsOwn) {
  Steps(10, [&] {
    Launched(2000);
    Wait();
    Span("user_annotation", "Optimizer.step#Adam.step", 2400);
    Steps(40, [&] {
      now_ += 55;
      Launched(4);
    });
  });
  EXPECT_EQ(Found(model::kLaunchBound).place, "Optimizer.step#Adam.step");
  EXPECT_THAT(Found(model::kLaunchBound).remedy, HasSubstr("fused=True"));
}

TEST_F(Reading, AStepThatRunsInsideTheOptimizersIsNotTheOptimizers) {
  Steps(10, [&] {
    Span("user_annotation", "Optimizer.step#Adam.step", 2500);
    Span("user_annotation", "training_step", 2400);
    Steps(40, [&] {
      now_ += 55;
      Launched(4);
    });
    now_ += 100;
  });
  EXPECT_GT(Found(model::kLaunchBound).saving_seconds, 0.02);
  EXPECT_THAT(Found(model::kLaunchBound).remedy, Not(HasSubstr("fused")));
}

TEST_F(Reading, ALoaderBetweenShortStepsIsNoDispatch) {
  Steps(500, [&] {
    Span("user_annotation", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 400);
    now_ += 400;
    Launched(400);
    Wait();
  });
  EXPECT_NEAR(Found(model::kDataLoading).saving_seconds, 0.2, 0.005);
  EXPECT_EQ(Judged(), Verdict::kGpu);
}

TEST_F(Reading, OneLaunchDoesNotHideAFunctionsOwnWork) {
  Steps(12, [&] {
    Span("python_function", "run.py(4): step", 60'005);
    now_ += 60'000;
    Launched(90'000);
    Wait();
  });
  EXPECT_NEAR(Found(model::kHostWork).saving_seconds, 0.72, 0.005);
}

TEST_F(Reading, AQueryAtEachStepIsASlowCall) {
  Steps(50, [&] {
    Call("cudaMemGetInfo", 4000);
    Launched(20'000);
    Wait();
  });
  EXPECT_NEAR(Found(model::kSlowCalls).saving_seconds, 0.2, 0.002);
  EXPECT_THAT(Found(model::kSlowCalls).evidence, HasSubstr("cudaMemGetInfo"));
}

TEST_F(Reading, PinningGainsNoMoreThanTheTracesOwnLinkGives) {
  Steps(3, [&] { BlockingCopy("Memcpy HtoD (Pinned -> Device)", 2000, 16'000'000); });
  Steps(300, [&] { BlockingCopy("Memcpy HtoD (Pageable -> Device)", 4000, 24'000'000); });
  Launched(100'000);
  EXPECT_NEAR(Found(model::kPageableCopies).saving_seconds, 1.2 * (1 - 6.0 / 8), 0.005);
}

TEST_F(Reading, FirstLaunchesArePaidOnce) {
  Steps(3, [&] {
    Call("cudaLaunchKernel", 600'000);
    RunKernel(200);
  });
  Steps(30, [&] { Launched(200); });
  Wait();
  EXPECT_THAT(Assessed().conclusion.doubt, IsGolden("import/first launches"));
  EXPECT_GT(Found(model::kCompiling).saving_seconds, 1);
}

TEST_F(Reading, AJobThatHardlyUsesItsGpuBelongsOnCpus) {
  Steps(6, [&] {
    Launched(5, 8);
    now_ += 3'000'000;
  });
  EXPECT_EQ(Judged(), Verdict::kCpu);
}

}  // namespace
}  // namespace sadvise
