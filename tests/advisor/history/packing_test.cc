// Old jobs move into packs, and everything reads as before.
#include "advisor/history/packing.h"

#include <gmock/gmock.h>

#include <thread>

#include "advisor/history/retention.h"
#include "advisor/history/scanner.h"
#include "tests/support/json.h"
#include "tests/support/released.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

// What the first release stored, two days later.
class PackedRelease : public testing::Test {
 protected:
  PackedRelease() { Shell("find spool -exec touch -d '2 days ago' {} +"); }

  std::string Shell(const std::string& command) const {
    const Ran ran = scratch_.Shell("cd released; export SADVISE_CONF=sadvise.conf; " + command);
    EXPECT_EQ(ran.exit_code, 0) << command << ran;
    return ran.out;
  }
  std::string Answers() const {
    return Shell(
        "for job in $(seq 13) 8_0 8_1; do sadvise report --format json $job 2>&1; done; "
        "sadvise history --format json; sadvise fleet --days 3650 --format csv "
        "--accounting-seconds 0");
  }
  std::string Stored() const {
    return Shell(
        "cd spool/$UID; find . -name '*.tar' -execdir sh -c 'tar xf $0 -C .. "
        "--exclude=sadvise-pack-1' {} \\; ;"
        "find . -type f ! -name pruned ! -path '*/packs/*' | sort | xargs md5sum");
  }

  Scratch scratch_;
  const SiteConfig site_ = LoadSiteConfig(CopyReleasedSite(scratch_)).value();
  const history::Spool spool_{site_.spool};
};

TEST_F(PackedRelease, AnswersAsBeforeFromTwoFilesThatTarCanUnpack) {
  const std::string answers = Answers();
  const std::string stored = Stored();
  EXPECT_THAT(answers, HasSubstr("round_trip"));
  Shell("sadvise prune");
  EXPECT_EQ(Shell("find spool/$UID -type f ! -name pruned ! -name lock | wc -l"), "2\n");
  EXPECT_TRUE(Answers() == answers);
  std::filesystem::remove(site_.index);
  const auto index = history::Index::Open(site_.index).value();
  EXPECT_THAT(history::Scanner(spool_, *index).Scan(getuid()).value().refused, IsEmpty());
  EXPECT_EQ(index->Files(getuid()).value().size(), 13);
  EXPECT_EQ(Stored(), stored);
}

// The stand-in kills it as it is about to make its Nth change to a name in the spool.
TEST_F(PackedRelease, SurvivesBeingKilledAtAnyChange) {
  const std::string stored = Stored();
  Shell("cp -a spool whole");
  int kills = 0;
  for (int change = 1; change < 400; change += 1 + change / 6) {
    const std::string status = Shell(Format(
        "rm -r spool; cp -a whole spool; ASAN_OPTIONS=verify_asan_link_order=0 KILL_AT_CHANGE={} "
        "LD_PRELOAD={} sadvise prune >/dev/null 2>&1; echo $?",
        change, Quoted(BuildFolder() / "tests/lib/libkill_at_change.so")));
    if (status == "0\n") break;
    ++kills;
    EXPECT_EQ(spool_.Records(getuid()).size(), 13) << change;
    Shell("sadvise prune");
    EXPECT_THAT(spool_.JobFolders(getuid()), IsEmpty()) << change;
    EXPECT_EQ(Stored(), stored) << change;
  }
  EXPECT_GT(kills, 12);
}

TEST_F(PackedRelease, APackedJobCanBeForgottenAndExpires) {
  Shell("touch -d '9 days ago' spool/$UID/{4,runs/4.0.json}; sadvise prune");
  const auto index = history::Index::Open(site_.index).value();
  history::Scanner scanner(spool_, *index);
  Shell("touch -d '1 hour ago' spool/$UID/runs");
  ASSERT_TRUE(scanner.Scan(getuid()));
  const std::size_t forgotten =
      Json::parse(Shell("sadvise forget 6 --format json")).at("forgotten");
  ASSERT_TRUE(scanner.Scan(getuid()));
  EXPECT_EQ(forgotten, 2);
  EXPECT_EQ(index->Files(getuid()).value().size(), 11);
  SiteConfig shorter = site_;
  shorter.keep = std::chrono::days(7);
  EXPECT_EQ(history::Prune(shorter, Deadline::max()), 2);
  EXPECT_FALSE(spool_.FindJob(4));
  EXPECT_TRUE(spool_.FindJob(5));
}

