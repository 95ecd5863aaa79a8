#include "profiler/format/json.h"
#include "tests/import/imported.h"

namespace sadvise {
namespace {

// `steps` times: 64 MiB up, a short kernel, and down again.
std::string RoundTrips(std::int64_t steps) {
  std::vector<std::string> events;
  for (std::int64_t start = 1; start < steps * 3000; start += 3000) {
    events.insert(events.end(), {Upload(start, 1400, 64 << 20), Kernel(start + 1400, 100),
                                 Download(start + 1500, 1400, 64 << 20)});
  }
  return TraceOf(events);
}

TEST(ReportOnTrace, PricesASuspicionAsARangeAndNoFirmSaving) {
  const Scratch scratch;
  scratch.Write("t", RoundTrips(100));
  const Ran ran = scratch.Shell("gzip t && mv t.gz t.txt && sadvise report --format json t.txt");
  ASSERT_EQ(ran.err, "");
  const Json report = Json::parse(ran.out);
  EXPECT_EQ(report.at("imported"), true);
  EXPECT_EQ(report.at("findings").at(0).at("kind"), "suspected_repeats");
  const Json& batch = report.at("options").at("batch");
  EXPECT_EQ(batch.at("seconds"), report.at("wall_seconds"));
  EXPECT_LT(batch.at("low"), 0.03);
}

TEST(ReportOnTrace, WarnsOfACutGzipFileAndRefusesACorruptOne) {
  const Scratch scratch;
  scratch.Write("t", RoundTrips(1000));
  const Ran cut = scratch.Shell("gzip t && head -c -2000 t.gz > cut && sadvise report cut");
  EXPECT_EQ(cut.exit_code, 0);
  EXPECT_TRUE(Says(cut.err, "sadvise: warning: cut:"));
  EXPECT_TRUE(Says(cut.out, "cut short"));
  const Ran corrupt = scratch.Shell("(head -c -8 t.gz; echo checksum) > bad && sadvise report bad");
  EXPECT_EQ(corrupt.exit_code, 1);
  EXPECT_TRUE(Says(corrupt.err, "bad: the gzip data is damaged at or before byte"));
}

TEST(ReportOnTrace, ShowsABarOnATerminalAndKeepsNamesText) {
  const Scratch scratch;
  scratch.Write("t", TraceOf({Kernel(1, 5, R"(\u001b[2Jk)")}));
  const Ran ran = scratch.Shell("script -qec 'sadvise report t' /dev/null");
  EXPECT_TRUE(Says(ran.out, "\rsadvise: reading [####"));
  EXPECT_TRUE(Says(ran.out, "?[2Jk"));
}

TEST(ReportOnTrace, TellsTracesFromOurOwnProfiles) {
  const Scratch scratch;
  scratch.Write("7/t", RoundTrips(1));
  EXPECT_EQ(scratch.Shell("sadvise report 7").exit_code, 0);
  const Ran mixed = scratch.Shell("sadvise report 7/t " + Quoted(Fixture("train.json")));
  EXPECT_TRUE(Says(mixed.err, "cannot be merged"));
  EXPECT_TRUE(Says(scratch.Shell("mkfifo p; sadvise report p").err, "not a regular file"));
}

TEST(ReportOnTrace, GivesTheTotalsOfEveryPublicFile) {
  const Path data = SourceFolder() / "../shared/data";
  const std::string text = TextOf(data / "index.json");
  if (text.empty()) GTEST_SKIP() << "there is no " << data;
  const Json index = Json::parse(text);
  const Json none{{"count", 0}, {"bytes", 0}, {"ns", 0}};
  for (const auto& [name, entry] : index.items()) {
    if (!name.starts_with("traces/")) continue;
    SCOPED_TRACE(name);
    const Ran ran = Scratch().Shell("sadvise report --format json " + Quoted(data / name));
    ASSERT_EQ(ran.err, "");
    const Json report = Json::parse(ran.out);
    const Json& expected = entry.at("expect");
    EXPECT_EQ(report.at("dropped"), 0);
    EXPECT_EQ(report.at("totals").at("kernels"), expected.at("kernels"));
    for (const auto& [direction, copies] : report.at("totals").at("copies").items()) {
      EXPECT_EQ(copies, expected.at("copies").value(direction, none)) << direction;
    }
  }
}

}  // namespace
}  // namespace sadvise
