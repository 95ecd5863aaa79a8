// When the owner of idle GPUs is warned, and when their job is cancelled.
#include <gmock/gmock.h>

#include "advisor/fleet/idle_rules.h"
#include "tests/advisor/site.h"

namespace sadvise {
namespace {

using enum fleet::IdleAction;

constexpr std::int64_t kNow = 1'800'000'000;
constexpr const char* kRules =
    "\nidle_gpus: {warn_after_minutes: 60, cancel_after_minutes: 90, mail_program: mail,"
    " except: {qos: long, group: staff}}";

class IdleGpus : public testing::Test {
 protected:
  fleet::IdleDecision After(double minutes, std::optional<fleet::IdleWarning> warning = {},
                            const std::string& stage = "stage: apply") const {
    return fleet::DecideOnIdleJob(job_, owner_, {kNow - 60 * minutes, kNow}, warning,
                                  PolicyWith(stage + kRules), kNow);
  }
  std::optional<fleet::IdleStretch> Stretch(std::int64_t now = kNow) const {
    return fleet::IdleStretchOf(job_, snapshot_, now, std::chrono::seconds(145));
  }

  slurm::RunningJob job_{.id = 7, .start = kNow - 86'400, .partition = "gpu", .qos = "normal"};
  slurm::UserInfo owner_{"ada", {"users"}};
  NodeSummary snapshot_;
  const fleet::IdleWarning due_{kNow - 1800, kNow};
};

TEST_F(IdleGpus, AJobIsCancelledOnlyOnceItsOwnerHasHadTheWholeTime) {
  EXPECT_EQ(After(59).action, kNone);
  EXPECT_THAT(After(60), testing::FieldsAre(kWarn, kNow + 1800));
  EXPECT_THAT(After(600), testing::FieldsAre(kWarn, kNow + 1800));
  EXPECT_EQ(After(600, {{kNow - 1799, kNow + 1}}).action, kWarned);
  EXPECT_EQ(After(90, due_).action, kCancel);
  EXPECT_EQ(After(90, {{kNow - 7200, kNow - 5400}}).action, kWarn) << "it has worked since";
  EXPECT_EQ(After(90, {{kNow - 5400, kNow - 3600}}).action, kWarn) << "or in that very second";
  EXPECT_EQ(After(90, {{kNow - 1800, 0}}).action, kWarn) << "that mail spoke of no cancelling";
}

TEST_F(IdleGpus, NoJobIsCancelledUnlessThePolicySaysApply) {
  for (const auto& [stage, action] :
       {std::pair{"", kWarned},
        {"stage: advise", kWarned},
        {"stage: shadow", kShadowed},
        {"stage: off", kExempt},
        {"stage: apply\nrules: [{name: a, match: {partition: gpu}, stage: shadow}]", kShadowed}})
    EXPECT_EQ(After(90, due_, stage).action, action) << stage;
  EXPECT_THAT(After(90, {}, "stage: advise"), testing::FieldsAre(kWarn, 0));
}

TEST_F(IdleGpus, AJobIsLeftAloneIfItIsExemptOrMightBe) {
  owner_.groups.emplace_back("staff");
  EXPECT_EQ(After(90, due_).action, kExempt);
  owner_ = {};
  EXPECT_EQ(After(90, due_).action, kExempt);
  owner_ = {"ada"};
  job_.qos = "long";
  EXPECT_EQ(After(90, due_).action, kExempt);
}

TEST_F(IdleGpus, OnlyFreshReadingsOfEveryGpuCount) {
  snapshot_.end_unix_ns = kNow * 1'000'000'000;
  snapshot_.job.emplace().id = 7;
  snapshot_.job->resources = {.nodes = 1, .gpus = 2};
  snapshot_.usage.gpus.emplace_back().idle_seconds = 500;
  EXPECT_FALSE(Stretch()) << "one GPU was not found";
  snapshot_.usage.gpus.emplace_back();
  EXPECT_FALSE(Stretch()) << "it works, or cannot be read";
  snapshot_.usage.gpus[1].idle_seconds = 400;
  EXPECT_EQ(Stretch().value().Seconds(), 400);
  EXPECT_FALSE(Stretch(kNow + 146));
  EXPECT_FALSE(Stretch(kNow - 146));
  job_.start = kNow + 1;
  EXPECT_FALSE(Stretch()) << "it was requeued";
  job_.start = 1;
  snapshot_.job->resources.nodes = 2;
  EXPECT_FALSE(Stretch());
}

TEST(IdleGpusPolicy, MustLeaveTimeBetweenWarningAndCancelling) {
  EXPECT_FALSE(policy::ParsePolicy(
      "version: 1\nidle_gpus: {warn_after_minutes: 60, cancel_after_minutes: 60, mail_program: m}",
      ""));
  EXPECT_FALSE(policy::ParsePolicy("version: 1\nidle_gpus: {cancel_after_minutes: 60}", ""));
}

}  // namespace
}  // namespace sadvise
