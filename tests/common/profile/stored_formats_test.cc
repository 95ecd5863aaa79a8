#include <gmock/gmock.h>
#include <sys/stat.h>

#include "common/profile/machine_io.h"
#include "common/profile/summary_io.h"
#include "tests/support/errors.h"
#include "tests/support/golden.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::StartsWith;

TEST(Summary, WhatIsNoSummaryIsRefusedWithItsPlace) {
  for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {R"({"format": "sadvise-node", "version": 1, "ho)", "cut"},
           {R"({"traceEvents": []})", "another format"},
           {R"({"format": "sadvise-node", "version": 2})", "newer version"},
           {R"({"format": "sadvise-node", "version": 1})", "no times"},
           {R"({"format": "sadvise-node", "version": 1, "cores": "x"})", "wrong type"},
           {std::string(1'000'000, '['), "deep nesting"}}) {
    EXPECT_THAT(ErrorOf(ParseNodeSummary(text, "a.json")),
                testing::AllOf(StartsWith("a.json: "), IsGolden("formats/summary: " + fault)));
  }
}

TEST(Summary, ANameThatIsNotUtf8IsStoredAllTheSame) {
  const ProcessSummary summary{.program = "caf\xe9"};
  EXPECT_THAT(ParseProcessSummary(ToJson(summary), "")->program, StartsWith("caf"));
}

TEST(MachineProfile, TheShippedOneIsReadAndWrittenWithoutLoss) {
  const Path file = SourceFolder() / "policies/machines/h100-xeon.yaml";
  EXPECT_EQ(ToYaml(LoadMachine(file).value()), TextOf(file));
}

TEST(MachineProfile, ARateOfZeroIsRefused) {
  EXPECT_THAT(
      ErrorOf(ParseMachine("version: 1\ncpu:\n  name: x\n  scaling:\n"
                           "    - {cores: 1, memory_gb_per_s: 0, fp32_gflops: 1, fp64_gflops: 1}\n",
                           "m.yaml")),
      IsGolden("formats/a rate of zero"));
}

TEST(Files, APipeALargeFileAndAnotherUsersFileAreRefusedAtOnce) {
  const Scratch scratch;
  ASSERT_EQ(mkfifo((scratch.path() / "pipe").c_str(), 0600), 0);
  const Path file = scratch.Write("file", std::string(5000, 'x'));
  std::filesystem::create_symlink(file, scratch.path() / "link");
  EXPECT_THAT(ErrorOf(ReadFile(scratch.path() / "pipe", 1024)), IsGolden("files/a pipe"));
  EXPECT_THAT(ErrorOf(ReadFile(file, 1024)), IsGolden("files/too large"));
  EXPECT_THAT(WithoutNumbers(ErrorOf(ReadFile(file, 8192, getuid() + 1))),
              IsGolden("files/another owner"));
  EXPECT_FALSE(ReadFile(scratch.path() / "link", 8192, getuid()));
}

}  // namespace
}  // namespace sadvise
