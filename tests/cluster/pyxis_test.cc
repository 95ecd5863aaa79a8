// Real pyxis and enroot, set up as docs/site-reference.md says. CUPTI is replayed.
#include <gmock/gmock.h>

#include "common/base/text.h"
#include "tests/support/golden.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

// The parameter is whether pyxis stands before sadvise in plugstack.conf.
class Pyxis : public SlurmTest, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    const char* plugin = std::getenv("PYXIS_PLUGIN");
    if (plugin == nullptr) GTEST_SKIP() << "PYXIS_PLUGIN does not name spank_pyxis.so";
    SlurmTest::SetUp();
    std::array lines{Format("optional {}/spank_sadvise.so\n", SiteFile("plugins").string()),
                     Format("required {} runtime_path={}\n", plugin, scratch_.path().string())};
    if (GetParam()) std::ranges::reverse(lines);
    ASSERT_TRUE(WriteFile(SiteFile("plugstack.conf"), lines[0] + lines[1], 0644));
    const Ran made = scratch_.Shell(
        "mkdir -p $UID enroot/mounts.d box/{usr,etc} && ln -s usr/{bin,lib,lib64} box && "
        "cp /etc/{passwd,group} box/etc && mksquashfs box box.sqsh");
    ASSERT_EQ(made.exit_code, 0) << made;
    Mount("10-workload", {"/usr", BuildFolder() / "tests", Fixture(""), SiteFile("hide-gpu")});
  }

  void Mount(const char* name, const std::vector<Path>& paths) const {
    std::string table;
    for (const Path& path : paths) {
      table += Format("{0} {0} none x-create=auto,rbind,nofail 0 0\n", path.string());
    }
    scratch_.Write(Format("enroot/mounts.d/{}.fstab", name), table);
  }

  Json ReportOnAContainer() const {
    const Job job =
        RunJob("--gres=gpu:1 --offload=advise",
               Format("export XDG_{{CONFIG,CACHE,DATA}}_HOME=$PWD XDG_RUNTIME_DIR=$PWD/run\n"
                      "srun --container-image=$PWD/box.sqsh --container-workdir=/ {} {} rush",
                      Quoted(BuildFolder() / "tests/bin/replay_cupti"),
                      Quoted(Fixture("array_add.cupti"))));
    EXPECT_EQ(job.Field("JobState"), "COMPLETED") << job.output;
    EXPECT_THAT(job.output, HasSubstr("kernels 60\n"));
    return ReportOn(job);
  }
};

TEST_P(Pyxis, AContainerIsNotObservedUntilTheLibraryAndTheStagingFolderAreMounted) {
  EXPECT_EQ(ReportOnAContainer().at("doubt"), Golden("job/no CUDA was seen"));
  Mount("50-sadvise", {BuildFolder() / "lib", SiteFile("stage")});
  EXPECT_EQ(ReportOnAContainer().at("totals").at("kernels").at("count"), 60);
}

INSTANTIATE_TEST_SUITE_P(InEitherOrder, Pyxis, testing::Bool());

}  // namespace
}  // namespace sadvise
