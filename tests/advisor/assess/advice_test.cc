#include "advisor/assess/advice.h"

#include <gmock/gmock.h>

#include "advisor/assess/assessment.h"
#include "advisor/model/finding_rules.h"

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

}  // namespace
}  // namespace sadvise
