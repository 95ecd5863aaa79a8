#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "advisor/history/scanner.h"
#include "tests/support/errors.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class History : public testing::Test {
 protected:
  void Publish(std::uint32_t job) const {
    ASSERT_TRUE(spool_.Publish({.id = job}, RunRecord{.identity = identity_, .job = job}));
  }

  // As a service that has just started finds them.
  std::vector<std::uint32_t> Jobs(uid_t uid = getuid()) {
    const auto index = Index::Open(file_).value();
    refused_ = Scanner(spool_, *index).Scan(uid).value().size();
    const std::vector<RunRecord> records = index->RecordsOf(uid, identity_).value();
    std::vector<std::uint32_t> jobs(records.size());
    std::ranges::transform(records, jobs.begin(), &RunRecord::job);
    return jobs;
  }

  void Execute(const char* sql) const {
    sqlite3* database = nullptr;
    sqlite3_open(file_.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  Scratch scratch_;
  Spool spool_{scratch_.path()};
  Path file_ = scratch_.path() / "index.sqlite";
  JobIdentity identity_{"'; DROP TABLE runs; --", "shape"};
  std::size_t refused_ = 0;
};

TEST_F(History, ATrialEndsWithItsOwnersRecordOfIt) {
  const auto index = Index::Open(file_).value();
  const RunRecord record{.identity = identity_, .token = "trial"};
  ASSERT_TRUE(index->AddTrial(identity_, {.uid = 1, .token = "trial"}));
  ASSERT_TRUE(index->Add(2, "1.json", record));
  EXPECT_EQ(index->TrialToken(1, identity_), "trial");
  ASSERT_TRUE(index->Add(1, "1.json", record));
  EXPECT_EQ(index->TrialToken(1, identity_), "");
}

TEST_F(History, TheIndexFollowsTheSpool) {
  Publish(9);
  Publish(10);
  EXPECT_THAT(Jobs(), ElementsAre(9, 10));
  std::filesystem::remove(spool_.RecordFolder(getuid()) / "9.0.json");
  EXPECT_THAT(Jobs(), ElementsAre(10));
}

TEST_F(History, AnIndexThatIsGoneOrOfAnotherVersionIsRebuilt) {
  Publish(1);
  Jobs();
  Execute("DELETE FROM runs; ALTER TABLE runs DROP COLUMN record; PRAGMA user_version = 99");
  EXPECT_THAT(Jobs(), ElementsAre(1));
  std::filesystem::remove(file_);
  EXPECT_THAT(Jobs(), ElementsAre(1));
}

TEST_F(History, AnotherProgramsDatabaseIsLeftAlone) {
  Execute("CREATE TABLE theirs (x)");
  EXPECT_THAT(ErrorOf(Index::Open(file_)), HasSubstr("another program's database"));
  Execute("SELECT x FROM theirs");
}

TEST_F(History, BadFilesAreRefusedOnceAndHideNoGoodOne) {
  Publish(5);
  const Path folder = spool_.RecordFolder(getuid());
  ASSERT_TRUE(WriteFile(folder / "1.0.json", "{"));
  ASSERT_TRUE(WriteFile(folder / "2.0.json", std::string(kMaxRecordBytes + 1, ' ')));
  ASSERT_EQ(mkfifo((folder / "3.0.json").c_str(), 0600), 0);
  std::filesystem::create_symlink("5.0.json", folder / "4.0.json");
  EXPECT_THAT(Jobs(), ElementsAre(5));
  EXPECT_EQ(refused_, 4);
  EXPECT_THAT(Jobs(), ElementsAre(5));
  EXPECT_EQ(refused_, 0);
}

TEST_F(History, ARecordCountsOnlyForTheOwnerOfItsFile) {
  Publish(1);
  const uid_t other = getuid() + 1;
  std::filesystem::rename(scratch_.path() / std::to_string(getuid()),
                          scratch_.path() / std::to_string(other));
  EXPECT_THAT(Jobs(other), ElementsAre());
  EXPECT_FALSE(spool_.Usable(other));
}

}  // namespace
}  // namespace sadvise
