// What the first release stored opens whole. Members may be added, and words may change.
#include "tests/support/released.h"

#include <gmock/gmock.h>

#include "advisor/fleet/gather.h"
#include "advisor/history/audit.h"
#include "advisor/history/scanner.h"
#include "common/profile/summary_io.h"
#include "tests/support/json.h"

namespace sadvise {
namespace {

void ExpectToHoldAllOf(const Json& stored, const Json& read, const std::string& place) {
  if (stored.is_object() && read.is_object()) {
    for (const auto& [name, value] : stored.items())
      ExpectToHoldAllOf(value, read.contains(name) ? read[name] : Json("(lost)"),
                        Format("{}.{}", place, name));
  } else if (stored.is_array() && read.is_array() && stored.size() == read.size()) {
    for (std::size_t i = 0; i < stored.size(); ++i)
      ExpectToHoldAllOf(stored[i], read[i], Format("{}[{}]", place, i));
  } else {
    EXPECT_EQ(stored, read) << place;
  }
}

void ExpectReadWhole(std::string_view stored, std::string_view written_again,
                     const std::string& place) {
  Json document = Json::parse(stored);
  document.erase("version");
  ExpectToHoldAllOf(document, Json::parse(written_again), place);
}

class ReleasedSite : public testing::Test {
 protected:
  Json Answer(const std::string& words) const {
    const Ran ran = scratch_.Shell(
        Format("SADVISE_CONF=released/sadvise.conf sadvise {} --format json", words));
    EXPECT_EQ(ran.exit_code, 0) << words << ran;
    return Json::parse(ran.out);
  }

  void ExpectTheFleetsFigures() const {
    fleet::FleetAggregator aggregator(kPeriod, 10);
    ASSERT_TRUE(fleet::GatherRuns(site_, kPeriod,
                                  [&](fleet::UserRuns user) { aggregator.Add(std::move(user)); }));
    const fleet::Fleet fleet = std::move(aggregator).Finish();
    EXPECT_TRUE(fleet.gaps.None());
    // As that release gave them.
    EXPECT_EQ(fleet.total.runs, 13);
    EXPECT_NEAR(fleet.total.held.gpu_hours, 0.0091208055, 1e-9);
    EXPECT_NEAR(fleet.total.lost.gpu_hours, 0.0031396240, 1e-9);
    EXPECT_NEAR(fleet.total.saved.billing_hours, 0.0392383850, 1e-9);
    EXPECT_EQ(fleet.gains.failed, 1);
  }

