// What a user and an administrator see of jobs that have not ended, and of arrays. The GPUs are
// simulated.
#include <fstream>

#include "tests/support/golden.h"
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
    std::ofstream(SiteFile("sadvise.conf"), std::ios::app)
        << "status_period_s = 1\nmetrics = service.prom\n";
    Service("stop");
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
      Submit(options_ + "-J 'a|b\n7|7|0|root|1|x' --gres=gpu:1",
             Format("srun replay_profile {}; {}", Quoted(Fixture("array_add.json")), wait_));
  const Job idle = Submit(idle_options_, wait_);
  const Json status = StatusOf(busy.id);
  EXPECT_EQ(status.at("name"), "a|b\n7|7|0|root|1|x");
  EXPECT_EQ(Sadvise("status").at("jobs").size(), 2);
  EXPECT_NEAR(status.at("recent_busy_share"), 0.05, 1e-6);
  EXPECT_EQ(status.at("gpu_memory_bytes"), std::uint64_t{2} << 30);
  EXPECT_EQ(StatusOf(idle.id).at("busy_share"), 0);
  EXPECT_THAT(InCluster("sadvise status").out,
              ContainsRegex(busy.id + " +a.b.* 5 % +5 % +2.0 GiB"));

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

TEST_F(Running, AnIdleJobIsWarnedAndThenCancelledButNotInShadowOrUntold) {
  const auto set_policy = [&](const char* stage, const char* program) {
    SetPolicy(Format(
        "version: 1\nstage: {}\nidle_gpus: {{warn_after_minutes: 0.02, cancel_after_minutes: 0.04, "
        "mail_program: {}, except: {{name: keep}}}}",
        stage, program));
  };
  const auto actions = [&] {
    std::map<std::string, std::string> of_job;
    const Json answer = Json::parse(InCluster("sadvise idle --format json").out);
    for (const Json& job : answer.at("jobs"))
      of_job[job.at("shown_id")] =
          job.at("fault").get<std::string>().empty() ? job.at("action") : "failed";
    return of_job;
  };
  const Path mail = scratch_.Write("mail", "#!/bin/sh\n{ echo \"$2\"; cat; } >>\"$0box\"\n");
  const Path mailbox = scratch_.path() / "mailbox";
  set_policy("shadow", mail.c_str());
  const Job busy = Submit(options_ + "--gres=gpu:1", wait_);
  const Job kept = Submit(idle_options_ + "-J keep", wait_);
  // Its last task has the array's own id, and its first does not look idle.
  const Job array = Submit(
      idle_options_ + "--array=0-1",
      "[ $SLURM_ARRAY_TASK_ID = 1 ] || scontrol update JobId=$SLURM_JOB_ID Name=keep\n" + wait_);
  const std::string idle = array.id + "_1";
  ASSERT_TRUE(Eventually([&] { return actions()[idle] == "shadowed"; }));
  set_policy("apply", "/bin/false");
  ASSERT_TRUE(Eventually([&] { return StatusOf(idle).at("idle_seconds") > 5; }));
  EXPECT_EQ(actions()[idle], "failed");
  set_policy("apply", mail.c_str());
  EXPECT_THAT(InCluster("sadvise idle --dry-run").out, HasSubstr("would be warned"));
  EXPECT_FALSE(std::filesystem::exists(mailbox));

  EXPECT_EQ(actions()[idle], "warn");
  ASSERT_TRUE(Eventually([&] { return actions()[idle] == "cancel"; }));
  EXPECT_THAT(WithoutNumbers(TextOf(mailbox)),
              ContainsRegex("^sadvise: idle GPUs in job #\n[^:]*:\n\n  job #_# .*may be "
                            "cancelled.*\nsadvise: cancelled job #\n"));
  LetJobsEnd();
  EXPECT_EQ(Await({idle}).Field("JobState"), "CANCELLED");
  for (const Job& job : {busy, kept, Job{array.id + "_0"}})
    EXPECT_EQ(Await(job).Field("JobState"), "COMPLETED") << job.id;
}

TEST_F(Running, AJobWhoseBurstsNvmlMissesIsIdleOnlyFromItsLastCall) {
  SetPolicy(Format("version: 1\nidle_gpus: {{warn_after_minutes: 0.03, mail_program: {}}}",
                   scratch_.Write("mail", "#!/bin/sh\ncat >/dev/null\n").string()));
  const std::string burst =
      Format("srun replay_profile {}; ", Quoted(Fixture("suite/mandelbrot.json")));
  const Job job =
      Submit(idle_options_,
             Format("{0}touch first; until [ -e again ]; do sleep 0.1; done; {0}touch second; {1}",
                    burst, wait_));
  const auto action = [&] {
    const Json jobs = Sadvise("idle").at("jobs");
    return jobs.empty() ? "" : jobs.at(0).at("action").get<std::string>();
  };
  for (const char* mark : {"first", "second"}) {
    ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.path() / mark); }));
    ASSERT_TRUE(Eventually([&] { return StatusOf(job.id).at("idle_seconds") > 2; }));
    EXPECT_EQ(action(), "") << mark;
    EXPECT_TRUE(Eventually([&] { return action() == "warn"; })) << mark;
    scratch_.Write("again", "");
  }
  LetJobsEnd();
}

TEST_F(Running, PrometheusScrapesJobsAndTheServiceAndTakesOurRulesAndQueries) {
  const Path tools = BuildFolder() / "test-tools/usr/bin";
  if (!std::filesystem::exists(tools / "prometheus")) GTEST_SKIP() << "see scripts/get-test-tools";
  const Job job = Submit(options_ + "--gres=gpu:1", wait_);
  StatusOf(job.id);
  const Ran ran =
      InCluster(Format("sadvise status --all --format prometheus -o jobs.prom && sadvise fleet "
                       "--format prometheus -o fleet.prom && "
                       "ln -s {} . && PATH={}:$PATH /usr/bin/python3 {}",
                       Quoted(SiteFile("service.prom")), Quoted(tools),
                       Quoted(SourceFolder() / "tests/cluster/scrape.py")));
  ASSERT_EQ(ran.exit_code, 0) << ran;
  const Json answers = Json::parse(ran.out);
  EXPECT_EQ(answers.at("GPUs of watched jobs"), Json({1.0}));
  EXPECT_NEAR(answers.at("Their utilisation").at(0), 0.05, 1e-6);
  EXPECT_EQ(answers.at("Faults of the service"), Json({0.0}));
  EXPECT_EQ(answers.at("alerts"),
            Json({"SadviseServiceDown", "SadviseServiceFault", "SadviseServiceSlow",
                  "SadviseJobFiguresStale", "SadviseIdleGpus"}));
  ASSERT_TRUE(WriteFile(SiteFile("policy.yaml"), "broken"));
  EXPECT_TRUE(Eventually([] {
    return Contains(TextOf(SiteFile("service.prom")),
                    "sadvise_service_faults{subject=\"policy\"} 1\n");
  }));
  LetJobsEnd();
}

}  // namespace
}  // namespace sadvise
