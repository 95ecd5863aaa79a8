#include "advisor/decide/decide.h"

#include <gmock/gmock.h>

#include "tests/advisor/site.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

Estimate Taking(double seconds, Basis basis = Basis::kMeasured) {
  return {seconds, seconds, seconds, basis, seconds};
}

// A job whose first run took 100 s, and predicted 10 s for batching and 20 s on CPUs.
class Deciding : public testing::Test {
 protected:
  void Add(Way way, double seconds, Outcome outcome = Outcome::kCompleted) {
    records_.push_back({.job = 42, .way = way, .outcome = outcome, .measured = Taking(seconds)});
  }

  Decision Decided() const {
    return Decide(request_, ParseJobOptions(request_.options).value(), {},
                  {RoutedPolicy(), TwoPartitions(), Evidence(records_, now_), outage_,
                   trial_under_way_, "token"});
  }

  void ExpectUnchanged(const std::string& reason) const {
    const Decision decision = Decided();
    EXPECT_THAT(decision.account, HasSubstr(reason));
    EXPECT_EQ(decision.edit.move.partition, "");
    EXPECT_FALSE(decision.edit.environment.contains(kModeVariable));
  }

  Request request_ = GpuJob();
  std::vector<RunRecord> records_{{.job = 41,
                                   .measured = Taking(100),
                                   .batch = Taking(10, Basis::kModelled),
                                   .cpu = Taking(20, Basis::kModelled),
                                   .batch_size = 256}};
  std::int64_t now_ = 0;
  std::string outage_;
  bool trial_under_way_ = false;
};

TEST_F(Deciding, APredictionEarnsATrialAndOnlyAMeasurementSticks) {
  EXPECT_EQ(Decided().account,
            "trying partition cpu, 16 cores (predicted 20 s against 100 s; evidence: job 41)");
  EXPECT_TRUE(Decided().starts_trial);
  Add(Way::kCpu, 30);
  EXPECT_EQ(Decided().account,
            "staying on partition cpu, 16 cores (measured 30 s against 100 s; evidence: job 42)");
  EXPECT_FALSE(Decided().starts_trial);
}

TEST_F(Deciding, OnlyDeclaredPathsAreTaken) {
  request_.options["offload-paths"] = "cpu,batch";
  EXPECT_EQ(Decided().edit.environment.at(kModeVariable), "batch");
  EXPECT_EQ(Decided().edit.environment.at(kBatchVariable), "256");
  EXPECT_EQ(Decided().edit.move.partition, "");
  request_.options.erase("offload-paths");
  ExpectUnchanged("no path that it declares");
}

TEST_F(Deciding, ThereIsOneTrialAtATime) {
  trial_under_way_ = true;
  ExpectUnchanged("under way");
}

TEST_F(Deciding, OneBadRunRevokesAChoice) {
  Add(Way::kCpu, 30);
  Add(Way::kCpu, 1, Outcome::kFailed);
  ExpectUnchanged("cpu path failed in job 42");
}

TEST_F(Deciding, ATrialThatWasSlowerIsNotRepeated) {
  Add(Way::kCpu, 130);
  ExpectUnchanged("no path that it declares does better");
}

TEST_F(Deciding, ACancelledTrialProvesNothingUnlessItHadAlreadyLost) {
  Add(Way::kCpu, 5, Outcome::kStopped);
  EXPECT_TRUE(Decided().starts_trial);
  Add(Way::kCpu, 150, Outcome::kStopped);
  ExpectUnchanged("failed");
}

TEST_F(Deciding, EvidenceExpires) {
  now_ = kEvidenceLifeSeconds + 1;
  ExpectUnchanged("first run");
}

TEST_F(Deciding, AdviceArraysInteractiveJobsAndOutagesChangeNothing) {
  request_.options["offload"] = "advise";
  ExpectUnchanged("advice only");
  request_ = GpuJob();
  request_.array = "1-500";
  ExpectUnchanged("arrays");
  request_ = GpuJob();
  request_.script.clear();
  ExpectUnchanged("only sbatch");
  request_ = GpuJob();
  request_.options["offload"] = "cpu";
  outage_ = "the spool is not writable";
  ExpectUnchanged(outage_);
}

TEST_F(Deciding, ASettledJobIsTracedOneRunInEightOrWhenAsked) {
  request_.options.erase("offload-paths");
  const auto traced = [&] { return !Decided().edit.environment.contains(kCarriedTraceVariable); };
  EXPECT_TRUE(traced());
  records_[0].agreeing_runs = 3;
  EXPECT_FALSE(traced());
  records_[0].untraced_runs = 7;
  EXPECT_TRUE(traced());
  records_[0].untraced_runs = 0;
  request_.options["offload-trace"] = "sampled";
  EXPECT_TRUE(traced());
}

}  // namespace
}  // namespace sadvise
