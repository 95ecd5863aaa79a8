#include "tests/advisor/import/imported.h"
#include "tests/support/golden.h"
#include "tests/support/json.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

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
    EXPECT_EQ(report.find("starved_gpu") != std::string::npos, name[0] == 'P') << report;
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
  EXPECT_THAT(scratch.Shell("sadvise report --brief --link-speed pcie4 t").out,
              HasSubstr("PCIe 4"));
}

TEST(ReportOnTrace, SaysWhatItsPricesRestOnInTextAndHtml) {
  const Scratch scratch;
  scratch.Write("t", RoundTrips(400));
  for (const auto& [objective, figure] : {std::pair{"time", " 32 "}, {"energy", " 300 W"}}) {
    const std::string command = Format("sadvise report t --objective {}", objective);
    const std::string item = LinesWith(figure, scratch.Shell(command).out);
    const std::string line(Trim(item.substr(item.find("- ") + 1)));
    EXPECT_THAT(line, IsGolden(Format("report/prices for the objective {}", objective)));
    EXPECT_THAT(scratch.Shell(command + " --format html").out, HasSubstr(line));
  }
  for (const char* format : {"text", "html"}) {
    EXPECT_THAT(
        scratch.Shell(Format("sadvise report t --objective energy --format {}", format)).out,
        testing::AllOf(HasSubstr("watt-hours"), testing::Not(HasSubstr("billing-hours"))));
  }
}

TEST(ReportOnTrace, WarnsOfACutGzipFileAndRefusesACorruptOne) {
  const Scratch scratch;
  scratch.Write("t", RoundTrips(1000));
  const Ran cut = scratch.Shell("gzip t && head -c -2000 t.gz > cut && sadvise report cut");
  EXPECT_EQ(cut.exit_code, 0);
  EXPECT_THAT(WithoutNumbers(cut.err), IsGolden("import/a cut gzip file"));
  EXPECT_THAT(cut.out, HasSubstr("cut:"));
  const Ran corrupt = scratch.Shell("(head -c -8 t.gz; echo checksum) > bad && sadvise report bad");
  EXPECT_EQ(corrupt.exit_code, 1);
  EXPECT_THAT(WithoutNumbers(corrupt.err), IsGolden("import/a corrupt gzip file"));
}

TEST(ReportOnTrace, ShowsABarOnATerminalAndKeepsNamesText) {
  const Scratch scratch;
  scratch.Write("t", TraceOf({Kernel(1, 5, R"(\u001b[2Jk)")}));
  const Ran ran = scratch.Shell("script -qec 'sadvise report t' /dev/null");
  EXPECT_THAT(ran.out, HasSubstr("[####"));
  EXPECT_THAT(ran.out, HasSubstr("?[2Jk"));
}

TEST(ReportOnTrace, TellsTracesFromOurOwnProfiles) {
  const Scratch scratch;
  scratch.Write("7/t", RoundTrips(1));
  EXPECT_EQ(scratch.Shell("sadvise report 7").exit_code, 0);
  scratch.Write("ours.json", TextOf(Fixture("train.json")));
  const Ran mixed = scratch.Shell("sadvise report 7/t ours.json");
  EXPECT_THAT(mixed.err, IsGolden("import/a trace and a profile"));
  EXPECT_THAT(scratch.Shell("mkfifo p; sadvise report p").err, IsGolden("import/a pipe"));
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
