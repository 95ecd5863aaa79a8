// What a report says of the request, of the run before, and of an array's tasks.
#include <gmock/gmock.h>

#include "advisor/assess/assessment.h"
#include "advisor/model/finding_rules.h"
#include "advisor/report/report.h"
#include "common/profile/summary_io.h"
#include "tests/support/golden.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::uint64_t kHourNs = 3'600'000'000'000;

// An hour on 2 of 16 cores, in 3 of 64 GiB.
class NextRun : public testing::Test {
 protected:
  NextRun() {
    run_.usage.cpu_seconds = 2 * 3600;
    run_.usage.peak_memory_bytes = std::uint64_t{3} << 30;
    run_.node_profiles = {{"n", {.steps = {{1.1}, {2.9}}}}};
  }
  assess::Assessment Assessed() {
    run_.job = JobStep{.id = 9, .ticket = ToJson(ticket_)};
    return assess::Assess(run_, {}, std::nullopt);
  }

  sadvise::Run run_{.end_unix_ns = kHourNs, .resources = {1, 16, 0}};
  record::Ticket ticket_{.submission = {.time_limit_minutes = 24 * 60, .memory_mb = 64 << 10}};
};

TEST_F(NextRun, AsksForWhatWasUsedAndSomeMore) {
  EXPECT_THAT(Assessed().next_request.options,
              ElementsAre("--cpus-per-task=3", "--mem=5G", "--time=1:30:00"));
  const std::string text = report::FullText(Assessed());
  EXPECT_THAT(text.substr(text.find("Resources")), IsGolden("report/used against requested"));
  run_.resources.tasks = 4;
  EXPECT_EQ(Assessed().next_request.options.at(0), "--cpus-per-task=1");
}

TEST_F(NextRun, LeavesAFairRequestAndWidensATightOne) {
  run_.resources.cores = 4;
  ticket_.submission = {.time_limit_minutes = 120, .memory_mb = 3200};
  EXPECT_THAT(Assessed().next_request.options, ElementsAre("--mem=5G"));
}

TEST_F(NextRun, IsNotSizedByARunThatBrokeOff) {
  run_.exit_code = 1;
  EXPECT_THAT(Assessed().next_request.options, IsEmpty());
}

TEST_F(NextRun, TellsWhatAFixGainedAndNeverRepeatsTheOldAdvice) {
  RunMerger merger;
  merger.Add(ParseNodeSummary(TextOf(Fixture("matrix_product.json")), "").value());
  run_ = std::move(merger).Finish();
  const Estimate before{.seconds = 4 * run_.WallSeconds(), .basis = Basis::kMeasured};
  ticket_.earlier = {{.job = 8,
                      .measured = before,
                      .batch = Estimate{1},
                      .findings = {{model::kRoundTrip, before.seconds - 1}}}};
  EXPECT_THAT(Assessed().notes.at(0), IsGolden("report/what a fix gained"));

  run_ = {.trace_mode = TraceMode::kNone,
          .end_unix_ns = run_.end_unix_ns - run_.start_unix_ns,
          .resources = {1, 1, 1}};
  ticket_.untraced = true;
  EXPECT_THAT(Assessed().conclusion.findings, IsEmpty());
  EXPECT_EQ(Assessed().conclusion.record.agreeing_runs, 0) << "so the next run is traced";
}

TEST(ArraySummary, MarksTasksFarFromTheMedianOfThoseThatDidNotFail) {
  std::vector<assess::Outlier> marks;
  for (const auto& [task, outlier] :
       assess::SummariseArray(
           7, {{4, 0, 0.1, true}, {0, 0, 100}, {1, 0, 140}, {2, 0, 160}, {3, 0, 50}, {5, 0, 99}})
           .tasks)
    marks.push_back(outlier);
  using enum assess::Outlier;
  EXPECT_THAT(marks, ElementsAre(kNone, kNone, kSlow, kFast, kFailed, kNone));
}

TEST(Compare, ShowsTheTimesAndTheFindingsThatAreGone) {
  const std::string command = Format("sadvise compare {} {}", Quoted(Fixture("suite/heat.json")),
                                     Quoted(Fixture("matrix_product.json")));
  EXPECT_THAT(Scratch().Shell(command).out, IsGolden("report/comparison"));
  const Json both = Json::parse(Scratch().Shell(command + " --format json").out);
  EXPECT_DOUBLE_EQ(both.at("speedup"), both.at("before").at("wall_seconds").get<double>() /
                                           both.at("after").at("wall_seconds").get<double>());
  EXPECT_EQ(both.at("findings_gone"), Json::array({"round_trip"}));
  EXPECT_EQ(Scratch().Shell("sadvise compare nowhere " + Quoted(Fixture("train.json"))).exit_code,
            1);
}

}  // namespace
}  // namespace sadvise
