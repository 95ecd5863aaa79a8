// A report with all its parts and with hostile names: in a real browser, and on a real terminal.
#include <gmock/gmock.h>

#include "advisor/report/report.h"
#include "tests/advisor/made_up_traffic.h"
#include "tests/advisor/report/outline.h"
#include "tests/support/golden.h"
#include "tests/support/json.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kHostileJob = "</title><img src=job.png onerror=console.error(1)>";
constexpr const char* kHostileKernel = "\"'&lt;script src=kernel.js&gt;";

// A recorded run. Its ranks, its past and its names are made up.
assess::Assessment FullestReport() {
  std::vector<NodeSummary> nodes = StagedStencil(4);
  std::string long_name;
  for (int i = 0; i < 100; ++i) long_name += "é";
  for (NodeSummary& node : nodes) {
    node.notes = {long_name};
    for (ProcessSummary& process : node.processes) {
      process.devices.at(0).name =
          "H100 with a name that goes on and on and on and on and on and on";
      Trace& trace = process.estimated ? *process.estimated : process.observed;
      trace.top_kernels.at(0).name = kHostileKernel;
      trace.sites.at(0).site.range = "<script>console.error(2)</script>" + std::string(200, 'x');
    }
  }
  nodes[1].binding = {"node1", {4, 5, 6, 7}, {5, 6}, {}, "--cpu-bind=mask_cpu:0x1,0x2,0x4,0x8"};
  sadvise::Run run = MergedRun(nodes);
  const sadvise::Run other =
      MergedRun({ParseNodeSummary(TextOf(Fixture("openmp.json")), "").value()});
  run.timelines = other.timelines;
  run.timelines.at(0).names.at(0) = "<script>console.error(3)</script>";
  run.usage.gpus.at(0).busy = other.usage.gpus.at(0).busy;
  run.replayed = true;
  run.critical.split.copy_ns /= 2;  // a job that fills the link gets no part of a GPU
  run.resources = {4, 16, 1};
  const record::RunRecord earlier{.job = 40,
                                  .way = ExecutionPath::kCpu,
                                  .measured = {2, 2, 2, Basis::kMeasured, 0.009, 320, 16}};
  run.job =
      JobStep{.id = 41,
              .step = "batch",
              .ticket = ToJson(record::Ticket{
                  .partition = "gpu",
                  .earlier = {earlier},
                  .submission = {.name = kHostileJob, .size = 8192, .reason = "first run"},
                  .sizes = {{512, ExecutionPath::kGpu, 0.5}, {512, ExecutionPath::kCpu, 0.1}}})};
  return assess::Assess(run, {.slices = {{"gpu", "gpu", "gpu:1g.10gb:1", 10000, 0.3}}},
                        std::nullopt);
}

Json Browsed(const std::string& page) {
  const Scratch scratch;
  scratch.Write("page.html", page);
  // With $SADVISE_SCREENSHOTS, the pictures stay in that folder.
  const Ran ran =
      scratch.Shell(Format("/usr/bin/python3 -B {} page.html && cp -n page.html *.png "
                           "\"${{SADVISE_SCREENSHOTS:-.}}\" 2>&-",
                           Quoted(SourceFolder() / "tests/advisor/browse.py")));
  return Json::parse(ran.out.empty() ? Json(ran.err).dump() : ran.out);
}

