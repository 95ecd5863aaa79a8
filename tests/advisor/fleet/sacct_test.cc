// The fleet by Slurm's accounting. The usage is in the form that Slurm's manual gives for 23.02.
#include <gmock/gmock.h>

#include "advisor/fleet/accounting.h"
#include "advisor/fleet/wording.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::FieldsAre;

constexpr const char* kSacct =
    R"(1|ada|physics|gpu|normal|90000|3600|cpu=4,gres/gpu:a100=2,gres/gpu=2,mem=8G|
1.batch||physics|||90000|3600|cpu=4,gres/gpu=2|cpu=00:00:01,gres/gpumem=0,gres/gpuutil=0,mem=628K
1.0||physics|||90000|3590|cpu=4,gres/gpu=2|cpu=00:58:11,gres/gpumem=36266M,gres/gpuutil=97
2|bob|biology|gpu|normal|90000|7200|cpu=1,gres/gpu:a100=1|
2.batch||biology|||90000|7200|cpu=1|gres/gpumem=0,gres/gpuutil=0
3|bob|biology|gpu|normal|90000|36|cpu=1,gres/gpu:a100=1|
3.batch||biology|||90000|36|cpu=1|gres/gpumem=0,gres/gpuutil=0
4|eve|biology|mig|normal|90000|3600|cpu=1,gres/gpu:1g.10gb=1,gres/gpu=1|
4.batch||biology|||90000|3600|cpu=1|gres/gpumem=0,gres/gpuutil=0
5|eve|biology|cpu|normal|90000|3600|cpu=1|
5.batch||biology|||90000|3600|cpu=1|gres/gpumem=1G,gres/gpuutil=50
6|eve|biology|gpu|normal|Unknown|3600|cpu=1,gres/gpu=1|
)";

TEST(Sacct, AGpuIsUnusedOnlyWhereSlurmCouldHaveSeenItWork) {
  fleet::Fleet fleet{.period = {100'000, 1}};
  fleet.days.push_back({"1970-01-02", {.runs = 1, .held = {2}}});
  fleet.accounting = fleet::SumAccounting(slurm::ParseAccountedJobs(kSacct), fleet, 13'600, 10);
  const fleet::Accounting& slurm = *fleet.accounting;
  EXPECT_THAT(slurm.total,
              FieldsAre(4, testing::DoubleNear(5.01, 1e-9), 4, 2, 36266.0 * (1 << 20)));
  EXPECT_EQ(slurm.users.at(0).first, "bob");
  EXPECT_NEAR(slurm.seen_share.value(), 2 / 5.01, 1e-9);
  fleet.days.clear();
  fleet.gaps.no_index = true;
  EXPECT_THAT(fleet::FleetText(fleet), IsGolden("fleet/first day"));
}

TEST(Sacct, FollowsTheReportsFilter) {
  const fleet::Fleet fleet{
      .filter = {{fleet::Dimension::kAccount, "biology"}, {fleet::Dimension::kGpuType, "A100"}}};
  EXPECT_EQ(fleet::SumAccounting(slurm::ParseAccountedJobs(kSacct), fleet, 0, 10).total.jobs, 2);
}

}  // namespace
}  // namespace sadvise
