// `sadvise fleet` and `digest`, on a real spool and index. The mail program writes to a file.
#include <gmock/gmock.h>
#include <pwd.h>

#include "advisor/fleet/digest.h"
#include "advisor/history/scanner.h"
#include "advisor/report/report.h"
#include "tests/advisor/fleet/runs.h"
#include "tests/advisor/made_up_traffic.h"
#include "tests/support/golden.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

class FleetCommand : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(here_ / "spool");
    Configure("");
    scratch_.Write("mail", "#!/bin/sh\n{ echo \"$1|$2|$3\"; cat; } >>\"$0box\"\n");
    std::filesystem::permissions(here_ / "mail", std::filesystem::perms{0755});
    index_ = history::Index::Open(here_ / "index.sqlite").value();
  }

  void Configure(const std::string& more) const {
    scratch_.Write("sadvise.conf", "spool = spool\nindex = index.sqlite\n" + more);
  }
  void Publish(const record::RunRecord& run) const {
    ASSERT_TRUE(spool_.Publish({.id = run.job}, run));
  }
  void Scan() const { ASSERT_TRUE(history::Scanner(spool_, *index_).Scan(getuid())); }
  void Record(const std::vector<record::RunRecord>& runs) const {
    for (const record::RunRecord& run : runs) Publish(run);
    Scan();
  }

  Ran Sadvise(const std::string& words) const {
    return scratch_.Shell("TZ=UTC SLURM_CONF=/dev/null SADVISE_CONF=sadvise.conf sadvise " + words);
  }
  Json Figures(const std::string& options = "") const {
    return Json::parse(Sadvise("fleet --format json " + options).out);
  }
  Ran Digest(const std::string& options = "") const {
    return Sadvise("digest --mail-program ./mail " + options);
  }
  Json Delivery(const std::string& options = "") const {
    return Json::parse(Digest("--format json " + options).out).at("digests").at(0).at("delivery");
  }
  std::string Mailbox() const { return TextOf(here_ / "mailbox"); }

  void RecordAwkwardNames() const {
    std::vector runs{WastefulRun(1), WastefulRun(2), TrialOnCpus(3, 5)};
    runs[1].end_unix_seconds = runs[2].end_unix_seconds + 1;  // so the trial has not mended the job
    runs[0].submission.account = "a\"b\\c\n\xff";
    runs[1].submission.account = "a\"b\\c\t\xfe";
    runs[1].submission.name = " =1+1,\"<script>\x1b[2J\n~!x " + std::string(200, 'n');
    Record(runs);
  }

  Scratch scratch_;
  const Path here_ = scratch_.path();
  const history::Spool spool_{here_ / "spool"};
  std::unique_ptr<history::Index> index_;
};

TEST_F(FleetCommand, GivesJsonThatFitsItsSchema) {
  RecordAwkwardNames();
  const Json figures = Figures("--top 1");
  EXPECT_EQ(figures.at("complete"), true);
  EXPECT_DOUBLE_EQ(figures["total"]["lost_gpu_hours"], 16);
  EXPECT_DOUBLE_EQ(figures["auto"]["saved_billing_hours"], 320);
  EXPECT_EQ(figures["auto"]["trials_in_interval"], 1);
  EXPECT_EQ(figures["users"][0]["name"], getpwuid(getuid())->pw_name);
  scratch_.Write("fleet.json", figures.dump());
  const Ran checked = scratch_.Shell("/usr/bin/python3 -m jsonschema -i fleet.json " +
                                     Quoted(SourceFolder() / "docs/fleet.schema.json"));
  EXPECT_EQ(checked.exit_code, 0) << checked;
}

