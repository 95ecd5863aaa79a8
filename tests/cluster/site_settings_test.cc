// Settings of slurm.conf that many sites have.
#include "tests/cluster/site.h"

namespace sadvise {
namespace {

class SiteSettings : public SiteTest {
 protected:
  static void SetUpTestSuite() {
    StartWith("site", R"(
      sed -i '/^PartitionName=cpu/s/$/ DisableRootJobs=YES/' slurm.conf
      gpu=$(grep ^PartitionName=gpu slurm.conf | sed 's/ Default=YES//')
      echo "${gpu/=gpu/=whole} OverSubscribe=EXCLUSIVE" >>slurm.conf
      read -r _ version < <(slurmctld -V)
      ((${version%%.*} < 25)) && flag=MAX_TRES || flag=MAX_TRES_GRES
      echo PriorityFlags=$flag >>slurm.conf)");
  }
};

TEST_F(SiteSettings, DisableRootJobsStopsOnlyRootsMoves) {
  if (getuid() != 0) GTEST_SKIP() << "it takes root and a second user";
  const std::string options = "--gres=gpu:1 --offload=cpu";
  EXPECT_EQ(RunJob(options, "true").Field("Partition"), "gpu");
  const Ran other = InCluster(Format(
      "setpriv --reuid=bin --regid=bin --clear-groups sbatch --parsable {} --wrap true", options));
  ASSERT_EQ(other.exit_code, 0) << other;
  EXPECT_EQ(Await({.id = std::string(Trim(other.out))}).Field("Partition"), "cpu");
}

TEST_F(SiteSettings, AJobIsPricedAsSlurmBillsIt) {
  if (!SiteHas("TRESBillingWeights")) GTEST_SKIP() << "weights for GPUs need slurmdbd";
  for (const char* request : {"--gres=gpu:a100:1 --exclusive", "--gpus=a100:1 -p whole",
                              "--gres=shard:2", "--gres=gpu:1 -c4"}) {
    const Job job =
        RunJob(Format("--offload=advise {}", request), "scontrol -o show job $SLURM_JOB_ID");
    const std::size_t last = job.output.rfind("billing=");  // of what it holds
    ASSERT_NE(last, std::string::npos) << job.output;
    const Estimate measured = RecordOf(job).measured;
    EXPECT_NEAR(measured.cost * 3600 / measured.seconds, std::stod(job.output.substr(last + 8)),
                0.01)
        << request;
  }
}

}  // namespace
}  // namespace sadvise
