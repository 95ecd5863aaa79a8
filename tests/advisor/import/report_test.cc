#include "tests/advisor/import/imported.h"
#include "tests/support/json.h"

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

TEST(ReportOnTrace, AFewProfiledStepsShowAGpuThatWaitsForItsData) {
  for (const char* name : {"ProfilerStep#1", "no step"}) {
    std::vector<std::string> events;
    for (std::int64_t start = 1; start < 400'000; start += 100'000) {
      events.insert(events.end(), {Event("user_annotation", name, start, 100'000),
                                   Launch(start + 70'000, 10), Kernel(start + 70'010, 29'000)});
    }
    const Scratch scratch;
    scratch.Write("t", TraceOf(events));
    const std::string report = scratch.Shell("sadvise report --format json t").out;
    EXPECT_EQ(static_cast<bool>(Says(report, "starved_gpu")), name[0] == 'P') << report;
  }
}

TEST(ReportOnTrace, AWhatIfStartsFromTheLinkThatTheTraceShows) {
  const Scratch scratch;
  scratch.Write("t", TraceOf({Event("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", 1, 100'000,
                                    R"("bytes": 1130000000)"),  // as PCIe 3 delivers
                              Kernel(100'001, 100)}));
  const Json report = Json::parse(
      scratch.Shell("sadvise report --format json --link-speed pcie3 --link-speed pcie4 t").out);
  EXPECT_NEAR(report["what_ifs"][0]["options"]["gpu"]["seconds"], 0.1, 0.005);
  EXPECT_NEAR(report["what_ifs"][1]["options"]["gpu"]["seconds"], 0.05, 0.005);
  EXPECT_TRUE(Says(scratch.Shell("sadvise report --brief --link-speed pcie4 t").out, "On PCIe 4"));
}

TEST(ReportOnTrace, SaysWhatItsPricesRestOnInTextAndHtml) {
  const Scratch scratch;
  scratch.Write("t", RoundTrips(10));
  for (const std::string command : {"sadvise report t", "sadvise report t --format html"}) {
    EXPECT_TRUE(Says(scratch.Shell(command).out, "a GPU counted as 32 cores"));
    const std::string energy = scratch.Shell(command + " --objective energy").out;
    EXPECT_TRUE(Says(energy, "Watt-hours assume 10 W a core, and 300 W a GPU."));
    EXPECT_TRUE(Says(energy, "watt-hours"));
    EXPECT_FALSE(Says(energy, "billing-hours"));
  }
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
