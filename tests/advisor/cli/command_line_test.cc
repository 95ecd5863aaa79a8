#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/golden.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

TEST(RunCommand, PassesOnArgumentsInputOutputAndTheExitCode) {
  const Ran ran = Scratch().Shell(
      R"(echo in | sadvise run --format json -- sh -c 'cat; printf "<%s>" "$@"; exit 3' sh '' '[a,b]' --help -- '"q"')");
  EXPECT_EQ(ran.out, "in\n<><[a,b]><--help><--><\"q\">");
  EXPECT_EQ(ran.exit_code, 3);
  EXPECT_EQ(Json::parse(ran.err).at("exit_code"), 3);
}

TEST(ReportCommand, WordsTheRemedyForAnOpenMpProgram) {
  const Ran ran = Scratch().Shell("sadvise report --brief " + Quoted(Fixture("openmp.json")));
  EXPECT_THAT(ran.out, HasSubstr("directives.c:"));
  EXPECT_THAT(ran.out, HasSubstr("target data"));  // the directive
}

TEST(ReportCommand, WritesToTheFileNamedButNeverOverItsInput) {
  const Scratch scratch;
  const std::string recorded = TextOf(Fixture("openmp.json"));
  const Path run = scratch.Write("run.json", recorded);
  EXPECT_EQ(scratch.Shell("sadvise report run.json --format html -o page").out, "");
  EXPECT_EQ(TextOf(scratch.path() / "page"),
            scratch.Shell("sadvise report run.json --format html").out);
  EXPECT_EQ(scratch.Shell("sadvise report run.json -o ./run.json").exit_code, 1);
  EXPECT_EQ(TextOf(run), recorded);
}

TEST(RunCommand, PassesOnASignalAndStillReports) {
  const Ran ran = Scratch().Shell(
      "sadvise run --format json -- sh -c 'touch up; exec sleep 100' & "
      "until [ -e up ]; do sleep 0.02; done; kill $!; wait $!");
  EXPECT_EQ(ran.exit_code, 128 + SIGTERM);
  EXPECT_EQ(Json::parse(ran.err).at("exit_code"), 128 + SIGTERM);
}

TEST(RunCommand, SaysWhyThereIsNoMatrixAndKeepsTheExitCode) {
  const Ran ran = Scratch().Shell("sadvise run --format mtx -- sh -c 'exit 3'");
  EXPECT_EQ(ran.exit_code, 3);
  EXPECT_THAT(LinesWith("--format mtx", ran.err), IsGolden("run/no matrix"));
  EXPECT_THAT(ran.err, testing::Not(HasSubstr("MatrixMarket")));
}

TEST(RunCommand, RunsTheCommandWhereNothingCanBeStored) {
  for (const auto& [start, place] : {std::pair{"TMPDIR=/nowhere sadvise run", "/nowhere"},
                                     {"touch file; sadvise run -o file/x", "file/x"}}) {
    const Ran ran = Scratch().Shell(Format("{} -- echo done", start));
    EXPECT_EQ(ran.out, "done\n");
    EXPECT_EQ(ran.exit_code, 0);
    const std::string line = LinesWith(place, ran.err);  // its path may have the host's name
    EXPECT_THAT(line.substr(line.find(": ", line.find(place)) + 2),
                IsGolden(Format("run/{}", start)));
  }
}

TEST(RunCommand, RunsTheCommandUnderAFileSizeLimit) {
  EXPECT_EQ(Scratch()
                .Shell("(ulimit -f 0; sadvise run -o p -- echo done 2>/dev/null; echo $?) | cat")
                .out,
            "done\n0\n");
}

TEST(RunCommand, LeavesNoStagingFolderBehindAndStoresNoEnvironmentValue) {
  const Ran ran = Scratch().Shell(
      "mkdir t; SECRET=hunter2 TMPDIR=t sadvise run -o p -- true hunter2; ls t; ls p | wc -l; grep "
      "-r hunter2 p");
  EXPECT_EQ(ran.out, "1\n");
}

TEST(RunCommand, NeverDisplacesAnotherToolsInjection) {
  const Ran ran = Scratch().Shell(
      "CUDA_INJECTION64_PATH=/theirs.so sadvise run --brief -- printenv CUDA_INJECTION64_PATH");
  EXPECT_EQ(ran.out, "/theirs.so\n");
  EXPECT_THAT(LinesWith("CUDA_INJECTION64_PATH", ran.err),
              IsGolden("run/another tool is injected"));
}

TEST(CommandLine, ExitsWithOneForBadInputAndTwoForUsage) {
  const Scratch scratch;
  for (const auto& [arguments, exit_code] : {std::pair{"--help", 0},
                                             {"--version", 0},
                                             {"", 2},
                                             {"run", 2},
                                             {"report", 2},
                                             {"report --format xml x", 2},
                                             {"report absent", 1},
                                             {"report .", 1},
                                             {"report 999999", 1},
                                             {"policy check absent", 1},
                                             {"run --machine absent -- true", 1},
                                             {"run -- absent", 127}}) {
    const Ran ran = scratch.Shell(Format("sadvise {}", arguments));
    EXPECT_EQ(ran.exit_code, exit_code) << arguments;
    EXPECT_EQ(ran.err.starts_with("sadvise: "), exit_code != 0) << ran;
  }
}

TEST(CalibrateCommand, WritesAProfileThatAPolicyCanName) {
  const Scratch scratch;
  scratch.Write("policy.yaml", "version: 1\nmachines: {cpu: node.yaml}");
  const Ran ran = scratch.Shell(
      "sadvise calibrate --format json -o node.yaml >/dev/null && sadvise policy check --format "
      "json policy.yaml");
  ASSERT_EQ(ran.exit_code, 0) << ran;
  EXPECT_TRUE(Json::parse(ran.out).at("machines").contains("cpu"));
  const Json one_core =
      Json::parse(TextOf(scratch.path() / "node.yaml")).at("cpu").at("scaling").at(0);
  EXPECT_EQ(one_core.at("cores"), 1);
  EXPECT_GT(one_core.at("fp32_gflops"), 0);
}

}  // namespace
}  // namespace sadvise
