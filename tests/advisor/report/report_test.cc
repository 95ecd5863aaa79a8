// Reports on summaries that were recorded on a real GPU, in version 1 of the format.
#include "advisor/report/report.h"

#include <gmock/gmock.h>

#include "common/base/text.h"
#include "common/profile/summary_io.h"
#include "tests/advisor/report/outline.h"
#include "tests/support/golden.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string Reported(const std::string& options, const std::string& name) {
  const Ran ran =
      Scratch().Shell(Format("sadvise report {} {}", options, Quoted(Fixture(name + ".json"))));
  EXPECT_EQ(ran.exit_code, 0) << ran;
  return ran.out;
}

Json JsonOn(const std::string& name) { return Json::parse(Reported("--format json", name)); }

class AnyReport : public testing::TestWithParam<const char*> {};

TEST_P(AnyReport, HoldsToThePublishedSchema) {
  const Scratch scratch;
  scratch.Write("report.json", Reported("--format json", GetParam()));
  const Ran ran = scratch.Shell("/usr/bin/python3 -m jsonschema -i report.json " +
                                Quoted(SourceFolder() / "docs/report.schema.json"));
  EXPECT_EQ(ran.exit_code, 0) << ran;
}

TEST_P(AnyReport, AddsUp) {
  const Json report = JsonOn(GetParam());
  double split = 0;
  double saved = 0;
  for (const Json& part : report.at("split_seconds")) split += part.get<double>();
  double all_saved = 0;
  for (const Json& finding : report.at("findings")) {
    all_saved += finding.at("saving_seconds").get<double>();
    if (finding.at("option") == "batch") saved += finding.at("saving_seconds").get<double>();
  }
  const Json& options = report.at("options");
  EXPECT_NEAR(split, report.at("wall_seconds"), 1e-6);
  EXPECT_NEAR(saved + options.at("batch").at("seconds").get<double>(),
              options.at("gpu").at("seconds"), 1e-6);
  EXPECT_NEAR(all_saved + options.at("improved").at("seconds").get<double>(),
              options.at("gpu").at("seconds"), 1e-6);
  for (const Json& option : options) {
    EXPECT_LE(option.at("low"), option.at("seconds"));
    EXPECT_LE(option.at("seconds"), option.at("high"));
  }
}

TEST_P(AnyReport, FitsItsPage) {
  const std::string full = Reported("", GetParam());
  for (const std::string_view line : Split(full, "\n")) EXPECT_LE(line.size(), 80) << line;
  const std::string brief = Reported("--brief", GetParam());
  for (const std::string_view line : Split(brief, "\n")) EXPECT_LE(line.size(), 100) << line;
  EXPECT_LE(std::ranges::count(brief, '\n'), 24);
}

INSTANTIATE_TEST_SUITE_P(Recorded, AnyReport,
                         testing::Values("array_add", "matrix_product", "train", "staged_halos",
                                         "nccl_pair", "suite/mlp_training", "suite/managed"));

TEST(Reports, ACopyBoundJobHearsWhereItsTimeGoes) {
  const Json report = JsonOn("array_add");
  EXPECT_THAT(report.at("verdict"), testing::AnyOf("batch", "cpu"));
  EXPECT_EQ(report.at("findings").at(0).at("kind"), "round_trip");
  EXPECT_THAT(report.at("findings").at(0).at("place"), testing::StartsWith("array_add_gpu.cu:18 "));
}

TEST(Reports, FindHalosThatGoThroughTheHost) {
  const Json report = JsonOn("staged_halos");
  EXPECT_EQ(report.at("communication").at("staged").at("messages"), 2000);
  EXPECT_THAT(report.at("findings").dump(), HasSubstr("staged_transfers"));
}

TEST(Reports, AHealthyJobGetsNoFindings) {
  EXPECT_EQ(JsonOn("matrix_product").at("verdict"), "gpu");
  EXPECT_EQ(JsonOn("matrix_product").at("findings").size(), 0);
}

TEST(Reports, LeadWithAFixThatIsFarFasterThanCpus) {
  ASSERT_EQ(JsonOn("jobs/jax_shapes").at("verdict"), "cpu");
  const std::string brief = Reported("--brief", "jobs/jax_shapes");
  EXPECT_LT(brief.find("jax_shapes.py:17"), brief.find("CPUs")) << brief;
}

TEST(Reports, OnTheSuitesAreThoseThatTheDocsShow) {
  for (const char* suite : {"verdicts.py", "real_jobs.py"}) {
    const Ran ran = Scratch().Shell(Format("SADVISE_PROGRAM=sadvise /usr/bin/python3 -B {} --check",
                                           Quoted(SourceFolder() / "tests/bench" / suite)));
    EXPECT_EQ(ran.exit_code, 0) << ran;
  }
}

TEST(Reports, SayWhyAnOptionThatLooksBetterLost) {
  EXPECT_THAT(LinesWith("max_slowdown", Unwrapped(Reported("--brief", "suite/electrodes"))),
              IsGolden("report/CPUs might be too slow"));
}