TEST_F(FleetCommand, KeepsUsersTextAsTextInEveryFormat) {
  RecordAwkwardNames();
  const std::string text = Sadvise("fleet").out;
  EXPECT_THAT(text, testing::AllOf(HasSubstr("<script>?[2J"), Not(HasSubstr("\x1b"))));
  for (const std::string_view line : Split(text, "\n")) EXPECT_LE(line.size(), 80) << line;
  EXPECT_THAT(Sadvise("fleet --format html").out,
              testing::AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script"))));
  EXPECT_THAT(Sadvise("fleet --format csv | /usr/bin/python3 -c 'import csv, sys\n"
                      "for r in csv.DictReader(sys.stdin, strict=True):\n"
                      "  if r[\"by\"] == \"job\": print(r[\"name\"][:10], r[\"lost_gpu_hours\"])'")
                  .out,
              "' =1+1,\"<s 16.000000\n");
  EXPECT_EQ(Sadvise("fleet --format prometheus -o fleet.prom").out, "");
  EXPECT_THAT(TextOf(here_ / "fleet.prom"),
              HasSubstr("\nsadvise_fleet_account_held_gpu_seconds{account=\"a\\\"b\\\\c?\uFFFD\"} "
                        "72000\n"));
}

TEST_F(FleetCommand, NoViewPassesOnBrokenUtf8OrAChangeOfDirection) {
  const std::string right_to_left = Json::parse(R"("\u202e")");
  const std::string isolate = Json::parse(R"("\u2067")");
  std::string name = Format("größe{}txt.exe{}\xc2\x9b\xff.", right_to_left, isolate);
  while (name.size() < 600) name += "学";  // so that every cut falls within a character
  record::RunRecord run = WastefulRun(1, 2);
  run.identity.key = run.submission.name = run.submission.account = name;
  run.submission.application = run.submission.reason = name;
  run.findings[0].kind = model::FindingKind(name);
  Record({run});
  for (const char* words :
       {"fleet", "fleet --format html", "fleet --format csv", "fleet --format json",
        "fleet --format prometheus", "digest --dry-run", "digest --dry-run --format json",
        "history", "history --format json", "digest --mail-program ./mail && cat mailbox"}) {
    const Ran ran = Sadvise(Format("{} >view && iconv -f UTF-8 -t UTF-8 view", words));
    EXPECT_EQ(ran.exit_code, 0) << words << ran;
    EXPECT_THAT(ran.out, testing::AllOf(HasSubstr("größe"), Not(HasSubstr(right_to_left)),
                                        Not(HasSubstr(isolate)), Not(HasSubstr("\xc2\x9b"))))
        << words;
  }
}

TEST_F(FleetCommand, SplitsAndFiltersByWhereAndWhenRunsRan) {
  std::vector runs{RunOn(1, 1, 10), RunOn(2, 1, 30), RunOn(3, 1, 5)};
  runs[0].submission.partition = "small";
  runs[0].gpus = {.held = 1, .busy_share = 0.2, .model = "NVIDIA A100-SXM4-40GB"};
  runs[0].end_unix_seconds -= std::int64_t{3} * 86'400;
  runs[1].submission.qos = "long";
  runs[1].gpus = {.held = 1, .busy_share = 0.6, .model = "NVIDIA H100"};
  Record(runs);
  const Json all = Figures();
  EXPECT_DOUBLE_EQ(all["total"]["read_gpu_hours"], 40);
  EXPECT_DOUBLE_EQ(all["total"]["busy_gpu_hours"], 20);
  EXPECT_EQ(all["gpu_types"].size(), 3);
  const std::string first_day = all["days"][0]["name"];
  for (const auto& [options, hours] :
       std::vector<std::pair<std::string, double>>{{"--partition small", 10},
                                                   {"--qos long", 30},
                                                   {"--gpu-type a100", 10},
                                                   {"--account physics --qos x", 0},
                                                   {"--user nobody-of-this-name", 0},
                                                   {"--until " + first_day, 10},
                                                   {"--since " + first_day, 45}}) {
    EXPECT_DOUBLE_EQ(Figures(options)["total"]["held_gpu_hours"], hours) << options;
    EXPECT_EQ(Figures(options)["complete"], true) << options;
  }
  for (const char* wrong :
       {"--since 2026-02-30", "--since yesterday", "--since 2026-03-02 --until 2026-03-01"})
    EXPECT_EQ(Sadvise(Format("fleet {}", wrong)).exit_code, 2) << wrong;
  Configure("index = not-for-users\n");
  EXPECT_EQ(Figures("--mine")["total"], all["total"]);
}

TEST_F(FleetCommand, CountsTheNetworksFindingsOnAnyPathAndGivesThemNoLoss) {
  const auto report_on = [](const record::Ticket& ticket) {
    sadvise::Run run = MergedRun(StagedStencil(3));
    run.job = JobStep{.id = 1, .ticket = ToJson(ticket)};
    return assess::Assess(std::move(run), {}, std::nullopt);
  };
  const record::RunRecord first = report_on({.token = "first"}).conclusion.record;
  const assess::Assessment untraced =
      report_on({.token = "untraced", .untraced = true, .earlier = {first}});
  const assess::Assessment batched =
      report_on({.token = "batched", .way = ExecutionPath::kBatch, .earlier = {first}});
  for (const assess::Assessment* report : {&untraced, &batched})
    EXPECT_EQ(
        std::ranges::count(report->conclusion.findings, model::FindingKind(model::kStagedTransfers),
                           &model::Finding::kind),
        1);
  std::uint32_t job = 0;
  for (record::RunRecord run : {first, untraced.conclusion.record, batched.conclusion.record}) {
    run.job = ++job;
    run.end_unix_seconds = std::time(nullptr);
    Record({run});
  }
  const Json causes = Figures().at("causes");
  const auto staged = std::ranges::find(causes, Json("staged_transfers"),
                                        [](const Json& cause) { return cause.at("name"); });
  ASSERT_NE(staged, causes.end()) << causes;
  EXPECT_EQ(staged->at("runs"), 3);
  EXPECT_DOUBLE_EQ(staged->at("held_gpu_hours"), Figures()["total"]["held_gpu_hours"]);
  EXPECT_EQ(staged->at("lost_gpu_hours"), 0);
}

TEST_F(FleetCommand, SaysWhatKeepsItsDataFromBeingComplete) {
  record::RunRecord forged = WastefulRun(2);
  forged.measured.seconds = 1e300;
  Record({WastefulRun(1), forged, WastefulRun(3)});
  Publish(WastefulRun(4));
  std::filesystem::remove(spool_.RecordFolder(getuid()) / "3.0.json");
  Configure("keep_jobs = 3\nkeep_days = 29\n");
  EXPECT_EQ(Figures()["gaps"], Json::parse(R"({"unindexed_records": 1, "withdrawn_records": 1,
      "implausible_records": 1, "unlisted_users": 0, "thinned_users": 1, "past_retention": 1})"));
  EXPECT_DOUBLE_EQ(Figures()["total"]["held_gpu_hours"], 20);
  EXPECT_THAT(LinesWith("spool", Sadvise("fleet").out), IsGolden("fleet/incomplete"));
}

TEST_F(FleetCommand, DropsWhatAUserForgets) {
  Record({WastefulRun(1)});
  ASSERT_EQ(Sadvise("forget --all").exit_code, 0);
  Scan();
  EXPECT_EQ(Figures()["complete"], true);
  EXPECT_EQ(Figures()["total"]["runs"], 0);
  EXPECT_THAT(WithoutNumbers(Sadvise("fleet").out), IsGolden("fleet/no runs"));
}

TEST_F(FleetCommand, CountsTheRunsOfAnEarlierReleasesIndex) {
  Record({WastefulRun(1)});
  index_.reset();
  for (const char* sql : {"DROP TRIGGER drop_tally", "DROP TABLE tallies"})
    ASSERT_TRUE(SqlFile(here_ / "index.sqlite").Run(sql));
  EXPECT_THAT(Sadvise("fleet").err, IsGolden("fleet/index of an earlier release"));
  index_ = history::Index::Open(here_ / "index.sqlite").value();
  Scan();
  EXPECT_EQ(Figures()["total"]["runs"], 1);
}

TEST_F(FleetCommand, RefusesWrongUsageAndAMissingIndex) {
  for (const char* words : {"fleet --days 0", "fleet --top -1", "fleet --format xml", "digest",
                            "digest --dry-run --min-gpu-hours nan"})
    EXPECT_EQ(Sadvise(words).exit_code, 2) << words;
  Configure("index = absent.sqlite\n");
  EXPECT_EQ(Sadvise("fleet").exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(here_ / "absent.sqlite"));
}

TEST_F(FleetCommand, MailsAUserOnceInAPeriodAndNeverInADryRun) {
  RecordAwkwardNames();
  EXPECT_THAT(Digest("--dry-run").out, HasSubstr("sadvise report 2\n"));
  EXPECT_THAT(Digest("--min-gpu-hours 17").out, IsGolden("fleet/no digest is due"));
  EXPECT_EQ(Delivery("--max-mails 0"), "deferred");
  EXPECT_EQ(Delivery("--domain 'a b'"), "no_address");
  EXPECT_EQ(Mailbox(), "");

  EXPECT_EQ(Delivery("--domain example.org"), "sent");
  const std::string mailed = Mailbox();
  const auto parts = Split(mailed, "|\n");
  EXPECT_EQ(parts.at(0), "-s");
  EXPECT_THAT(std::string(parts.at(1)), IsGolden("fleet/subject of a digest"));
  EXPECT_EQ(parts.at(2), Format("{}@example.org", getpwuid(getuid())->pw_name));
  EXPECT_THAT(WithoutNumbers(std::string(parts.at(3))), IsGolden("fleet/first line of a digest"));
  EXPECT_THAT(mailed, Not(HasSubstr("\n~")));
  for (const char* options : {"", "--dry-run"}) EXPECT_EQ(Delivery(options), "mailed_lately");
  EXPECT_EQ(Mailbox(), mailed);
  ASSERT_TRUE(SqlFile(here_ / "digests.sqlite").Run("UPDATE sent SET at = at - 7 * 86400 + 60"));
  EXPECT_EQ(Delivery(), "sent");
}

TEST_F(FleetCommand, MailsOnceWhenSeveralRunTogether) {
  Record({WastefulRun(1, 2)});
  scratch_.Shell(
      "for _ in 1 2 3 4; do SADVISE_CONF=sadvise.conf sadvise digest --mail-program ./mail & done; "
      "wait");
  EXPECT_EQ(scratch_.Shell("grep -c '^-s|' mailbox").out, "1\n");
}

TEST_F(FleetCommand, LeavesThoseBeyondTheLimitOrAFailureToTheNextCall) {
  const auto send = [&](const Path& program) {
    std::vector<sadvise::fleet::Digest> digests{{1, "ada"}, {2, "bob"}, {3, "cy"}};
    EXPECT_TRUE(fleet::SendDigests({.index = here_ / "index.sqlite"}, {std::time(nullptr), 7},
                                   {.mail_program = program, .most_mails = 2}, digests));
    std::string deliveries;
    for (const auto& digest : digests) deliveries += Format("{} ", Name(digest.delivery));
    return deliveries;
  };
  EXPECT_EQ(send(here_ / "absent"), "failed deferred deferred ");
  EXPECT_EQ(send(here_ / "mail"), "sent sent deferred ");
  EXPECT_EQ(send(here_ / "mail"), "mailed_lately mailed_lately sent ");
  EXPECT_EQ(Mailbox(), "-s||ada\n-s||bob\n-s||cy\n");
}

TEST_F(FleetCommand, MailsNobodyOnIncompleteData) {
  Record({WastefulRun(1, 2)});
  Publish(TrialOnCpus(2, 5));
  EXPECT_EQ(Delivery(), "incomplete_data");
  EXPECT_EQ(Mailbox(), "");
}

TEST_F(FleetCommand, TriesAgainAfterTheMailProgramFailed) {
  Record({WastefulRun(1, 2)});
  const Ran failed = Sadvise("digest --mail-program ./absent");
  EXPECT_EQ(failed.exit_code, 1);
  EXPECT_THAT(failed.err, HasSubstr("--mail-program"));
  EXPECT_EQ(Delivery(), "sent");
}

}  // namespace
}  // namespace sadvise
