#include "advisor/model/finding_rules.h"

#include <gmock/gmock.h>

#include "advisor/fleet/loss.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

TEST(FindingRules, EachHasItsOwnNameAndAFileOfThatName) {
  std::set<std::string> files{"list.inc"};
  for (const model::FindingRule* rule : model::kFindingRules) {
    EXPECT_EQ(model::FindingKind(rule->name).Rule(), rule) << rule->name;
    EXPECT_THAT(rule->short_name.size(), testing::AllOf(testing::Gt(0), testing::Le(30)));
    EXPECT_EQ(fleet::DescribeCause(rule->name), rule->short_name);
    // The batch option's time is settled before these rules are asked.
    if (rule->needs == model::Signal::kRanks) {
      EXPECT_NE(rule->option, model::SavingOption::kBatch) << rule->name;
    }
    files.insert(Format("{}.cc", rule->name));
  }
  std::set<std::string> found;
  for (const Path& file : ListFolder(SourceFolder() / "advisor/model/findings"))
    found.insert(file.filename());
  EXPECT_EQ(found, files);
}

TEST(FindingRules, AKindOfALaterReleaseSurvivesARecordAndCountsInTheFleet) {
  record::RunRecord written{.measured = {3600, 3600, 3600, Basis::kMeasured, 40},
                            .batch = Estimate{900}};
  written.findings = {{model::FindingKind("not_yet_known"), 1800}, {model::kRoundTrip, 900}};
  written.verdict = model::Verdict::kBatch;
  written.gpus.held = 1;
  const record::RunRecord read = record::ParseRunRecord(ToJson(written), "record").value();

  ASSERT_EQ(read.findings.size(), 2);
  EXPECT_EQ(read.findings[0].kind.Rule(), nullptr);
  EXPECT_EQ(read.findings[1].kind.Rule(), &model::kRoundTrip);
  const fleet::Loss loss = fleet::LossesOf(read).at(0);
  EXPECT_EQ(fleet::DescribeCause(loss.cause), "not_yet_known");
  EXPECT_DOUBLE_EQ(loss.amount.gpu_hours, 0.5);
}

}  // namespace
}  // namespace sadvise
