#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "advisor/history/retention.h"
#include "advisor/history/scanner.h"
#include "advisor/service/request_handler.h"
#include "common/base/child.h"
#include "tests/support/errors.h"
#include "tests/support/golden.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::ElementsAre;

class History : public testing::Test {
 protected:
  void Publish(std::uint32_t job, ExecutionPath way = ExecutionPath::kGpu) const {
    ASSERT_TRUE(spool_.Publish({.id = job},
                               record::RunRecord{.identity = identity_, .job = job, .way = way}));
  }

  // Those of the evidence, as a service that has just started finds them.
  std::vector<std::uint32_t> Jobs(uid_t uid = getuid()) {
    const auto index = history::Index::Open(file_).value();
    refused_ = history::Scanner(spool_, *index).Scan(uid).value().refused.size();
    const std::vector<record::RunRecord> records = index->RecordsOf(uid, identity_).value();
    std::vector<std::uint32_t> jobs(records.size());
    std::ranges::transform(records, jobs.begin(), &record::RunRecord::job);
    return jobs;
  }

  void Execute(const char* sql) const {
    sqlite3* database = nullptr;
    sqlite3_open(file_.c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  Scratch scratch_;
  history::Spool spool_{scratch_.path()};
  Path file_ = scratch_.path() / "index.sqlite";
  record::JobIdentity identity_{"'; DROP TABLE runs; --", "shape"};
  std::size_t refused_ = 0;
};

TEST_F(History, ATrialEndsWithItsOwnersRecordOfIt) {
  const auto index = history::Index::Open(file_).value();
  const record::RunRecord record{
      .identity = identity_, .token = "trial", .way = ExecutionPath::kCpu};
  ASSERT_TRUE(index->AddTrial(identity_, {.uid = 1, .token = "trial"}));
  ASSERT_TRUE(index->Add(2, {{"1.json", record}}) && index->Refresh(2));
  EXPECT_EQ(index->TrialToken(1, identity_), "trial");
  ASSERT_TRUE(index->Add(1, {{"1.json", record}}) && index->Refresh(1));
  EXPECT_EQ(index->TrialToken(1, identity_), "");
}

TEST_F(History, TheIndexFollowsTheSpool) {
  Publish(8, ExecutionPath::kCpu);
  Publish(9);
  Publish(10);
  EXPECT_THAT(Jobs(), ElementsAre(10, 8));
  std::filesystem::remove(spool_.RecordFolder(getuid()) / "10.0.json");
  EXPECT_THAT(Jobs(), ElementsAre(9, 8));
}

TEST_F(History, AScanThatWasKilledHalfWayIsFinishedByTheNext) {
  Publish(3);
  ASSERT_TRUE(history::Index::Open(file_).value()->Add(
      getuid(), {{"3.0.json", record::RunRecord{.identity = identity_, .job = 3}}}));
  EXPECT_THAT(Jobs(), ElementsAre(3));
}

TEST_F(History, TheFirstReleasesIndexKeepsItsTrialsAndItsRecordsStillCount) {
  Execute(
      "PRAGMA application_id = 1935762550; PRAGMA user_version = 1;"
      "CREATE TABLE runs (uid INTEGER, file TEXT, key TEXT, shape TEXT, way TEXT, ended INTEGER,"
      " job INTEGER, record TEXT, PRIMARY KEY (uid, file));"
      "CREATE INDEX runs_of_job ON runs (uid, key, shape, way, ended, job);"
      "CREATE TABLE trials (uid INTEGER, key TEXT, shape TEXT, token TEXT, submitted INTEGER,"
      " PRIMARY KEY (uid, key, shape)); INSERT INTO trials VALUES (7, 'k', 's', 'open', 1)");
  scratch_.Write(Format("{}/runs/2.0.json", getuid()),
                 R"({"format":"sadvise-record","version":1,"identity":{"key":"k","shape":"s"},
                     "job":2,"way":"cpu","outcome":"completed","measured":{"seconds":3}})");
  identity_ = {"k", "s"};
  EXPECT_THAT(Jobs(), ElementsAre(2));
  const auto index = history::Index::Open(file_).value();
  EXPECT_EQ(index->TrialToken(7, identity_), "open");
  EXPECT_EQ(index->RecordsOf(getuid(), identity_).value().at(0).Applied(), record::Change::kCpu);
}

TEST_F(History, AnArrayOf500TasksIsOneRunThatOfItsWorst) {
  for (std::uint32_t task = 1; task <= 500; ++task) {
    ASSERT_TRUE(spool_.Publish(
        {.id = task}, record::RunRecord{.identity = identity_,
                                        .token = "array",
                                        .job = task,
                                        .measured = {task == 77 ? 9.0 : 1.0},
                                        .submission = {.array_tasks = 500},
                                        .ending = {.array_job = 500, .array_task = task}}));
  }
  EXPECT_THAT(Jobs(), ElementsAre(77));
}

TEST_F(History, TheLastTwelveOtherSizesOfAJobAreAtHand) {
  const auto index = history::Index::Open(file_).value();
  history::Index::NewFiles runs;
  for (int size = 1; size <= 14; ++size) {
    runs[std::to_string(size)] = {.identity = {"k", std::to_string(size)},
                                  .end_unix_seconds = size,
                                  .measured = {10.0 * size},
                                  .cpu = Estimate{1.0 * size},
                                  .submission = {.family = "f", .size = size}};
  }
  ASSERT_TRUE(index->Add(1, runs) && index->Refresh(1));
  const std::vector<record::SizedRun> sizes = index->SizesOf(1, {{"k", "14"}, "f"}, 0).value();
  ASSERT_EQ(sizes.size(), 12);
  EXPECT_EQ(sizes.front().size, 2);
  EXPECT_EQ(sizes.back().seconds, 130);
  EXPECT_EQ(sizes.back().cpu_seconds_predicted, 13);
}

TEST_F(History, RetentionDeletesTheExpiredAndThenTheOldest) {
  const Path folder = spool_.RecordFolder(getuid());
  for (const int job : {1, 2, 3, 4}) {
    Publish(job);
    ASSERT_TRUE(spool_.Publish({.id = 1}, "report.txt", ""));
    std::filesystem::last_write_time(
        folder / Format("{}.0.json", job),
        std::chrono::file_clock::now() - std::chrono::days(12 - 3 * job));
  }
  EXPECT_EQ(
      history::Prune({.spool = scratch_.path(), .keep = std::chrono::days(7)}, Deadline::max()), 1);
  EXPECT_EQ(history::Prune({.spool = scratch_.path(), .keep_jobs = 1}, Deadline::max()), 2);
  EXPECT_THAT(spool_.RecordFiles(getuid()), ElementsAre(folder / "4.0.json"));
  EXPECT_EQ(spool_.JobFolders(getuid()).size(), 1);
}

TEST_F(History, RootPrunesEveryUserOnASpoolThatSquashesIt) {
  if (getuid() != 0) GTEST_SKIP() << "it needs root";
  const Ran ran = scratch_.Shell(
      "install -d -m 3773 -o daemon -g daemon spool && mkdir -p spool/0/4 && "
      "touch -d '2 years ago' spool/0/4 && echo spool = $PWD/spool >conf && SADVISE_CONF=conf "
      "setpriv --bounding-set=-dac_override,-dac_read_search sadvise prune --all && ls spool/0");
  EXPECT_EQ(ran.exit_code, 0) << ran;
  EXPECT_THAT(ran.out, testing::EndsWith(": 1\npacks\npruned\n"));
}

TEST_F(History, AJobsEndPrunesOnlyIfTheCommandHasNotForADay) {
  const SiteConfig site{.spool = scratch_.path(), .keep_jobs = 1};
  const auto records_after = [&](std::chrono::hours since_pruning) {
    Publish(1);
    Publish(2);
    std::filesystem::last_write_time(spool_.UserFolder(getuid()) / "pruned",
                                     std::chrono::file_clock::now() - since_pruning);
    history::PruneNowAndThen(site);
    return spool_.RecordFiles(getuid()).size();
  };
  Publish(1);
  history::PruneFully(site);
  EXPECT_EQ(records_after(std::chrono::hours(23)), 2);
  EXPECT_EQ(records_after(std::chrono::hours(25)), 1);
  EXPECT_EQ(records_after(std::chrono::hours(0)), 2);
  EXPECT_EQ(records_after(std::chrono::hours(2)), 1);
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
  EXPECT_THAT(ErrorOf(history::Index::Open(file_)), IsGolden("formats/another program's database"));
  Execute("SELECT x FROM theirs");
}

TEST_F(History, BadFilesAreRefusedOnceAndHideNoGoodOne) {
  Publish(5);
  const Path folder = spool_.RecordFolder(getuid());
  ASSERT_TRUE(WriteFile(folder / "1.0.json", "{"));
  ASSERT_TRUE(WriteFile(folder / "2.0.json", std::string(record::kMaxRecordBytes + 1, ' ')));
  ASSERT_EQ(mkfifo((folder / "3.0.json").c_str(), 0600), 0);
  std::filesystem::create_symlink("5.0.json", folder / "4.0.json");
  EXPECT_THAT(Jobs(), ElementsAre(5));
  EXPECT_EQ(refused_, 4);
  EXPECT_THAT(Jobs(), ElementsAre(5));
  EXPECT_EQ(refused_, 0);
}

TEST_F(History, AUserGetsOnlySoMuchOfTheIndexUntilRecordsAreRemoved) {
  for (std::uint32_t job = 1; job <= 100; ++job) {
    ASSERT_TRUE(spool_.Publish(
        {.id = job}, record::RunRecord{.identity = identity_,
                                       .job = job,
                                       .submission = {.reason = std::string(30'000, 'x')}}));
  }
  const auto index = history::Index::Open(file_).value();
  history::Scanner scanner(spool_, *index, 20'000);
  int pauses = 0;
  EXPECT_TRUE(scanner.Scan(getuid(), [&] { ++pauses; }).value().full);
  EXPECT_EQ(pauses, 1);
  EXPECT_TRUE(history::Scanner(spool_, *index, 20'000).Scan(getuid()).value().full);
  EXPECT_LT(index->Bytes(getuid()).value(), 32 * 2000);
  for (const Path& file : spool_.RecordFiles(getuid())) std::filesystem::remove(file);
  Publish(101);
  EXPECT_FALSE(scanner.Scan(getuid()).value().full);
  EXPECT_THAT(Jobs(), ElementsAre(101));
}

TEST(Audit, KeepsOnlyTheStartOfEachTextOnceAUsersDayIsSpent) {
  history::AuditAllowance allowance;
  const std::string text(history::kMaxAuditedScriptBytes, 'x');
  history::AuditEntry entry{
      .request = {.uid = 1, .script = text, .submit_line = text, .partition = "gpu"}};
  for (std::size_t spent = 0; spent < history::kDailyAuditedTextBytes; spent += 2 * text.size()) {
    ASSERT_FALSE(allowance.Fit(entry).script_cut);
  }
  const history::AuditEntry cut = allowance.Fit(entry);
  EXPECT_TRUE(cut.script_cut);
  EXPECT_EQ(cut.request.script.size() + cut.request.submit_line.size(), 512);
  EXPECT_EQ(cut.request.partition, "gpu");
  EXPECT_FALSE(allowance.Fit({.request = {.uid = 2, .script = text}}).script_cut);
  entry.unix_seconds = 86'400;
  EXPECT_FALSE(allowance.Fit(entry).script_cut);
}

TEST(Audit, SkipsOnlyWhatIsSurelyATest) {
  EXPECT_TRUE(service::IsTestOnly("/usr/bin/sbatch --test-only -G1 t.sh"));
  for (const char* line : {"", "sbatch -G1 t.sh --test-only", "sbatch -J --test-only t.sh",
                           "sbatch --wrap=./check --test-only"}) {
    EXPECT_FALSE(service::IsTestOnly(line)) << line;
  }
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
