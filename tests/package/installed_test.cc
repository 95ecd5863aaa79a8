// The main job, done by an installation outside the checkout: that in $SADVISE_PREFIX, or else this
// build's Debian packages. The GPU's part is replayed.
#include "common/base/child.h"
#include "tests/package/packages.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class Installed : public SlurmTest {
 protected:
  static void SetUpTestSuite() {
    if (Variable("SADVISE_PREFIX").empty() && CanPackage()) {
      static const Scratch kSystem;
      const Ran installed = InstallPackages(kSystem);
      ASSERT_EQ(installed.exit_code, 0) << installed;
      setenv("SADVISE_PREFIX", (kSystem.path() / "root/opt/sadvise").c_str(), 1);
    }
    Start("lua");
  }

  void SetUp() override {
    if (prefix_.empty()) GTEST_SKIP() << "there is no installation";
    SlurmTest::SetUp();
  }

  const Path prefix_ = Variable("SADVISE_PREFIX");
};

TEST_F(Installed, ReportsOnARecordingWithTheShippedPolicy) {
  const Ran ran = scratch_.Shell(
      Format("{0}/bin/sadvise report {1} --policy {0}/share/sadvise/policies/shadow.yaml",
             Quoted(prefix_), Quoted(Fixture("array_add.json"))));
  EXPECT_THAT(ran.out, HasSubstr("array_add_gpu.cu:18")) << ran;
}

TEST_F(Installed, TracesACudaProgramWithItsOwnLibrary) {
  if (!std::filesystem::exists(BuildFolder() / "tests/bin/replay_cupti"))
    GTEST_SKIP() << "there was no CUDA toolkit";
  const Ran ran =
      scratch_.Shell(Format("{}/bin/sadvise run --format json -- sh -c 'echo "
                            "$CUDA_INJECTION64_PATH; replay_cupti \"$0\" play' {}",
                            Quoted(prefix_), Quoted(Fixture("array_add.cupti"))));
  EXPECT_THAT(ran.out, HasSubstr(prefix_ / "lib/libsadvise_inject.so"));
  EXPECT_EQ(Json::parse(ran.err).at("totals").at("kernels").at("count"), 60) << ran;
}

TEST_F(Installed, ProfilesThenTriesCpusThenStaysThere) {
  const std::string options = "--gres=gpu:1 --offload=auto --offload-paths=cpu";
  const std::string script = Format(
      "grep -om1 '/.*spank_sadvise.so' /proc/$PPID/maps\n"
      "if [ -n \"$SADVISE_MODE\" ]; then awk 'BEGIN {{ while (i < 5e6) ++i }}'; "
      "else srun replay_profile {}; fi",
      Quoted(Fixture("array_add.json")));
  const Job first = RunJob(options, script);
  EXPECT_THAT(first.output, HasSubstr(prefix_ / "lib/slurm/spank_sadvise.so"));
  EXPECT_THAT(first.output, HasSubstr("array_add_gpu.cu:18"));
  EXPECT_EQ(RunJob(options, script).choice, "cpu trial");
  const Job third = RunJob(options, script);
  EXPECT_EQ(third.choice, "cpu");
  EXPECT_EQ(third.Field("Partition"), "cpu");

  const auto maps_of = [&](const std::string& daemon) {
    return scratch_
        .Shell(Format("cat /proc/$(cut -d' ' -f1 {})/maps", Quoted(SiteFile("pids") / daemon)))
        .out;
  };
  EXPECT_THAT(maps_of("slurmctld"), HasSubstr(prefix_ / "lib/slurm/sadvise_lua.so"));
  EXPECT_THAT(maps_of("sadvise"), HasSubstr(prefix_ / "bin/sadvise"));
}

}  // namespace
}  // namespace sadvise
