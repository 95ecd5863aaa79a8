#include "tests/support/released.h"

#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

// A replay asks Slurm for its partitions.
class ReleasedAudit : public SlurmTest {};

TEST_F(ReleasedAudit, IsReplayedWithEachEntrysRun) {
  const Ran ran =
      InCluster(Format("SADVISE_CONF={} sadvise policy replay --days 36500 --format json",
                       Quoted(CopyReleasedSite(scratch_))));
  ASSERT_EQ(ran.exit_code, 0) << ran;
  const Json replay = Json::parse(ran.out);
  EXPECT_EQ(replay.at("left_out"), 0);
  std::string did;
  int with_runs = 0;
  for (const Json& job : replay.at("jobs")) {
    did += job.at("did").get<std::string>() + " ";
    with_runs += job.at("job").is_null() ? 0 : 1;
  }
  EXPECT_EQ(did, "none cpu cpu none cpu none batch none none none none none cpu ");
  EXPECT_EQ(with_runs, 12);  // the last is the open trial
}

}  // namespace
}  // namespace sadvise
