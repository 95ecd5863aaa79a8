// What is seen of jobs on a real GPU while they run. They need the GPU to themselves.
#include <fstream>
#include <iostream>

#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

class RunningOnGpu : public SlurmTest {
 protected:
  static void SetUpTestSuite() {
    Start("");
    std::ofstream(SiteFile("sadvise.conf"), std::ios::app) << "status_period_s = 1\n";
  }
};

TEST_F(RunningOnGpu, StatusShowsAJobAtWorkAndItsOwnerIsWarnedOnceItIdles) {
  const Path mail = scratch_.Write("mail", "#!/bin/sh\n{ echo \"$2\"; cat; } >>\"$0box\"\n");
  SetPolicy(Format("version: 1\nidle_gpus: {{warn_after_minutes: 0.04, mail_program: {}}}",
                   mail.string()));
  const Job job = Submit("--gres=gpu:1 --offload=advise",
                         "srun memory_loops uploads 700; until [ -e end ]; do sleep 0.1; done");
  Json status;
  ASSERT_TRUE(Eventually([&] {
    const Json jobs = Sadvise("status " + job.id).at("jobs");
    status = jobs.empty() ? Json() : jobs.at(0);
    return !jobs.empty() && status.at("busy_share") > 0 && !status.at("finding").is_null();
  })) << status;
  std::cout << InCluster("sadvise status").out;
  EXPECT_GT(status.at("gpu_memory_bytes"), 128 << 20);
  EXPECT_THAT(Sadvise("idle").at("jobs"), testing::IsEmpty());

  ASSERT_TRUE(Eventually([&] {
    const Json jobs = Sadvise("idle").at("jobs");
    return !jobs.empty() && jobs.at(0).at("action") == "warn";
  }));
  const std::string letter = TextOf(scratch_.path() / "mailbox");
  std::cout << InCluster("sadvise status").out << letter;
  EXPECT_THAT(letter, testing::StartsWith("sadvise: idle GPUs in job " + job.id));
  scratch_.Write("end", "");
  EXPECT_EQ(Await(job).Field("JobState"), "COMPLETED");
}

}  // namespace
}  // namespace sadvise