class Packing : public testing::Test {
 protected:
  void PublishOld(std::uint32_t first, std::uint32_t count) const {
    for (std::uint32_t job = first; job < first + count; ++job) {
      ASSERT_TRUE(spool_.Publish(NodeSummary{.job = JobStep{job}}));
      ASSERT_TRUE(spool_.Publish({.id = job}, record::RunRecord{.identity = {"k"}, .job = job}));
      for (const Path& path :
           {spool_.JobFolder(getuid(), job), spool_.RecordFile(getuid(), job, 0)})
        last_write_time(path, std::chrono::file_clock::now() - std::chrono::days(1));
    }
  }
  std::vector<Path> Packs(const char* folder = "") const {
    return ListFolder(spool_.UserFolder(getuid()) / folder / history::kPacksFolder, "pack.");
  }

  Scratch scratch_;
  const SiteConfig site_{.spool = scratch_.path()};
  const history::Spool spool_{scratch_.path()};
};

TEST_F(Packing, AFewJobsADayShareAPackAndNewOnesStayLoose) {
  for (std::uint32_t day = 0; day < 5; ++day) {
    PublishOld(1 + 2 * day, 2);
    ASSERT_TRUE(spool_.Publish(NodeSummary{.job = JobStep{100}}));
    history::Prune(site_, Deadline::max());
  }
  EXPECT_EQ(Packs().size() + Packs("runs").size(), 2);
  EXPECT_THAT(spool_.JobFolders(getuid()), testing::ElementsAre(spool_.JobFolder(getuid(), 100)));
  EXPECT_EQ(spool_.LastRunsOf({"k"}).size(), 10);
  EXPECT_EQ(history::Prune({.spool = scratch_.path(), .keep_jobs = 4}, Deadline::max()), 7 + 6);
}

TEST_F(Packing, APackedRecordCanBeAmended) {
  PublishOld(1, 2);
  history::Prune(site_, Deadline::max());
  auto [file, record] = spool_.Records(getuid()).at(0);
  record.token = "amended";
  ASSERT_TRUE(history::Spool::Amend(file, record));
  const auto records = spool_.Records(getuid());
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].second.token, "amended");
}

TEST_F(Packing, WhatIsForgottenDuringAPackingStaysForgotten) {
  PublishOld(1, 400);
  std::jthread packer([&] { history::Prune(site_, Deadline::max()); });
  for (std::uint32_t job = 1; job <= 40; ++job)
    ASSERT_TRUE(history::Spool::Forget({spool_.RecordFile(getuid(), job, 0)}));
  packer.join();
  EXPECT_EQ(spool_.Records(getuid()).size(), 360);
}

TEST_F(Packing, WhatCannotBePackedWholeStaysAndADamagedPackIsNeverReplaced) {
  PublishOld(1, 1);
  history::Prune(site_, Deadline::max());
  const Path damaged = Packs().at(0);
  std::filesystem::resize_file(damaged, 1100);
  PublishOld(2, 2);
  const Path odd = spool_.JobFolder(getuid(), 3);
  std::filesystem::create_symlink("/etc/passwd", odd / "node.0.link.json");
  last_write_time(odd, std::chrono::file_clock::now() - std::chrono::days(1));
  history::Prune(site_, Deadline::max());
  EXPECT_EQ(std::filesystem::file_size(damaged), 1100);
  EXPECT_THAT(spool_.JobFolders(getuid()), testing::ElementsAre(odd));
  EXPECT_FALSE(spool_.FindJob(1));
  EXPECT_THAT(history::CheckPacks(spool_.UserFolder(getuid()), getuid()).error().message,
              testing::StartsWith(damaged.string()));
  EXPECT_TRUE(spool_.FindJob(2));
  EXPECT_FALSE(history::PackFile::Open(Packs().back(), getuid() + 1));
}

}  // namespace
}  // namespace sadvise
