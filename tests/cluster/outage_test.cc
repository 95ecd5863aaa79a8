// Whatever part of sadvise is broken, a job runs as it was submitted.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mount.h>

#include <csignal>

#include "tests/support/golden.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class Outage : public SlurmTest {
 protected:
  // `reason` names a golden message.
  Job ExpectAsSubmitted(const std::string& reason) const {
    Job job = RunJob("--gres=gpu:1 --offload=cpu", "srun sh -c 'echo mode=$SADVISE_MODE.'");
    EXPECT_THAT(job.Told(), IsGolden("submission/" + reason));
    EXPECT_EQ(job.Field("JobState"), "COMPLETED");
    EXPECT_EQ(job.Field("Partition"), "gpu");
    EXPECT_THAT(job.output, testing::StartsWith("mode=.\n"));
    EXPECT_EQ(InCluster("sinfo --noheader --list-reasons").out, "");
    return job;
  }
};

TEST_F(Outage, TheServiceIsStopped) {
  Service("stop");
  EXPECT_THAT(ExpectAsSubmitted("no service").output, HasSubstr("sadvise report "));
}

TEST_F(Outage, TheSpoolIsUnwritable) {
  std::filesystem::remove(SiteFile("spool"));
  ASSERT_TRUE(WriteFile(SiteFile("spool"), "not a folder"));
  const Job job = ExpectAsSubmitted("unwritable spool");
  EXPECT_THAT(WithoutNumbers(LinesWith(SiteFile("spool").string(), Unwrapped(job.output))),
              IsGolden("job/unwritable spool"));
}

TEST_F(Outage, ABrokenPolicyLeavesTheLastGoodOneInForceUntilTheServiceRestarts) {
  const std::string good = TextOf(SiteFile("policy.yaml"));
  SetPolicy("routes: [");
  EXPECT_EQ(RunJob("--gres=gpu:1 --offload=cpu", "true").Field("Partition"), "cpu");
  EXPECT_THAT(TextOf(SiteFile("log/sadvise.log")), HasSubstr("policy.yaml:1: "));
  Service("stop");
  Service("start");
  EXPECT_THAT(ExpectAsSubmitted("broken policy").output, HasSubstr("policy.yaml:1: "));
  ASSERT_TRUE(WriteFile(SiteFile("policy.yaml"), good));
  EXPECT_EQ(RunJob("--gres=gpu:1 --offload=cpu", "true").Field("Partition"), "cpu");
}

TEST_F(Outage, ThePolicyNamesAPartitionThatSlurmLacks) {
  ASSERT_TRUE(
      WriteFile(SiteFile("policy.yaml"), "version: 1\nroutes: [{from: gpu, to: gone, cores: 2}]"));
  ExpectAsSubmitted("unknown partition");
}

TEST_F(Outage, TheStagingFolderIsGone) {
  std::filesystem::rename(SiteFile("stage"), SiteFile("stage.away"));
  const Job job = RunJob("--gres=gpu:1 --offload=advise", "srun echo done");
  std::filesystem::rename(SiteFile("stage.away"), SiteFile("stage"));
  EXPECT_EQ(job.Field("JobState"), "COMPLETED");
  EXPECT_THAT(WithoutNumbers(job.output), IsGolden("job/no staging folder"));
}

TEST_F(Outage, TheKillSwitchStopsChangesAndProfiling) {
  ASSERT_TRUE(WriteFile(SiteFile("sadvise.off"), ""));
  EXPECT_EQ(ExpectAsSubmitted("kill switch").output, "mode=.\n");
  EXPECT_EQ(InCluster("srun --offload=advise printenv SADVISE_STAGE").out, "");
}

TEST_F(Outage, TheAuditLogIsUnwritable) {
  std::filesystem::remove_all(SiteFile("audit"));
  ASSERT_TRUE(WriteFile(SiteFile("audit"), "not a folder"));
  ExpectAsSubmitted("unwritable audit log");
  std::filesystem::remove(SiteFile("audit"));
}

// A file system whose server never answers, until its descriptor is closed.
TEST_F(Outage, AHungSpoolIsWaitedForByOneStepOfAJob) {
  const Path spool = SiteFile("spool");
  Descriptor server(open("/dev/fuse", O_RDWR | O_CLOEXEC));
  const std::string options = Format("fd={},rootmode=40000,user_id=0,group_id=0", server.get());
  if (mount("hung", spool.c_str(), "fuse", 0, options.c_str()) != 0) {
    GTEST_SKIP() << "needs root and /dev/fuse";
  }
  const Job job = RunJob("--gres=gpu:1 --offload=advise",
                         "for step in {1..6}; do srun true; done; echo done; find "
                         "$SADVISE_STAGE/.. -name waits-for-spool | wc -l");
  server = Descriptor();
  EXPECT_EQ(umount2(spool.c_str(), MNT_DETACH), 0);
  EXPECT_EQ(job.Field("JobState"), "COMPLETED");
  EXPECT_THAT(job.output, testing::StartsWith("done\n1\n"));
  ExpectNoStagingFolder();
  EXPECT_EQ(InCluster("sinfo --noheader --list-reasons").out, "");
}

TEST_F(Outage, TheSpoolIsFull) {
  const Path spool = SiteFile("spool");
  if (mount("small", spool.c_str(), "tmpfs", 0, "size=64k,mode=3773") != 0)
    GTEST_SKIP() << "needs root";
  ExpectAsSubmitted("unwritable spool");
  EXPECT_EQ(umount2(spool.c_str(), MNT_DETACH), 0);
}

// A cluster of its own: the plugin leaves a late service alone for a while afterwards.
using HungService = Outage;

TEST_F(HungService, CostsAJobNothingButTheDeadline) {
  const pid_t service = std::stoi(TextOf(SiteFile("pids/sadvise")));
  ASSERT_EQ(kill(service, SIGSTOP), 0);
  ExpectAsSubmitted("no service");
  kill(service, SIGCONT);
}

}  // namespace
}  // namespace sadvise
