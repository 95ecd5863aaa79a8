// The whole loop, on a real GPU under real Slurm.
#include <iostream>

#include "tests/support/profiled.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* kSum = "result 4718592000\n";

class GpuLoop : public SlurmTest {
 protected:
  Job Auto(const std::string& options, const std::string& script) {
    Job job = RunJob("--gres=gpu:1 --offload=auto " + options, script);
    std::cout << job.message << job.output;
    EXPECT_EQ(job.Field("JobState"), "COMPLETED");
    return job;
  }

  double Seconds(const Job& job) { return ReportOn(job).at("wall_seconds"); }
};

TEST_F(GpuLoop, MovesACopyBoundJobToCpusAndKeepsItThere) {
  const Job first = Auto("--offload-paths=cpu", "srun array_add");
  EXPECT_EQ(first.Field("Partition"), "gpu");
  EXPECT_THAT(first.output, HasSubstr(std::string("mode gpu\n") + kSum));
  EXPECT_EQ(ReportOn(first).at("findings").at(0).at("kind"), "round_trip");
  EXPECT_EQ(ReportOn(first).at("placement"), "cpu");
  EXPECT_THAT(first.output, HasSubstr("array_add_gpu.cu:"));
  EXPECT_THAT(first.output, EndsWith(Format("sadvise report {}\n", first.id)));

  for (const char* choice : {"cpu trial", "cpu"}) {
    const Job next = Auto("--offload-paths=cpu", "srun array_add");
    EXPECT_EQ(next.choice, choice);
    EXPECT_EQ(next.Field("Partition"), "cpu");
    EXPECT_THAT(next.output, HasSubstr(std::string("mode cpu\n") + kSum));
  }
}

TEST_F(GpuLoop, BatchesACopyBoundJobWhichGetsFaster) {
  const Job first = Auto("--offload-paths=batch", "srun array_add");
  const Job second = Auto("--offload-paths=batch", "srun array_add");
  EXPECT_EQ(second.Field("Partition"), "gpu");
  EXPECT_THAT(second.output, HasSubstr(std::string("mode batch\n") + kSum));
  EXPECT_LT(Seconds(second), Seconds(first) / 2);
}

TEST_F(GpuLoop, LeavesALargeMatrixProductAlone) {
  const Job first = Auto("--offload-paths=cpu,batch", "matrix_product");
  EXPECT_EQ(ReportOn(first).at("verdict"), "gpu");
  EXPECT_EQ(ReportOn(first).at("findings").size(), 0);
  const Job second = Auto("--offload-paths=cpu,batch", "matrix_product");
  EXPECT_EQ(second.choice, "none");
  EXPECT_EQ(second.Field("Partition"), "gpu");
}

TEST_F(GpuLoop, FindsTheSizeFromWhichProductsPay) {
  Json report;
  for (const int order : {256, 8192}) {
    report = ReportOn(Auto(Format("--offload-tag=products --offload-size={}", order),
                           Format("library_programs large_products {} 6", order)));
  }
  std::cout << report.at("break_even") << "\n";
  EXPECT_THAT(report.at("break_even").at("size").get<double>(),
              testing::AllOf(testing::Gt(256), testing::Lt(8192)));
}

TEST_F(GpuLoop, ReportsOnAPyTorchScript) {
  if (scratch_.Shell("python3 -m pip show torch").exit_code != 0) GTEST_SKIP() << "no PyTorch";
  const Job job = Auto("", "python3 " + Quoted(SourceFolder() / "tests/workloads/train.py"));
  EXPECT_THAT(job.output, HasSubstr("sadvise report " + job.id));
  EXPECT_NE(ReportOn(job).at("verdict"), "unknown");
  EXPECT_GT(ReportOn(job).at("totals").at("kernels").at("count"), 1000);
}

TEST_F(GpuLoop, CountsExactly) {
  const Job job = Auto("", "known_counts");
  const Json report = ReportOn(job);
  std::cout << "kernels " << report.at("totals").at("kernels") << "\n";
  ExpectKnownCounts(report, NumberAfter("event_ns", job.output));
  EXPECT_EQ(report.at("repeats").at(0).at("range"), "uploads");
  EXPECT_THAT(report.at("repeats").at(0).at("place"),
              HasSubstr("CopyPageable(), known_counts.cu:"));
}

TEST_F(GpuLoop, RunsJobsAsSubmittedThroughEveryOutage) {
  const auto expect_as_submitted = [&] {
    const Job job = Auto("--offload=cpu", "srun array_add 1024 100");
    EXPECT_EQ(job.Field("Partition"), "gpu");
    EXPECT_THAT(job.output, HasSubstr("mode gpu\nresult 153600\n"));
  };
  Service("stop");
  expect_as_submitted();

  SetUp();
  std::filesystem::remove(SiteFile("spool"));
  ASSERT_TRUE(WriteFile(SiteFile("spool"), "not a folder"));
  expect_as_submitted();

  SetUp();
  ASSERT_TRUE(WriteFile(SiteFile("policy.yaml"), "routes: ["));
  Service("stop");  // a running one keeps the last good policy
  Service("start");
  expect_as_submitted();
}

using TimeLimit = SlurmTest;

TEST_F(TimeLimit, CostsTheReportOnlyTheLastSeconds) {
  const Job job = RunJob("--gres=gpu:1 --offload=advise --time=1", "srun scenes trickle 200");
  EXPECT_EQ(job.Field("JobState"), "TIMEOUT");
  EXPECT_THAT(job.output, HasSubstr("sadvise report " + job.id));
  const Json report = ReportOn(job);
  EXPECT_GT(report.at("coverage"), 0);
  std::cout << job.output << report.at("totals").at("kernels") << report.at("wall_seconds") << "\n";
  // The scene makes a little under a hundred kernels a second.
  EXPECT_GT(report.at("totals").at("kernels").at("count"),
            (report.at("wall_seconds").get<double>() - 4) * 85);
}

}  // namespace
}  // namespace sadvise
