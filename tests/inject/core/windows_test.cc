// When windows open and close. In every test, FakeSource also checks that the moment is safe.
#include <gmock/gmock.h>
#include <pthread.h>

#include <latch>
#include <thread>

#include "tests/inject/core/simulated_job.h"

namespace sadvise::inject::core {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

class Windows : public testing::Test {
 protected:
  Windows() { job_.Start(); }

  SimulatedJob job_;
  FakeSource& source_ = job_.source;
};

TEST_F(Windows, RareCallsAreTracedInOneWindow) {
  job_.Run(15s, 1);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable"));
  EXPECT_EQ(source_.holds, 0);
  EXPECT_EQ(job_.traced_launches, 15'000);
}

TEST(FullTracing, NeverClosesItsWindow) {
  SimulatedJob job(TraceMode::kFull);
  job.Start();
  job.Run(60s);
  EXPECT_THAT(job.source.steps, ElementsAre("attach", "enable"));
  EXPECT_THAT(job.windows.Summarise().notes, IsEmpty());
}

// 0.1 s + 0.1 % of t is spent at 3 % of t after 3.4 s. A short window follows the first.
TEST_F(Windows, TheFirstClosesOnceTheBudgetIsSpent) {
  job_.Run(3s);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable"));
  job_.Run(2s);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach"));
}

TEST_F(Windows, LaterOnesComeAsTheBudgetAllows) {
  job_.Run(600s);
  const ProcessSummary summary = job_.windows.Summarise();
  EXPECT_GE(summary.windows, 5);
  EXPECT_LE(summary.windows, 600 / 8);
  const double spent_seconds = static_cast<double>(job_.traced_launches) * 6e-6;
  EXPECT_LT(spent_seconds, 0.1 + 0.001 * 100 + 0.0005 * 500 + 0.02);
  EXPECT_GT(spent_seconds, 0.3);
  EXPECT_THAT(summary.notes, IsEmpty());
}

TEST_F(Windows, CallsBetweenThemDoNotHoldTheJob) {
  job_.RunUntilWindowCloses();
  const int holds = source_.holds;
  job_.RunUntilWindowOpens();
  EXPECT_EQ(source_.holds, holds + 1);
}

TEST_F(Windows, ANewPhaseGetsOneAtOnceOnCredit) {
  job_.RunUntilWindowCloses();
  job_.Run(1s);
  const std::uint64_t traced = job_.traced_launches;
  job_.Run(1s, SimulatedJob::kBusy, /*kernel=*/2);
  EXPECT_GT(job_.traced_launches, traced);
  EXPECT_FALSE(job_.budget.AffordsWindow(job_.windows.Summarise().end_unix_ns));
}

TEST_F(Windows, NoneOpensWhileTheGpuIsBusyOrAGraphIsCaptured) {
  for (const HoldResult unsafe : {HoldResult::kBusy, HoldResult::kCapturing}) {
    job_.RunUntilWindowCloses();
    const int holds = source_.holds;
    source_.gpu = unsafe;
    job_.Run(90s);
    EXPECT_GT(source_.holds, holds);
    EXPECT_FALSE(source_.attached);
    source_.gpu = HoldResult::kIdle;
    job_.Run(600ms);
    EXPECT_TRUE(source_.enabled);
  }
}

TEST_F(Windows, AGpuThatIsNeverIdleIsTracedByEnablingAndDisabling) {
  source_.gpu = HoldResult::kBusy;
  job_.Run(20s);  // the budget is overrun after 21 s
  EXPECT_TRUE(source_.enabled);
  job_.RunUntilWindowCloses();
  const int holds = source_.holds;
  job_.Run(2000s, 1);  // which pays off the debt
  EXPECT_THAT(source_.steps, Not(Contains("detach")));
  EXPECT_THAT(source_.steps, Contains("enable").Times(testing::Gt(1)));
  EXPECT_EQ(source_.holds, holds);
  EXPECT_EQ(job_.windows.Summarise().notes.size(), 1);
}

TEST_F(Windows, ManagedMemoryIsCountedAndKeepsTheSourceAttached) {
  job_.windows.OnManagedMemory();
  EXPECT_TRUE(source_.CountsPages());
  job_.RunUntilWindowCloses();
  job_.RunUntilWindowOpens();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "disable", "enable"));
}

TEST_F(Windows, AnUnhookedCallKeepsTheSourceAttached) {
  job_.windows.OnUnhookedCall();
  job_.RunUntilWindowCloses();
  job_.RunUntilWindowOpens();
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "disable", "enable"));
  EXPECT_EQ(source_.holds, 0);
}

TEST_F(Windows, NoneOpensAfterAnUnhookedCallThatCameAsTheSourceDetached) {
  source_.while_detaching = [&] { job_.windows.OnUnhookedCall(); };
  job_.Run(600s);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach"));
}

TEST_F(Windows, ASourceThatMustNotAttachAgainStaysDetached) {
  job_.RunUntilWindowCloses();
  job_.windows.ForbidAttachingAndDetaching("of a test");
  job_.Run(60s);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable", "detach"));
}

// CUPTI cleans up after a thread in the destructor of a pthread key, as this test does.
TEST_F(Windows, NoneClosesWhileAThreadIsEnding) {
  struct Ending {
    std::latch has_begun{1};
    std::latch may_finish{1};
  } ending;
  const auto clean_up = [](void* argument) {
    static_cast<Ending*>(argument)->has_begun.count_down();
    static_cast<Ending*>(argument)->may_finish.wait();
  };
  pthread_key_t key{};
  ASSERT_EQ(pthread_key_create(&key, clean_up), 0);
  std::thread thread([&] {
    pthread_setspecific(key, &ending);
    job_.windows.WatchThisThread();
  });
  ending.has_begun.wait();
  job_.Run(20s);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable"));
  ending.may_finish.count_down();
  thread.join();
  pthread_key_delete(key);
  // The kernel forgets a thread a moment after it can be joined.
  while (source_.holds == 0) job_.windows.ChangeIfSafe(/*after_wait=*/true);
  job_.RunUntilWindowCloses();
}

TEST_F(Windows, StoppingTakesTheLastRecordsAndLeavesTheSourceAlone) {
  job_.Run(1s);
  job_.windows.Stop();
  job_.Run(60s);
  EXPECT_EQ(source_.full_flushes, 1);
  EXPECT_THAT(source_.steps, ElementsAre("attach", "enable"));
}

}  // namespace
}  // namespace sadvise::inject::core
