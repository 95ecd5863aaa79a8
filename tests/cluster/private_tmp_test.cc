// Sites that give each job a /tmp of its own, which is where its staging folder is.
#include "tests/cluster/site.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

// Slurm 25.11 renamed the plugin. SPANK's hooks can run inside its namespace from 23.11 on.
constexpr const char* kPrivateTmp = R"sh(
  read -r _ version < <(slurmctld -V)
  version=${version:0:2}${version:3:2}
  ((version < 2511)) && plugin=JobContainerType=job_container || plugin=NamespaceType=namespace
  printf '%s\n' PrologFlags=contain $plugin/tmpfs >>slurm.conf
  [[ -z $CONTAINED ]] || ((version < 2311)) || sed -i '/^SlurmdParameters/s/$/,contain_spank/' slurm.conf
  for node in {cpu,gpu}{1..4}; do
    echo "NodeName=$node AutoBasePath=true BasePath=$PWD/jobs/$node"
  done >job_container.conf
  mkdir -p jobs work
  sed -i 's#^stage = .*#stage = /tmp#' sadvise.conf)sh";

template <bool Contained>
class WithPrivateTmp : public SiteTest {
 protected:
  static bool Possible() { return getuid() == 0 && !BuildFolder().string().starts_with("/tmp/"); }

  static void SetUpTestSuite() {
    setenv("TMPDIR", "/var/tmp", 1);  // for the cluster's own folder
    StartWith(
        "", Possible() ? Format("CONTAINED={}{}", Contained ? "1" : "", kPrivateTmp).c_str() : "");
    unsetenv("TMPDIR");
  }

  void ExpectTheWholeLoop() const {
    if (!Possible()) GTEST_SKIP() << "needs root, and a build outside /tmp";
    if (Contained && !SiteHas("contain_spank")) GTEST_SKIP() << "needs Slurm 23.11";
    const std::string options =
        Format("-G1 --offload=auto --offload-paths=cpu -D {}", SiteFile("work").string());
    const std::string script = Format(
        "[ ! -e {} ] || exit 9; echo 7 >$SADVISE_PROGRESS; [ -z \"$SADVISE_MODE\" ] && "
        "srun replay_profile {}",
        scratch_.path().string(), Quoted(Fixture("array_add.json")));
    const Job first = RunJob(options, script);
    ASSERT_EQ(first.Field("JobState"), "COMPLETED") << first.record;
    const Json report = ReportOn(first);
    EXPECT_EQ(report.at("totals").at("kernels").at("count"), 4000);
    EXPECT_GT(report.at("usage").at("peak_memory_bytes"), 0);  // from the sampler
    const record::RunEnd ending = RecordOf(first).ending;
    EXPECT_EQ(ending.work, 7);
    EXPECT_THAT(ending.signs.value().programs, testing::Contains("replay_profile"));
    EXPECT_LT(ending.signs.value().written_bytes, 20'000);  // not the copy of our library

    const std::string list =
        Format("ls -d /tmp/sadvise{{.{0}.*,-batch.{0}}}", std::stoi(first.id) + 1);
    const std::string of_other_clusters = InCluster(list).out;
    const Job trial = RunJob(options, script);
    EXPECT_EQ(trial.Field("JobState") + trial.Field("Restarts"), "COMPLETED1") << trial.message;
    EXPECT_THAT(WithoutNumbers(TextOf(SiteFile("work") / Format("slurm-{}.out", trial.id))),
                testing::HasSubstr(Golden("job/second start")));
    EXPECT_EQ(InCluster(list).out, of_other_clusters);
  }
};

using PrivateTmp = WithPrivateTmp<false>;
using ContainedSpank = WithPrivateTmp<true>;

TEST_F(PrivateTmp, AJobIsProfiledAndGoesBack) { ExpectTheWholeLoop(); }
TEST_F(ContainedSpank, AJobIsProfiledAndGoesBack) { ExpectTheWholeLoop(); }

}  // namespace
}  // namespace sadvise
