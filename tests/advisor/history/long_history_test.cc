// What must not take longer as a history grows.
#include <gmock/gmock.h>

#include <fstream>

#include "advisor/history/index.h"
#include "advisor/history/spool.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

TEST(LongHistory, StillGivesAnSrunTheRunsThatAreEvidence) {
  const Scratch scratch;
  const history::Spool spool(scratch.path());
  const record::JobIdentity mine{"mine", "shape"};
  for (std::uint32_t job = 1; job <= 150; ++job) {
    const record::RunRecord run{.identity = job % 5 == 1 ? mine : record::JobIdentity{"other"},
                                .job = job,
                                .end_unix_seconds = job,
                                .way = job == 1 ? ExecutionPath::kGpu : ExecutionPath::kCpu};
    ASSERT_TRUE(spool.Publish({.id = job}, run));
    ASSERT_TRUE(run.identity != mine || spool.NoteRun(run));
  }
  std::vector<record::RunRecord> runs = spool.LastRunsOf(mine);
  EXPECT_EQ(runs.size(), 16);
  EXPECT_EQ(runs.front().job, 1);
  EXPECT_EQ(runs.back().job, 146);
  ASSERT_TRUE(history::Spool::Amend(spool.RecordFile(getuid(), 146, 0), runs.back()));
  std::filesystem::remove(spool.RecordFile(getuid(), 1, 0));  // as `sadvise forget` does
  runs = spool.LastRunsOf(mine);
  EXPECT_GT(runs.front().job, 1);
  EXPECT_EQ(runs.back().job, 146);
}

TEST(LongHistory, OpensItsIndexUncheckedAndFindsDamageLater) {
  const Scratch scratch;
  const Path file = scratch.path() / "index.sqlite";
  history::Index::NewFiles files;
  for (std::uint32_t job = 0; job < 200; ++job)
    files[std::to_string(job)] = record::RunRecord{.job = job};
  ASSERT_TRUE(history::Index::Open(file).value()->Add(1, files));
  EXPECT_TRUE(history::Index::Open(file).value()->checked());
  EXPECT_FALSE(history::Index::Open(file, 1000).value()->checked());
  EXPECT_FALSE(history::Index::IsDamaged(file, {}));
  std::fstream(file).seekp(
      static_cast<std::streamoff>(std::filesystem::file_size(file) / 8192 * 4096))
      << std::string(4096, 'x');
  EXPECT_TRUE(history::Index::IsDamaged(file, {}));
}

}  // namespace
}  // namespace sadvise
