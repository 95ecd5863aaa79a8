// Real workflow tools, and Slurm's real accounting. The GPU's part is replayed.
#include "tests/cluster/site.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class Workflows : public SiteTest {
 protected:
  void SetUp() override {
    SiteTest::SetUp();
    if (!SiteHas("slurmdbd")) GTEST_SKIP() << "needs slurmdbd and MariaDB";
    SetRules(Format("default: advise\ninclude: '{}'",
                    (SourceFolder() / "policies/pipelines.yaml").string()));
  }

  // For each job that sadvise tells apart: its number of runs, and whether the last has a verdict.
  // Its findings turn on how long the tool takes to start.
  std::multiset<std::pair<std::size_t, bool>> JobsAndVerdicts(std::size_t runs) const {
    const history::Spool spool(SiteFile("spool"));
    EXPECT_TRUE(Eventually([&] { return spool.RecordFiles(getuid()).size() == runs; }));
    std::multiset<std::pair<std::size_t, bool>> found;
    const Json history = Sadvise("history");
    for (const Json& job : history.at("jobs")) {
      const Json report = ReportOn({job.at("runs").back().at("job").dump()});
      found.emplace(job.at("runs").size(), report.at("verdict") != "unknown");
    }
    return found;
  }

  const Path tools_ = BuildFolder() / "test-tools/python/bin";
  const std::string replay_ = Format("replay_profile {}", Quoted(Fixture("array_add.json")));
};

TEST_F(Workflows, SnakemakesRulesAreProfiledToldApartAndAdvised) {
  if (!std::filesystem::exists(tools_ / "snakemake")) GTEST_SKIP() << "see scripts/get-test-tools";
  scratch_.Write("Snakefile", Format(R"(rule all:
    input: "a.sum", "b.sum", "plot"
rule add:
    output: "{{sample}}.sum"
    resources: gres="gpu:1"
    shell: "{}; touch {{output}}"
rule draw:
    output: "plot"
    resources: gres="gpu:1"
    shell: "touch {{output}}"
)",
                                     replay_));
  // It clears Slurm's variables before it calls srun, and this cluster's settings are not in /etc.
  scratch_.Write("bin/srun",
                 Format("#!/bin/sh\nSLURM_CONF={} exec {} \"$@\"\n", Quoted(SiteFile("slurm.conf")),
                        Trim(InCluster("command -v srun").out)));
  const Ran ran =
      InCluster(Format("HOME=$PWD PATH=$PWD/bin:{}:$PATH snakemake --executor slurm --jobs 3 "
                       "--slurm-init-seconds-before-status-checks 2 "
                       "--seconds-between-status-checks 1 --default-resources slurm_partition=gpu "
                       "slurm_account=physics runtime=5",
                       Quoted(tools_)));
  ASSERT_EQ(ran.exit_code, 0) << ran;
  EXPECT_THAT(JobsAndVerdicts(3),
              testing::ElementsAre(testing::Pair(1, false), testing::Pair(2, true)));
}

TEST_F(Workflows, SubmititsNamedJobsAreProfiledToldApartAndAdvised) {
  if (!std::filesystem::exists(tools_ / "snakemake")) GTEST_SKIP() << "see scripts/get-test-tools";
  scratch_.Write("submit.py", Format(R"(import os, submitit
def submit(name, command):
    executor = submitit.SlurmExecutor("logs")
    executor.update_parameters(job_name=name, partition="gpu", gres="gpu:1", additional_parameters={{"offload": "auto"}})
    return executor.submit(os.system, command)
jobs = [submit("add", "{0}"), submit("add", "{0} "), submit("draw", "true")]
print([job.result() for job in jobs])
)",
                                     replay_));
  const Ran ran = InCluster(Format("{} submit.py", Quoted(tools_ / "python")));
  EXPECT_EQ(ran.out, "[0, 0, 0]\n") << ran;
  EXPECT_THAT(JobsAndVerdicts(3),
              testing::ElementsAre(testing::Pair(1, false), testing::Pair(2, true)));
}

TEST_F(Workflows, TheFleetSaysHowMuchOfSlurmsAccountingItSawAndNeedsNothingElse) {
  const Job unwatched = Submit("-A biology --offload=off --gres=gpu:a100:3", "sleep 3");
  Await(Submit("-A biology --offload=advise --gres=gpu:1", "sleep 3"));
  Await(unwatched);
  Json fleet;
  ASSERT_TRUE(Eventually([&] {
    fleet = Sadvise("fleet --account biology");
    return fleet.at("total").at("runs") == 1 && fleet.contains("slurm") &&
           fleet["slurm"]["runs"] == 2;
  })) << fleet;
  const double held = fleet["slurm"]["held_gpu_hours"];
  EXPECT_GE(held * 3600, 4 * 2.9);
  EXPECT_NEAR(fleet["slurm"]["seen_share"], fleet["total"]["held_gpu_hours"].get<double>() / held,
              1e-9);
  EXPECT_FALSE(Sadvise("fleet --accounting-seconds 0").contains("slurm"));

  scratch_.Write("new.conf", "spool = none\nindex = none\n");
  const Ran first_day =
      InCluster("TZ=Asia/Tokyo SADVISE_CONF=new.conf sadvise fleet --account biology");
  EXPECT_EQ(first_day.exit_code, 0) << first_day;
  EXPECT_THAT(first_day.out, HasSubstr("GPU-hours in 2 runs."));
}

}  // namespace
}  // namespace sadvise
