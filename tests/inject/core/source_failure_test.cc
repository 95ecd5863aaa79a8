// What becomes of the windows when the event source fails, or the job starts its own profiler.
#include <gmock/gmock.h>

#include "tests/inject/core/simulated_job.h"

namespace sadvise::inject::core {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class SourceFailure : public testing::Test {
 protected:
  // Whatever the job does from now on, the source is left alone. Returns the summary after that.
  ProcessSummary ExpectNoMoreTracing() {
    const std::vector<std::string> steps = source_.steps;
    const int holds = source_.holds;
    job_.Run(30s);
    job_.Run(30s, SimulatedJob::kBusy, /*kernel=*/2);
    job_.windows.Stop();
    EXPECT_EQ(source_.steps, steps);
    EXPECT_EQ(source_.holds, holds);
    return job_.windows.Summarise();
  }

  SimulatedJob job_;
  FakeSource& source_ = job_.source;
};

TEST_F(SourceFailure, OneThatDoesNotLoadIsOnlyANote) {
  job_.windows.Start([]() -> Result<> { return Fail("not found"); }, []() noexcept {});
  const ProcessSummary summary = ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps, IsEmpty());
  EXPECT_THAT(summary.notes, ElementsAre("not found"));
  EXPECT_EQ(summary.windows, 0);
  EXPECT_EQ(summary.blind_ns, 60'000'000'000);
}

TEST_F(SourceFailure, OneThatCannotAttachAgainKeepsTheEarlierWindow) {
  job_.Start();
  job_.RunUntilWindowCloses();
  const std::uint64_t traced_ns = job_.windows.Summarise().observed.span_ns;
  source_.attach_fails = true;
  job_.Run(90s);
  const ProcessSummary summary = ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach", "attach"));
  EXPECT_THAT(summary.notes, ElementsAre("cannot attach"));
  EXPECT_EQ(summary.observed.span_ns, traced_ns);
}

TEST_F(SourceFailure, OneThatCannotBeEnabledIsLeftFitForOthers) {
  source_.enable_fails = true;
  job_.Start();
  EXPECT_THAT(ExpectNoMoreTracing().notes, ElementsAre("cannot enable"));
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "unsubscribe"));
}

TEST_F(SourceFailure, OneThatStallsTheJobAsItDetachesNeverAttachesAgain) {
  job_.Start();
  source_.while_detaching = [&] { source_.timed_out = true; };
  job_.RunUntilWindowCloses();
  EXPECT_EQ(ExpectNoMoreTracing().notes.size(), 1);
}

TEST_F(SourceFailure, AHoldThatTimedOutOpensNoWindowEvenIfTheGpuWasIdle) {
  job_.Start();
  job_.RunUntilWindowCloses();
  source_.timed_out = true;
  job_.Run(90s);
  EXPECT_FALSE(job_.windows.change_is_due());
  ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach"));
}

TEST_F(SourceFailure, AfterAHoldThatTimedOutAnAttachedSourceIsOnlyDisabled) {
  job_.Start();
  source_.timed_out = true;
  job_.RunUntilWindowCloses();
  job_.RunUntilWindowOpens();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "disable", "enable"));
  EXPECT_EQ(source_.holds, 1);
}

using SteppingAside = SourceFailure;

TEST_F(SteppingAside, ForAClientOfTheSameLibraryNeedsNoHold) {
  job_.Start();
  job_.Run(1s);
  job_.windows.StepAside(/*shares_our_library=*/true);
  const ProcessSummary summary = ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "unsubscribe"));
  EXPECT_EQ(source_.holds, 0);
  EXPECT_THAT(summary.notes, ElementsAre(kSteppedAside));
  EXPECT_EQ(summary.observed.span_ns, 1'000'000'000);
  EXPECT_EQ(summary.estimated.value().span_ns, 61'000'000'000);
}

TEST_F(SteppingAside, ForAnotherCopyDetachesOnceEvenFromABusyGpu) {
  job_.Start();
  source_.gpu = HoldResult::kBusy;
  source_.other_profiler_waits = true;
  for (int time = 0; time < 2; ++time) job_.windows.StepAside(/*shares_our_library=*/false);
  ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach", "make way"));
}

TEST_F(SteppingAside, BetweenWindowsOnlyMakesWay) {
  job_.Start();
  job_.RunUntilWindowCloses();
  job_.windows.StepAside(/*shares_our_library=*/false);
  ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach", "make way"));
}

TEST_F(SteppingAside, EnablesADisabledSourceBeforeItDetaches) {
  job_.Start();
  job_.windows.OnManagedMemory();
  job_.RunUntilWindowCloses();
  job_.windows.StepAside(/*shares_our_library=*/false);
  ExpectNoMoreTracing();
  EXPECT_THAT(source_.steps,
              ElementsAre("attach", "enable", "disable", "enable", "detach", "make way"));
}

}  // namespace
}  // namespace sadvise::inject::core