TEST(Reports, AnswerEachWhatIf) {
  const Json report = Json::parse(
      Reported(Format("--format json --link-speed pcie3 --link-speed NVLink-C2C --on-machine {}",
                      Quoted(Fixture("suite/machine-1.yaml"))),
               "suite/channels"));
  const auto seconds = [](const Json& of) {
    return of.at("options").at("gpu").at("seconds").get<double>();
  };
  const Json& what_ifs = report.at("what_ifs");
  EXPECT_GT(seconds(what_ifs.at(0)), 2 * seconds(report));
  EXPECT_LT(seconds(what_ifs.at(1)), 0.7 * seconds(report));
  EXPECT_NEAR(seconds(what_ifs.at(2)), seconds(report), 1e-3);
  EXPECT_EQ(Scratch().Shell("sadvise report --link-speed fast x").exit_code, 2);
}

TEST(Reports, RunsAtOtherSizesCorrectTheCpuTimeAndGiveABreakEven) {
  RunMerger merger;
  merger.Add(ParseNodeSummary(TextOf(Fixture("suite/large_products.json")), "").value());
  sadvise::Run run = std::move(merger).Finish();
  run.job = JobStep{};
  const Estimate alone = assess::Assess(run, {}, std::nullopt).conclusion.options.cpu.value();
  run.job = JobStep{.ticket = ToJson(record::Ticket{.submission = {.size = 8192},
                                                    .sizes = {{512, ExecutionPath::kGpu, 0.5, 0.2},
                                                              {512, ExecutionPath::kCpu, 0.1}}})};
  const assess::Assessment report = assess::Assess(run, {}, std::nullopt);
  EXPECT_NEAR(report.conclusion.options.cpu.value().seconds, alone.seconds / 2, 1e-6);
  const Json break_even = Json::parse(report::ReportJson(report)).at("break_even");
  EXPECT_NEAR(break_even.at("size"), 1600, 50);
  EXPECT_EQ(break_even.at("basis"), "modelled");
  EXPECT_EQ(break_even.at("faster_at_most"), "gpu");
  EXPECT_THAT(LinesWith("1,600", report::BriefText(report)), IsGolden("report/break-even size"));
  EXPECT_THAT(OutlineOf(report::ReportHtml(report)), IsGolden("report/outline with sizes"));
}

TEST(Reports, SayWhoseProfileTheyRestOn) {
  const std::string caveat = JsonOn("array_add").at("borrowed_profile");
  EXPECT_THAT(caveat, IsGolden("report/another machine's profile"));
  EXPECT_THAT(Unwrapped(Reported("", "array_add")), HasSubstr(caveat));
}

TEST(Reports, NamesFromTheJobCannotDriveTheTerminalOrThePage) {
  NodeSummary summary = ParseNodeSummary(TextOf(Fixture("array_add.json")), "").value();
  ProcessSummary& process = summary.processes.at(0);
  process.estimated.reset();
  process.observed.top_kernels.at(0).name = "evil\x1b[2J";
  process.observed.repeats.at(0).site.range = "evil\x1b]0;title\a<script>";
  process.timeline = {1, {"<script>", "evil\x1b\"><script>"}, {{0, 1, 0, 5}}};
  RunMerger merger;
  merger.Add(summary);
  const assess::Assessment report = assess::Assess(std::move(merger).Finish(), {}, std::nullopt);
  for (const std::string& text :
       {report::FullText(report), report::BriefText(report), report::ReportJson(report),
        report::ReportHtml(report), report::ReportPerfetto(report)}) {
    EXPECT_THAT(text, HasSubstr("evil"));
    EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  }
  EXPECT_THAT(report::ReportHtml(report), Not(HasSubstr("<script")));
}

TEST(Reports, OfAFailedRunGiveItsExitCode) {
  NodeSummary summary = ParseNodeSummary(TextOf(Fixture("matrix_product.json")), "").value();
  summary.exit_code = 137;
  const Scratch scratch;
  scratch.Write("run.json", ToJson(summary));
  EXPECT_THAT(LinesWith("137", scratch.Shell("sadvise report --brief run.json").out),
              IsGolden("report/failed run"));
}

TEST(Reports, ADamagedPartIsLeftOutWithANote) {
  const Scratch scratch;
  scratch.Write("run/node.0.0.a.json", TextOf(Fixture("array_add.json")));
  scratch.Write("run/node.0.0.b.json", TextOf(Fixture("array_add.json")).substr(0, 500));
  const Ran ran = scratch.Shell("sadvise report --brief run");
  EXPECT_THAT(ran.out, HasSubstr("array_add_gpu.cu:18"));
  EXPECT_THAT(LinesWith("run/node.0.0.b.json", Unwrapped(ran.out)),
              IsGolden("report/damaged part"));
}

}  // namespace
}  // namespace sadvise
