#include "advisor/assess/advice.h"

#include <gmock/gmock.h>

#include "advisor/assess/assessment.h"
#include "advisor/model/finding_rules.h"
#include "common/profile/summary_io.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using assess::Action;
using assess::Placement;
using model::Verdict;

assess::Advice AdviceFor(Verdict verdict, Placement placement, double saving_seconds) {
  assess::Assessment assessment;
  assessment.conclusion.verdict = verdict;
  assessment.conclusion.placement = placement;
  assessment.conclusion.findings = {{model::kRoundTrip, saving_seconds}};
  assessment.projections.gpu_part.emplace();
  return assess::AdviceOn(assessment);
}

TEST(Advice, AsksForAFixOnlyIfOneSavesTime) {
  EXPECT_EQ(AdviceFor(Verdict::kBatch, Placement::kUnchanged, 5).action, Action::kFixProgram);
  EXPECT_EQ(AdviceFor(Verdict::kBatch, Placement::kUnchanged, 0).action, Action::kNone);
  EXPECT_EQ(AdviceFor(Verdict::kCpu, Placement::kUnchanged, 5).action,
            Action::kRunOnCpusOrFixProgram);
  EXPECT_EQ(AdviceFor(Verdict::kCpu, Placement::kUnchanged, 0).action, Action::kRunOnCpus);
  EXPECT_EQ(AdviceFor(Verdict::kUnknown, Placement::kUnchanged, 5).action, Action::kNone);
}

TEST(Advice, AsksNothingThatThePlacementDoesAlready) {
  EXPECT_EQ(AdviceFor(Verdict::kCpu, Placement::kCpu, 5).action, Action::kNone);
  EXPECT_EQ(AdviceFor(Verdict::kBatch, Placement::kGpu, 5).action, Action::kNone);
  EXPECT_TRUE(AdviceFor(Verdict::kGpu, Placement::kUnchanged, 0).try_gpu_part);
  EXPECT_FALSE(AdviceFor(Verdict::kGpu, Placement::kSharedGpu, 0).try_gpu_part);
}

TEST(Advice, ShowsTheTimeThatCupySpendsPreparingUploads) {
  const auto preparing_share = [](const char* fixture) {
    RunMerger merger;
    merger.Add(ParseNodeSummary(TextOf(Fixture(fixture)), fixture).value());
    const auto assessment = assess::Assess(std::move(merger).Finish(), {}, std::nullopt);
    return assessment.advice.preparing_copies_seconds / assessment.run.WallSeconds();
  };
  EXPECT_NEAR(preparing_share("suite/sinkhorn.json"), 0.65, 0.02);
  EXPECT_EQ(preparing_share("suite/heat.json"), 0);  // plain CUDA
}

}  // namespace
}  // namespace sadvise
