// Whatever part of sadvise is broken, a job runs as it was submitted.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class Outage : public SlurmTest {
 protected:
  Job ExpectAsSubmitted(const std::string& reason) const {
    Job job = RunJob("--gres=gpu:1 --offload=cpu", "srun sh -c 'echo mode=$SADVISE_MODE.'");
    EXPECT_THAT(job.message, HasSubstr(reason));
    EXPECT_EQ(job.Field("JobState"), "COMPLETED");
    EXPECT_EQ(job.Field("Partition"), "gpu");
    EXPECT_THAT(job.output, testing::StartsWith("mode=.\n"));
    EXPECT_EQ(InCluster("sinfo --noheader --list-reasons").out, "");
    return job;
  }
};

TEST_F(Outage, TheServiceIsStopped) {
  Service("stop");
  EXPECT_THAT(ExpectAsSubmitted("no answer from the service").output, HasSubstr("Details: "));
}

TEST_F(Outage, TheSpoolIsUnwritable) {
  std::filesystem::remove(SiteFile("spool"));
  ASSERT_TRUE(WriteFile(SiteFile("spool"), "not a folder"));
  EXPECT_THAT(ExpectAsSubmitted("the spool is not writable").output, HasSubstr("not on record"));
}

TEST_F(Outage, ThePolicyIsBrokenAndThenMended) {
  const std::string good = TextOf(SiteFile("policy.yaml"));
  ASSERT_TRUE(WriteFile(SiteFile("policy.yaml"), "routes: ["));
  EXPECT_THAT(ExpectAsSubmitted("policy file is broken").output, HasSubstr("policy.yaml:1: "));
  ASSERT_TRUE(WriteFile(SiteFile("policy.yaml"), good));
  EXPECT_EQ(RunJob("--gres=gpu:1 --offload=cpu", "true").Field("Partition"), "cpu");
}

TEST_F(Outage, ThePolicyNamesAPartitionThatSlurmLacks) {
  ASSERT_TRUE(
      WriteFile(SiteFile("policy.yaml"), "version: 1\nroutes: [{from: gpu, to: gone, cores: 2}]"));
  ExpectAsSubmitted("Slurm lacks a partition");
}

TEST_F(Outage, TheStageIsGone) {
  std::filesystem::rename(SiteFile("stage"), SiteFile("stage.away"));
  const Job job = RunJob("--gres=gpu:1 --offload=advise", "srun echo done");
  std::filesystem::rename(SiteFile("stage.away"), SiteFile("stage"));
  EXPECT_EQ(job.Field("JobState"), "COMPLETED");
  EXPECT_THAT(job.output, testing::StartsWith("done\nsadvise: this job was not profiled: "));
}

// A cluster of its own: the plugin leaves a late service alone for a while afterwards.
using HungService = Outage;

TEST_F(HungService, CostsAJobNothingButTheDeadline) {
  const pid_t service = std::stoi(TextOf(SiteFile("pids/sadvise")));
  ASSERT_EQ(kill(service, SIGSTOP), 0);
  ExpectAsSubmitted("no answer from the service");
  kill(service, SIGCONT);
}

}  // namespace
}  // namespace sadvise
