// `sadvise doctor` on a cluster that is set up as the docs say.
#include "tests/support/golden.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::ContainsRegex;

class Doctor : public SlurmTest {
 protected:
  static void SetUpTestSuite() { Start("lua"); }

  // Runs `command` while a file of the cluster holds `text`.
  Ran With(const std::string& file, const std::string& text, const std::string& command) const {
    const std::string before = TextOf(SiteFile(file));
    EXPECT_TRUE(WriteFile(SiteFile(file), text, 0644));
    Ran ran = InCluster(command);
    EXPECT_TRUE(WriteFile(SiteFile(file), before, 0644));
    return ran;
  }
};

TEST_F(Doctor, FindsThatEachOfSlurmsProgramsCanUseThePlugin) {
  const Ran ran = InCluster("sadvise doctor");
  EXPECT_EQ(ran.exit_code, 0) << ran;
  EXPECT_THAT(ran.out, ContainsRegex("ok +symbols .*sbatch, srun, salloc, slurmd, slurmstepd"));
}

TEST_F(Doctor, NamesTheSymbolThatThePluginInUseLacks) {
  scratch_.Write("stack/a.conf",
                 Format("optional {}\n", (scratch_.path() / "spank_sadvise.so").string()));
  std::filesystem::copy(BuildFolder() / "tests/lib/broken/spank_sadvise.so", scratch_.path());
  const Ran ran =
      With("plugstack.conf", Format("include {}/stack/*.conf\n", scratch_.path().string()),
           "sadvise doctor");
  EXPECT_EQ(ran.exit_code, 1);
  EXPECT_THAT(ran.out, ContainsRegex("fault +symbols .*slurm_of_another_release"));
}

TEST_F(Doctor, ANodeWithoutSettingsSaysSoAndTheJobRuns) {
  if (std::filesystem::exists("/etc/slurm/sadvise.conf") ||
      std::filesystem::exists("/var/spool/sadvise"))
    GTEST_SKIP() << "this machine has a sadvise of its own";
  std::filesystem::rename(SiteFile("sadvise.conf"), SiteFile("elsewhere.conf"));
  const Job job = RunJob("--offload=advise", "echo done");
  const Ran ran = InCluster("sadvise doctor");
  std::filesystem::rename(SiteFile("elsewhere.conf"), SiteFile("sadvise.conf"));
  EXPECT_EQ(job.Field("JobState"), "COMPLETED");
  EXPECT_THAT(LinesWith("/etc/slurm/sadvise.conf", job.output), IsGolden("job/no settings"));
  EXPECT_THAT(ran.out, ContainsRegex("fault +settings"));
}

TEST_F(Doctor, RunsAJobAndSaysWhetherItWasProfiled) {
  const Ran healthy = InCluster("sadvise doctor --job -- -p cpu");
  EXPECT_EQ(healthy.exit_code, 0) << healthy;
  EXPECT_THAT(healthy.out, ContainsRegex("ok +job +job [0-9]+"));
  EXPECT_THAT(ListFolder(SiteFile("spool"), "doctor"), testing::IsEmpty());

  const Ran no_staging = With("sadvise.conf", TextOf(SiteFile("sadvise.conf")) + "stage = /proc\n",
                              "sadvise doctor --job");
  EXPECT_THAT(no_staging.out, ContainsRegex("fault +job +job [0-9]+.*/proc"));
  EXPECT_THAT(InCluster("sadvise doctor --job -- -p none").out, ContainsRegex("fault +job .*none"));
  Service("stop");
  EXPECT_THAT(LinesWith("fault   job ", InCluster("sadvise doctor --job").out),
              IsGolden("doctor/the service was not asked"));
}

}  // namespace
}  // namespace sadvise