  static constexpr fleet::Period kPeriod{1'798'610'000, 1};  // the day of its jobs
  Scratch scratch_;
  const SiteConfig site_ = LoadSiteConfig(CopyReleasedSite(scratch_)).value();
  const history::Spool spool_{site_.spool};
};

TEST_F(ReleasedSite, EveryMemberOfEveryRecordIsRead) {
  const auto records = spool_.Records(getuid());
  EXPECT_EQ(records.size(), 13);
  for (const auto& [file, record] : records) ExpectReadWhole(TextOf(file), ToJson(record), file);
}

TEST_F(ReleasedSite, EveryMemberOfEveryPartAndTicketIsRead) {
  int parts = 0;
  int tickets = 0;
  for (const Path& folder : spool_.JobFolders(getuid())) {
    for (const Path& file : ListFolder(folder, "node.")) {
      const NodeSummary part = ParseNodeSummary(TextOf(file), file).value();
      ExpectReadWhole(TextOf(file), ToJson(part), file);
      ++parts;
      const std::string ticket = part.job.value().ticket;
      if (ticket.empty()) continue;
      ExpectReadWhole(ticket, ToJson(record::ParseTicket(ticket, file).value()),
                      file.string() + ": ticket");
      ++tickets;
    }
  }
  EXPECT_EQ(parts, 20);
  EXPECT_EQ(tickets, 18);
}

TEST_F(ReleasedSite, EveryMemberOfEveryAuditLineIsRead) {
  const Path again = scratch_.path() / "again";
  EXPECT_EQ(history::ReadAudit(site_.AuditFolder(), 0,
                               [&](const history::AuditEntry& entry) {
                                 EXPECT_TRUE(history::AppendToAudit(again, entry));
                               }),
            0U);
  const std::string stored_text = TextOf(ListFolder(site_.AuditFolder()).at(0));
  const std::string read_text = TextOf(ListFolder(again).at(0));
  const auto stored = Split(stored_text, "\n");
  const auto read = Split(read_text, "\n");
  ASSERT_EQ(read.size(), 13);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    Json line = Json::parse(stored[i]);
    // It described the plugin, not the job, and nothing depends on it any more.
    EXPECT_EQ(line.at("request").erase("level"), 1);
    ExpectReadWhole(line.dump(), read.at(i), Format("line {}", i + 1));
  }
}

TEST_F(ReleasedSite, TheIndexKeepsItsRunsAndItsOpenTrial) {
  const auto index = history::Index::Open(site_.index).value();
  EXPECT_EQ(index->Files(getuid()).value().size(), 13);  // so it was not started afresh
  EXPECT_THAT(history::Scanner(spool_, *index).Scan(getuid()).value().refused, testing::IsEmpty());
  std::map<std::uint32_t, record::RunRecord> runs;
  for (auto& [file, record] : spool_.Records(getuid())) runs[record.job] = std::move(record);
  // The last of each kind are a job's evidence.
  for (const std::uint32_t job : {1, 3, 4, 5, 6, 7, 10, 11, 12, 13}) {
    const auto kept = index->RecordsOf(getuid(), runs.at(job).identity).value();
    const auto found = std::ranges::find(kept, job, &record::RunRecord::job);
    ASSERT_NE(found, kept.end()) << job;
    EXPECT_EQ(found->measured.seconds, runs.at(job).measured.seconds);
    EXPECT_EQ(found->outcome, runs.at(job).outcome);
    EXPECT_EQ(found->Applied(), runs.at(job).Applied());
  }
  EXPECT_EQ(index->RecordsOf(getuid(), runs.at(8).identity).value().size(), 1);  // the array
  const auto sizes =
      index->SizesOf(getuid(), {runs.at(12).identity, runs.at(12).submission.family}, 0).value();
  ASSERT_EQ(sizes.size(), 1);
  EXPECT_EQ(sizes[0].size, 1000);
  EXPECT_EQ(index->Trials().value().size(), 1);
  EXPECT_EQ(index->TrialToken(getuid(), runs.at(13).identity), "e2edfade034e0266");
  ExpectTheFleetsFigures();
}

TEST_F(ReleasedSite, TheSpoolAloneGivesTheSameFleet) {
  std::filesystem::remove(site_.index);
  const auto index = history::Index::Open(site_.index).value();
  ASSERT_TRUE(history::Scanner(spool_, *index).Scan(getuid()));
  ExpectTheFleetsFigures();
}

TEST_F(ReleasedSite, HistoryListsEveryRun) {
  std::map<int, std::string> applied;
  const Json jobs = Answer("history").at("jobs");
  for (const Json& job : jobs) {
    for (const Json& run : job.at("runs")) applied[run.at("job")] = run.at("applied");
  }
  EXPECT_EQ(jobs.size(), 7);
  EXPECT_EQ(applied.size(), 13);
  std::erase_if(applied, [](const auto& run) { return run.second == "none"; });
  EXPECT_EQ(applied,
            (std::map<int, std::string>{{2, "cpu"}, {3, "cpu"}, {5, "cpu"}, {7, "batch"}}));
}

TEST_F(ReleasedSite, ReportsGiveWhatWasMeasuredThen) {
  for (std::uint32_t job = 1; job <= 13; ++job) {
    const Json then = Json::parse(TextOf(spool_.JobFolder(getuid(), job) / "report.json"));
    const Json now = Answer(Format("report {}", job));
    for (const char* member : {"wall_seconds", "exit_code", "ran_as", "totals"})
      ExpectToHoldAllOf(then.at(member), now.at(member), Format("job {}: {}", job, member));
  }
}

TEST_F(ReleasedSite, ItsPolicyLoadsAndTheFleetCommandReadsItsIndex) {
  EXPECT_EQ(Answer("policy check released/policy.yaml").at("routes").at(0).at("cores"), 16);
  ASSERT_TRUE(history::Index::Open(site_.index));  // as the service does when it starts
  const Json fleet = Answer("fleet --days 36500");
  // On a clock from before the jobs, they count as implausible.
  EXPECT_EQ(fleet["total"]["runs"].get<int>() + fleet["gaps"]["implausible_records"].get<int>(),
            13);
}

}  // namespace
}  // namespace sadvise