TEST(Page, InChromiumLoadsNothingRunsNothingAndShowsNamesAsText) {
  if (Scratch().Shell("command -v chromium").exit_code != 0) GTEST_SKIP() << "no Chromium";
  const Json seen = Browsed(report::ReportHtml(FullestReport()));
  ASSERT_TRUE(seen.is_object()) << seen;
  for (const Json& page : seen) {
    EXPECT_THAT(page.at("loads"), IsEmpty());
    EXPECT_THAT(page.at("console"), IsEmpty());
    EXPECT_EQ(page.at("overflow"), 0);
    EXPECT_THAT(page.at("tags"), Not(testing::Contains(testing::AnyOf("script", "img"))));
    EXPECT_THAT(page.at("title"), HasSubstr(kHostileJob));
    for (const char* text : {kHostileJob, kHostileKernel, "<script>console.error(2)</script>",
                             "node3\t12-15", "gpu:1g.10gb:1"})
      EXPECT_THAT(page.at("text"), HasSubstr(text));
    EXPECT_THAT(page.at("charts").dump(0), IsGolden("report/charts of the fullest page"));
  }
  EXPECT_EQ(seen.at("light").at("paper"), "rgb(255, 255, 255)");
  EXPECT_EQ(seen.at("dark").at("paper"), "rgb(22, 27, 34)");
  EXPECT_NE(seen.at("dark").at("ink"), seen.at("light").at("ink"));

  const Json careless = Browsed(kHostileJob).at("light");
  EXPECT_THAT(careless.at("loads"), Not(IsEmpty()));
  EXPECT_THAT(careless.at("console"), Not(IsEmpty()));
}

TEST(Page, HasEverySection) {
  EXPECT_THAT(OutlineOf(report::ReportHtml(FullestReport())),
              IsGolden("report/outline of the fullest page"));
}

TEST(Page, AsTextKeepsToItsColumnsAndLinesWhateverItHolds) {
  const assess::Assessment report = FullestReport();
  const std::string full = report::FullText(report);
  for (const std::string_view word : Split(full, "\n")) {
    const std::size_t start = full.rfind('\n', word.data() - full.data()) + 1;
    EXPECT_LE(word.data() + word.size() - full.data() - start, 80) << word;
  }
  EXPECT_NO_THROW(Json(full).dump()) << "a character was cut in two";
  const std::string brief = report::BriefText(report);
  EXPECT_LE(std::ranges::count(brief, '\n'), 24);
  EXPECT_THAT(brief, IsGolden("report/fullest brief report"));
}

TEST(Page, ShowsNoPartOfAGpuThatIsTooSmall) {
  assess::Assessment report = FullestReport();
  EXPECT_EQ(Json::parse(report::ReportJson(report)).at("shared_gpu").at("gres"), "gpu:1g.10gb:1");
  report =
      assess::Assess(report.run, {.slices = {{"gpu", "gpu", "shard:1", 100, 0.3}}}, std::nullopt);
  EXPECT_FALSE(report.projections.gpu_part);
}

TEST(Page, HasBoldHeadingsOnlyOnATerminalWithoutNoColor) {
  const std::string command = "sadvise report " + Quoted(Fixture("suite/heat.json"));
  const auto on_terminal = [&](const char* variables) {
    return Scratch()
        .Shell(Format("{} script -qec {} /dev/null </dev/null", variables, Quoted(command)))
        .out;
  };
  const std::string bold = LinesWith("\x1b[1m", on_terminal("TERM=xterm NO_COLOR="));
  EXPECT_THAT(Printable(bold), IsGolden("report/bold headings"));
  const std::string heading(Split(bold.substr(4), "\x1b").at(0));
  for (const std::string& plain : {on_terminal("TERM=xterm NO_COLOR=1"), on_terminal("TERM=dumb"),
                                   Scratch().Shell(command).out})
    EXPECT_THAT(plain, testing::AllOf(HasSubstr(heading), Not(HasSubstr("\x1b"))));
}

TEST(Page, ForPerfettoHasNoSlicesThatOverlapOnOneThread) {
  assess::Assessment report;
  report.run.timelines = {
      {0, {"stream 7", "k"}, {{0, 1, 0, 5000}, {0, 1, 3000, 5000}, {0, 1, 9000, 1}}}};
  const Json trace = Json::parse(report::ReportPerfetto(report));
  std::vector<int> threads;
  for (const Json& event : trace.at("traceEvents")) {
    if (event.at("ph") == "X") threads.push_back(event.at("tid").get<int>() & 0xffff);
  }
  EXPECT_THAT(threads, testing::ElementsAre(0, 1, 0));
}

}  // namespace
}  // namespace sadvise
