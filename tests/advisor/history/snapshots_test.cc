#include <gmock/gmock.h>

#include "advisor/history/audit.h"
#include "advisor/history/parts.h"
#include "common/profile/summary_io.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

class Snapshots : public testing::Test {
 protected:
  void Write(const std::string& name, const std::string& step, std::uint64_t start,
             std::uint64_t end) {
    scratch_.Write(name, ToJson(NodeSummary{.host = "n",
                                            .job = JobStep{.step = step},
                                            .start_unix_ns = start,
                                            .end_unix_ns = end,
                                            .usage = {.cpu_seconds = 1}}));
  }
  sadvise::Run Merged() const {
    RunMerger merger;
    EXPECT_TRUE(history::MergeSoFar(scratch_.path(), merger));
    return std::move(merger).Finish();
  }

  Scratch scratch_;
};

TEST_F(Snapshots, GiveWayToTheStepsThatHaveEnded) {
  Write("running.batch.json", "batch", 100, 150);
  Write("running.0.json", "0", 110, 120);
  Write("node.0.0.0.n.json", "0", 110, 130);
  EXPECT_TRUE(Merged().running);
  EXPECT_EQ(Merged().usage.cpu_seconds, 2);
  Write("running.1.json", "1", 140, 150);
  Write("node.0.batch.0.n.json", "batch", 100, 160);
  EXPECT_FALSE(Merged().running);
  EXPECT_EQ(Merged().end_unix_ns, 160);
}

TEST_F(Snapshots, OfASecondStartLeaveOutTheFirst) {
  Write("node.0.batch.0.n.json", "batch", 10, 60);
  Write("running.3.json", "3", 20, 30);
  Write("running.batch.json", "batch", 100, 150);
  EXPECT_TRUE(Merged().running);
  EXPECT_EQ(Merged().usage.cpu_seconds, 1);
}

TEST(AuditLog, KeepsToItsLimitByLosingItsOldestDays) {
  const Scratch scratch;
  for (std::int64_t day = 1; day <= 5; ++day) {
    int entries = 0;
    while (entries < 100 &&
           history::AppendToAudit(scratch.path(), {.unix_seconds = day * 86'400}, 10'000))
      ++entries;
    EXPECT_THAT(entries, testing::AllOf(testing::Gt(1), testing::Lt(100)));
  }
  history::PruneAudit(scratch.path(), 0, 25'000);
  const std::vector<Path> days = ListFolder(scratch.path(), "audit.");
  ASSERT_EQ(days.size(), 2);
  EXPECT_EQ(days.back().filename(), "audit.1970-01-06.jsonl");
}

}  // namespace
}  // namespace sadvise
