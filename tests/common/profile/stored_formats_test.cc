#include <gmock/gmock.h>
#include <sys/stat.h>

#include "common/profile/machine_io.h"
#include "common/profile/summary_io.h"
#include "tests/support/errors.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Summary, WhatIsNoSummaryIsRefusedWithItsPlace) {
  for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
           {"", "cut short"},
           {R"({"format": "sadvise-node", "version": 1, "ho)", "cut short"},
           {R"({"traceEvents": []})", "is not sadvise-node"},
           {R"({"format": "sadvise-node", "version": 2})", "use a newer sadvise"},
           {R"({"format": "sadvise-node", "version": 1})", "no span of time"},
           {R"({"format": "sadvise-node", "version": 1, "cores": "x"})", "/cores"},
           {std::string(1'000'000, '['), "deeper than 16"}}) {
    EXPECT_THAT(ErrorOf(ParseNodeSummary(text, "a.json")),
                testing::AllOf(StartsWith("a.json: "), HasSubstr(fault)));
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
      StartsWith("m.yaml:5: memory_gb_per_s is '0'; use a number"));
}

TEST(Files, APipeALargeFileAndAnotherUsersFileAreRefusedAtOnce) {
  const Scratch scratch;
  ASSERT_EQ(mkfifo((scratch.path() / "pipe").c_str(), 0600), 0);
  const Path file = scratch.Write("file", std::string(5000, 'x'));
  std::filesystem::create_symlink(file, scratch.path() / "link");
  EXPECT_THAT(ErrorOf(ReadFile(scratch.path() / "pipe", 1024)), HasSubstr("not a regular file"));
  EXPECT_THAT(ErrorOf(ReadFile(file, 1024)), HasSubstr("limit of 1 KiB"));
  EXPECT_THAT(ErrorOf(ReadFile(file, 8192, getuid() + 1)), HasSubstr("belongs to uid"));
  EXPECT_FALSE(ReadFile(scratch.path() / "link", 8192, getuid()));
}

}  // namespace
}  // namespace sadvise
