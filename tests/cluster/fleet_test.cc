// The fleet of the private cluster. The GPU's part is replayed.
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using FleetOnSlurm = SlurmTest;

TEST_F(FleetOnSlurm, ShowsWhatAJobLostAndWhatItsMoveSaved) {
  const std::string options = "-J adder --gres=gpu:1 --offload=auto --offload-paths=cpu";
  const std::string script = Format("[ -n \"$SADVISE_MODE\" ] || srun replay_profile {}; seq 5000",
                                    Quoted(Fixture("array_add.json")));
  const Job first = RunJob(options, script);
  Json fleet;
  const auto is_complete = [&] {
    fleet = Json::parse(InCluster("sadvise fleet --format json").out);
    return fleet.at("complete") == true;
  };
  ASSERT_TRUE(Eventually(is_complete));
  EXPECT_EQ(fleet["jobs"][0]["name"], "adder");
  EXPECT_EQ(fleet["jobs"][0]["last_job"], std::stoi(first.id));
  EXPECT_EQ(fleet["jobs"][0]["cause"], "round_trip");
  const Job second = RunJob(options, script);
  ASSERT_EQ(second.Field("Partition"), "cpu") << second.message;
  ASSERT_TRUE(Eventually(is_complete));

  const Json as_submitted = ReportOn(first)["options"]["gpu"];
  const double gpu_hours = as_submitted["seconds"].get<double>() / 3600;
  const double cpu_cost = ReportOn(second)["options"]["cpu"]["cost"];
  EXPECT_EQ(fleet["total"]["runs"], 2);
  EXPECT_NEAR(fleet["total"]["held_gpu_hours"], gpu_hours, gpu_hours / 100);
  EXPECT_GT(fleet["total"]["lost_gpu_hours"], gpu_hours / 2);
  EXPECT_TRUE(fleet["jobs"].empty());
  EXPECT_EQ(fleet["changes"][0]["name"], "cpu");
  EXPECT_EQ(fleet["auto"]["trials"], 1);
  EXPECT_NEAR(fleet["auto"]["saved_billing_hours"], as_submitted["cost"].get<double>() - cpu_cost,
              1e-3);
}

TEST_F(FleetOnSlurm, CountsAGpuThatIsHeldIdleAndTheJobLearnsOnWhichLine) {
  scratch_.Write("late.py", "import time\ntime.sleep(4.5)  # and the GPU waits\n");
  const Job job = RunJob("-J late --gres=gpu:1 --offload=advise",
                         Format("srun replay_profile {}; /usr/bin/python3 late.py",
                                Quoted(Fixture("suite/mandelbrot.json"))));
  const Json report = ReportOn(job);
  EXPECT_EQ(report.at("findings").at(0).at("kind"), "idle_gpu");
  if (report.at("notes").dump().find("Python lines") == std::string::npos) {
    EXPECT_THAT(job.output, testing::HasSubstr("late.py:2\n      time.sleep(4.5)  # and the GPU"));
  }
  Json fleet;
  ASSERT_TRUE(Eventually([&] {
    fleet = Sadvise("fleet");
    return fleet.at("complete") == true;
  }));
  EXPECT_GT(fleet["total"]["lost_gpu_hours"], fleet["total"]["held_gpu_hours"].get<double>() / 2);
  EXPECT_EQ(scratch_.Shell("grep -r 'GPU waits$' " + Quoted(SiteFile("spool") / "")).out, "");
}

}  // namespace
}  // namespace sadvise
