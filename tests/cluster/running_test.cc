// What a user and an administrator see of jobs that have not ended, and of arrays. The GPUs are
// simulated.
#include <fstream>

#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;

class Running : public SlurmTest {
 protected:
  static void SetUpTestSuite() {
    Start("");
    std::ofstream(SiteFile("sadvise.conf"), std::ios::app) << "status_period_s = 1\n";
  }

  Json StatusOf(const std::string& job) const {
    Json status;
    EXPECT_TRUE(Eventually([&] {
      const Json jobs = Sadvise("status " + job).at("jobs");
      status = jobs.empty() ? Json() : jobs.at(0);
      return !jobs.empty() && !status.at("busy_share").is_null();
    }));
    return status;
  }
  void LetJobsEnd() const { scratch_.Write("end", ""); }

  const std::string options_ = Format("--offload=advise --export=ALL,LD_LIBRARY_PATH={} ",
                                      Quoted(BuildFolder() / "tests/lib/idle-gpus"));
  const std::string idle_options_ =
      Format("--offload=advise --gres=gpu:1 --export=ALL,LD_LIBRARY_PATH={} ",
             Quoted(BuildFolder() / "tests/lib/unused-gpus"));
  const std::string wait_ = "until [ -e end ]; do sleep 0.2; done";
};

TEST_F(Running, JobsShowTheirGpusUseAndAnIdleOneIsListed) {
  const Job busy =
      Submit(options_ + "-J 'a|b' --gres=gpu:1",
             Format("srun replay_profile {}; {}", Quoted(Fixture("array_add.json")), wait_));
  const Job idle = Submit(idle_options_, wait_);
  const Json status = StatusOf(busy.id);
  EXPECT_EQ(status.at("name"), "a|b");
  EXPECT_NEAR(status.at("recent_busy_share"), 0.05, 1e-6);
  EXPECT_EQ(status.at("gpu_memory_bytes"), std::uint64_t{2} << 30);
  EXPECT_EQ(StatusOf(idle.id).at("busy_share"), 0);
  EXPECT_THAT(InCluster("sadvise status").out,
              ContainsRegex(busy.id + " +a.b .* 5 % +5 % +2.0 GiB"));

  Json listed;
  ASSERT_TRUE(Eventually(
      [&] { return !(listed = Sadvise("status --all --idle 0.03").at("jobs")).empty(); }));
  EXPECT_EQ(listed.size(), 1);
  EXPECT_EQ(listed.at(0).at("shown_id"), idle.id);
  EXPECT_THAT(Sadvise("status --all --idle 30").at("jobs"), IsEmpty());

  ASSERT_TRUE(Eventually([&] {
    return ReportOn(busy).at("findings").dump().find("round_trip") != std::string::npos;
  }));
  EXPECT_EQ(ReportOn(busy).at("running"), true);
  LetJobsEnd();
  EXPECT_THAT(InCluster("sadvise status --watch " + busy.id).out,
              HasSubstr("sadvise report " + busy.id));
  EXPECT_EQ(ReportOn(Await(busy)).at("running"), false);
  Await(idle);
  EXPECT_EQ(
      scratch_.Shell("find " + Quoted(SiteFile("spool") / "") + " -name 'running.*.json'").out, "");
}

TEST_F(Running, AnArrayIsATableOfTasksAndEachHasItsOwnReport) {
  const Job array = Submit("--offload=advise --array=3-5",
                           Format("echo $SLURM_JOB_ID >id$SLURM_ARRAY_TASK_ID\n"
                                  "case $SLURM_ARRAY_TASK_ID in 3) exit 1;; 4) {};; esac",
                                  wait_));
  const Job fourth{array.id + "_4"};
  ASSERT_TRUE(Eventually([&] { return InCluster("sadvise report " + fourth.id).exit_code == 0; }));
  EXPECT_EQ(ReportOn(fourth).at("running"), true);
  LetJobsEnd();
  Await(array);
  EXPECT_EQ(ReportOn(fourth).at("job"), std::stoi(TextOf(scratch_.path() / "id4")));
  const Json tasks = ReportOn(array).at("tasks");
  ASSERT_EQ(tasks.size(), 3);
  EXPECT_EQ(tasks.at(0).at("outlier"), "failed");
  EXPECT_THAT(InCluster("sadvise report " + array.id).out,
              ContainsRegex(array.id + "_3 .* failed\n"));
  EXPECT_EQ(InCluster("sadvise report " + array.id + "_9").exit_code, 1);
  EXPECT_GT(Sadvise(Format("compare {} {}_5", fourth.id, array.id)).at("speedup"), 1);
}

}  // namespace
}  // namespace sadvise
