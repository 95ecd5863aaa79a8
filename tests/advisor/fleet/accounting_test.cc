// The sums, against figures worked out by hand.
#include <gmock/gmock.h>

#include "advisor/fleet/aggregator.h"
#include "tests/advisor/fleet/runs.h"

namespace sadvise {
namespace {

using testing::ElementsAre;

MATCHER_P2(IsAmount, gpu_hours, billing_hours, "") {
  *result_listener << arg.gpu_hours << " and " << arg.billing_hours;
  return std::abs(arg.gpu_hours - gpu_hours) + std::abs(arg.billing_hours - billing_hours) < 1e-9;
}

auto IsLoss(std::string_view cause, double gpu_hours, double billing_hours) {
  return testing::FieldsAre(cause, IsAmount(gpu_hours, billing_hours));
}

fleet::Fleet Surveyed(const std::vector<std::vector<record::RunRecord>>& users,
                      std::size_t top = 10) {
  fleet::FleetAggregator aggregator({std::time(nullptr), 30}, top);
  for (std::uint32_t uid = 0; uid < users.size(); ++uid) {
    fleet::UserRuns user{uid};
    for (const record::RunRecord& run : users[uid]) user.runs.insert(user.runs.begin(), &run);
    aggregator.Add(user);
  }
  return std::move(aggregator).Finish();
}

fleet::Gains GainsOver(const std::vector<record::RunRecord>& runs) {
  return Surveyed({runs}).gains;
}

TEST(Losses, OfABatchVerdictAreItsFindingsOnEveryGpu) {
  const record::RunRecord run = WastefulRun(1, 2);
  EXPECT_THAT(fleet::LossesOf(run),
              ElementsAre(IsLoss("round_trip", 12, 480), IsLoss("launch_bound", 4, 160),
                          IsLoss("starved_gpu", 0, 0)));
}

TEST(Losses, OfACpuVerdictAreAllItsGpuHoursButNotWhatCpusWouldCost) {
  record::RunRecord run = WastefulRun(1);
  run.verdict = model::Verdict::kCpu;
  EXPECT_THAT(Surveyed({{run}}).total.lost, IsAmount(10, 400 - 80));
  EXPECT_THAT(fleet::LossesOf(run).back(), IsLoss("better_on_cpus", 2, 64));
}

TEST(Losses, CountNoHourTwice) {
  record::RunRecord run = WastefulRun(1, 4);
  run.gpus.needed = 1;
  run.findings.push_back({model::kUnusedGpus});
  EXPECT_THAT(Surveyed({{run}}).total.lost, IsAmount(30 + 8, 38 * 40));
}

TEST(Losses, OfAnUntracedRunFollowItsOwnLength) {
  record::RunRecord run = WastefulRun(1);
  run.measured = Hours(5, 40);
  run.batch = Hours(1, 40);
  EXPECT_THAT(fleet::LossesOf(run).front(), IsLoss("round_trip", 3, 120));
}

TEST(Losses, AreNoneWhereTheVerdictIsToStayOrUnknown) {
  record::RunRecord stays = WastefulRun(1);
  stays.verdict = model::Verdict::kGpu;
  record::RunRecord unseen = RunOn(2, 1, 3);
  unseen.verdict = model::Verdict::kUnknown;
  const fleet::Fleet fleet = Surveyed({{stays, unseen}});
  EXPECT_THAT(fleet.total.lost, IsAmount(0, 0));
  EXPECT_THAT(fleet.unjudged.held, IsAmount(3, 120));
  EXPECT_THAT(fleet.jobs, testing::IsEmpty());
}

TEST(Losses, IncludeGpusThatNvmlSawIdleInARunWithoutAVerdict) {
  record::RunRecord run = RunOn(1, 2, 3);
  run.verdict = model::Verdict::kUnknown;
  run.gpus = {.held = 2, .busy_share = 0};
  run.findings = {{model::kUnusedGpus}};
  EXPECT_THAT(fleet::LossesOf(run), ElementsAre(IsLoss("unused_gpus", 6, 240)));
}

TEST(Savings, AreMeasuredApartFromWhatWasPredicted) {
  record::RunRecord settled = TrialOnCpus(4, 7);
  settled.submission.trial = false;
  settled.submission.settled = true;
  const fleet::Gains gains =
      GainsOver({RunOn(1, 1, 99), WastefulRun(2), TrialOnCpus(3, 8), settled});
  EXPECT_THAT(gains.saved, IsAmount(20, 800 - 15 * 16));
  EXPECT_DOUBLE_EQ(gains.saved_wall_hours, 5);
  EXPECT_THAT(gains.predicted, IsAmount(10, 320));
  EXPECT_THAT(gains.delivered, IsAmount(10, 272));
  EXPECT_EQ(std::tuple(gains.predictions, gains.within_interval, gains.within_factor_two),
            std::tuple(1, 0, 1));
}

TEST(Savings, PayForARunThatFailedOrTimedOut) {
  record::RunRecord failed = TrialOnCpus(2, 5);
  failed.outcome = record::Outcome::kFailed;
  record::RunRecord failed_step = TrialOnCpus(3, 1);
  failed_step.failed_steps = true;
  record::RunRecord timed_out = TrialOnCpus(4, 12);
  timed_out.outcome = record::Outcome::kStopped;
  timed_out.submission.time_limit_minutes = 720;
  const fleet::Gains gains = GainsOver({WastefulRun(1), failed, failed_step, timed_out});
  EXPECT_THAT(gains.saved, IsAmount(0, -18 * 16));
  EXPECT_EQ(std::tuple(gains.failed, gains.predictions, gains.within_interval),
            std::tuple(3, 3, 0));
}

TEST(Savings, LeaveOutWhatCannotBeComparedOrWasTheOwnersChoice) {
  record::RunRecord cancelled = TrialOnCpus(3, 0.1);
  cancelled.outcome = record::Outcome::kStopped;
  record::RunRecord other_request = TrialOnCpus(4, 1);
  other_request.identity.shape = "smaller";
  record::RunRecord asked = TrialOnCpus(5, 1);
  asked.submission.trial = false;
  const fleet::Gains gains =
      GainsOver({TrialOnCpus(1, 5), WastefulRun(2), cancelled, other_request, asked});
  EXPECT_EQ(std::tuple(gains.runs, gains.uncompared, gains.predictions), std::tuple(3, 3, 0));
  EXPECT_THAT(gains.saved, IsAmount(0, 0));
}

TEST(Savings, OfAnArrayAreAgainstItsMeanTask) {
  std::vector runs{RunOn(1, 1, 2), RunOn(2, 1, 10), TrialOnCpus(3, 1), TrialOnCpus(4, 1)};
  for (record::RunRecord& run : runs) run.ending.array_job = run.job < 3 ? 1 : 3;
  EXPECT_THAT(GainsOver(runs).saved, IsAmount(12, 480 - 32));
}

TEST(Savings, OfRunsToTheTimeLimitFollowTheWorkDone) {
  std::vector runs{RunOn(1, 1, 10), TrialOnCpus(2, 10)};
  for (record::RunRecord& run : runs) run.submission.time_limit_minutes = 600;
  EXPECT_EQ(GainsOver(runs).uncompared, 1);
  runs[0].ending.work = 100;
  runs[1].ending.work = 50;
  EXPECT_THAT(GainsOver(runs).saved, IsAmount(5, 200 - 160));
}

TEST(Savings, CountAPartOfAGpuAsItsShare) {
  record::RunRecord shared = RunOn(2, 1, 12);
  shared.way = ExecutionPath::kShared;
  shared.submission.settled = true;
  shared.submission.applied.share = 0.25;
  EXPECT_DOUBLE_EQ(GainsOver({RunOn(1, 1, 10), shared}).saved.gpu_hours, 7);
}

TEST(Surveying, TakesABaselineFromBeforeThePeriodButDoesNotCountIt) {
  record::RunRecord old = WastefulRun(1);
  old.end_unix_seconds -= std::int64_t{31} * 86'400;
  const fleet::FleetTotals total = Surveyed({{old, TrialOnCpus(2, 5)}}).total;
  EXPECT_THAT(total,
              testing::FieldsAre(1, IsAmount(0, 80), IsAmount(0, 0), IsAmount(10, 320), 0, 0));
}

TEST(Surveying, ListsNoJobThatAutoHasMendedUnlessItLostAgain) {
  const fleet::Fleet mended = Surveyed({{WastefulRun(1), TrialOnCpus(2, 5)}});
  EXPECT_GT(mended.total.lost.gpu_hours, 0);
  EXPECT_TRUE(mended.jobs.empty());
  EXPECT_EQ(Surveyed({{WastefulRun(1), TrialOnCpus(2, 5), WastefulRun(3)}}).jobs.at(0).last_job, 3);
}

TEST(Surveying, RanksByLossAndKeepsTheSumOfWhatItLeavesOut) {
  const fleet::Fleet fleet = Surveyed(
      {{WastefulRun(1)}, {WastefulRun(2, 2), WastefulRun(3, 2), RunOn(4, 1, 1)}, {WastefulRun(5)}},
      1);
  const fleet::Breakdown& users = fleet.breakdowns[1];
  EXPECT_EQ(users.groups.at(0).name, "1");
  EXPECT_EQ(users.other_groups, 2);
  EXPECT_THAT(users.others.lost, IsAmount(16, 640));
  ASSERT_EQ(fleet.jobs.size(), 1);
  EXPECT_EQ(std::tuple(fleet.jobs[0].last_job, fleet.jobs[0].cause), std::tuple(3, "round_trip"));
}

}  // namespace
}  // namespace sadvise
