#include "common/protocol/site_config.h"

#include <gmock/gmock.h>

#include "tests/support/errors.h"
#include "tests/support/golden.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::StartsWith;

TEST(SiteConfig, ReadsAFileAsAnEditorOnWindowsSavesIt) {
  const Scratch scratch;
  const Path file = scratch.Write("sadvise.conf",
                                  "\xEF\xBB\xBFVersion=1\r\n\r\nSPOOL = \"/shared/my spool\" # "
                                  "here\r\n\tpolicy=p.yaml\r\ndeadline_ms = 5");
  const SiteConfig config = LoadSiteConfig(file).value();
  EXPECT_EQ(config.spool, "/shared/my spool");
  EXPECT_EQ(config.policy, scratch.path() / "p.yaml");
  EXPECT_EQ(config.deadline.count(), 5);
}

TEST(SiteConfig, AMistakeNamesItsLine) {
  for (const auto& [text, place] : {std::pair{"\nspol = x", "s.conf:2: "},
                                    {"# a\r\n# b\rspool", "s.conf:3: "},
                                    {"deadline_ms = 5000", "s.conf:1: "},
                                    {"version = 2", "s.conf:1: "}}) {
    EXPECT_THAT(ErrorOf(ParseSiteConfig(text, "s.conf")),
                testing::AllOf(StartsWith(place), IsGolden(Format("settings/{}", text))));
  }
}

TEST(SiteConfig, AFileThatWasNamedMustExist) {
  EXPECT_THAT(ErrorOf(LoadSiteConfig("/nowhere/s.conf")),
              IsGolden("settings/a named file is missing"));
}

// A Slurm in a prefix of its own, of which only its commands know. scontrol is a stand-in.
TEST(SiteConfig, IsFoundBesideASlurmConfThatOnlySlurmKnowsOf) {
  if (HasSiteConfig("/etc/slurm/sadvise.conf") ||
      std::filesystem::exists("/etc/slurm/slurm.conf") ||
      std::filesystem::exists(SiteConfig{}.spool))
    GTEST_SKIP() << "this machine has a Slurm or a sadvise of its own";
  const Scratch scratch;
  scratch.Write("bin/scontrol",
                "#!/bin/sh\necho \"SLURM_CONF              = $PWD/etc/slurm.conf\"");
  const auto run = [&](const std::string& command) {
    return scratch.Shell("unset SADVISE_CONF SLURM_CONF; PATH=$PWD/bin:$PATH sadvise " + command);
  };
  EXPECT_THAT(run("history").err, IsGolden("settings/no file anywhere"));
  EXPECT_THAT(run("run -- true").err, testing::Not(testing::HasSubstr("sadvise.conf")));
  scratch.Write("etc/sadvise.conf", "policy = ours.yaml");
  scratch.Write("etc/ours.yaml", "version: 1\nmax_slowdown: 1.375");
  const Ran checked = run("policy check");
  EXPECT_EQ(checked.exit_code, 0) << checked;
  EXPECT_THAT(checked.out, testing::HasSubstr("1.375"));
}

}  // namespace
}  // namespace sadvise
