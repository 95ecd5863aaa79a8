// Records that cannot be read at first.
#include "advisor/history/scanner.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "tests/support/shell.h"

namespace sadvise {
namespace {

class UnreadRecords : public testing::Test {
 protected:
  // In place, and with the folder's time long past, so that nothing but the file changes.
  void Overwrite(std::uint32_t job, const std::string& text) const {
    std::filesystem::create_directories(folder_);
    std::ofstream(folder_ / Format("{}.0.json", job)) << text;
    std::filesystem::last_write_time(folder_, long_ago_);
  }
  void Mend(std::uint32_t job) const {
    Overwrite(job, ToJson(record::RunRecord{.identity = identity_, .job = job}));
  }

  void Restart() {
    index_ = history::Index::Open(file_).value();
    scanner_ = std::make_unique<history::Scanner>(spool_, *index_);
  }
  history::Scanner::Outcome Scan() const { return scanner_->Scan(getuid()).value(); }
  std::uint32_t LastJob() const {
    const auto records = index_->RecordsOf(getuid(), identity_).value();
    return records.empty() ? 0 : records.back().job;
  }

  Scratch scratch_;
  const history::Spool spool_{scratch_.path()};
  const Path folder_ = spool_.RecordFolder(getuid());
  const Path file_ = scratch_.path() / "index.sqlite";
  const std::filesystem::file_time_type long_ago_ =
      std::chrono::file_clock::now() - std::chrono::hours(1);
  const record::JobIdentity identity_{"key", "shape"};
  std::unique_ptr<history::Index> index_ = history::Index::Open(file_).value();
  std::unique_ptr<history::Scanner> scanner_ = std::make_unique<history::Scanner>(spool_, *index_);
};

TEST_F(UnreadRecords, CountOnceTheyCanBeReadAndAreRefusedOnlyOnce) {
  Overwrite(7, "{");
  EXPECT_EQ(Scan().refused.size(), 1);
  const history::Scanner::Outcome again = Scan();
  EXPECT_TRUE(again.untouched && again.refused.empty());
  Mend(7);
  EXPECT_FALSE(Scan().untouched);
  EXPECT_EQ(LastJob(), 7);
  EXPECT_THAT(index_->Files(getuid()).value(), testing::ElementsAre("7.0.json"));
}

TEST_F(UnreadRecords, AreTriedAtTheFirstScanAfterARestart) {
  Overwrite(7, "{");
  Scan();
  Mend(7);
  Restart();
  Scan();
  EXPECT_EQ(LastJob(), 7);
}

TEST_F(UnreadRecords, ThatAnEarlierReleaseGaveUpOnAreReadAgain) {
  Mend(7);
  ASSERT_TRUE(index_->Add(getuid(), {{"7.0.json", std::nullopt}}));
  Restart();
  Scan();
  EXPECT_EQ(LastJob(), 7);
}

TEST_F(UnreadRecords, TakeTurnsSoThatManyBrokenOnesHideNone) {
  for (std::uint32_t job = 100; job < 140; ++job) Overwrite(job, "{");
  EXPECT_EQ(Scan().refused.size(), 40);
  Mend(139);
  for (int scan = 0; scan < 5; ++scan) EXPECT_TRUE(Scan().complete);
  EXPECT_EQ(LastJob(), 139);
}

TEST_F(UnreadRecords, ComeBackWithAFolderThatCouldNotBeListed) {
  Mend(7);
  const auto mode = std::filesystem::status(folder_).permissions();
  std::filesystem::permissions(folder_, std::filesystem::perms{0500});  // the spool lists no such
  Scan();
  EXPECT_EQ(LastJob(), 0);
  std::filesystem::permissions(folder_, mode);
  Scan();
  EXPECT_EQ(LastJob(), 7);
}

}  // namespace
}  // namespace sadvise
