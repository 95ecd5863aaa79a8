// The loop under real Slurm. The GPU's part is replayed; runs on CPUs are real.
#include <gmock/gmock.h>

#include "common/base/text.h"
#include "tests/support/golden.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class Loop : public SlurmTest {
 protected:
  // A job that replays `recording` as submitted, and else runs `otherwise`.
  static std::string Script(const std::string& otherwise,
                            const char* recording = "array_add.json") {
    return Format("if [ -n \"$SADVISE_MODE\" ]; then {}; else srun replay_profile {}; fi",
                  otherwise, Quoted(Fixture(recording)));
  }

  Job Auto(const std::string& paths, const std::string& script) const {
    return RunJob("--gres=gpu:1 --offload=auto --offload-paths=" + paths, script);
  }
};

TEST_F(Loop, ProfilesThenTriesCpusThenStaysThereEvenAfterTheIndexIsLost) {
  // On a busy machine, threads that wait for each other can lose to the recorded run.
  const std::string script =
      Script("OMP_THREAD_LIMIT=1 srun array_add 262144 1000") + "; echo done";
  const Job first = Auto("cpu", script);
  EXPECT_THAT(first.Told(), IsGolden("submission/first run"));
  EXPECT_EQ(first.Field("Partition"), "gpu");
  const Json report = ReportOn(first);
  EXPECT_EQ(report.at("findings").at(0).at("kind"), "round_trip");
  EXPECT_EQ(report.at("replayed"), true);
  EXPECT_EQ(report.at("placement"), "cpu");
  EXPECT_THAT(first.output, HasSubstr("array_add_gpu.cu:"));
  EXPECT_THAT(first.output, EndsWith(Format("sadvise report {}\n", first.id)));
  EXPECT_THAT(WithoutNumbers(LinesWith("next run", Unwrapped(first.output))),
              IsGolden("job/next is a trial on CPUs"));
  EXPECT_LE(Split(first.output, "\n").size(), 15);

  const Job second = Auto("cpu", script);
  EXPECT_EQ(second.choice, "cpu trial");
  EXPECT_THAT(second.message, HasSubstr(second.reason));
  EXPECT_EQ(second.Field("Partition"), "cpu");
  EXPECT_THAT(second.output, HasSubstr("mode cpu\nresult 393216000\n"));
  EXPECT_EQ(ReportOn(second).at("options").at("cpu").at("basis"), "measured");

  Service("stop");
  std::filesystem::remove(SiteFile("index.sqlite"));
  Service("start");
  const Job third = Auto("cpu", script);
  EXPECT_EQ(third.choice, "cpu");
  EXPECT_THAT(third.message, HasSubstr(third.reason));
  EXPECT_EQ(third.Field("Partition"), "cpu");
}

TEST_F(Loop, FindsTheBreakEvenSizeOnceThereIsARunOnEitherSide) {
  const auto break_even = [&](int size, const char* recording) {
    return ReportOn(RunJob(Format("--gres=gpu:1 --offload=advise --offload-tag=products "
                                  "--offload-size={}",
                                  size),
                           Script("false", recording)))
        .at("break_even");
  };
  break_even(32, "suite/small_products.json");
  const double size = break_even(8192, "suite/large_products.json").at("size");
  EXPECT_THAT(size, testing::AllOf(testing::Gt(32), testing::Lt(8192)));
}

TEST_F(Loop, TellsAJobThatDeclaresBatchingToBatch) {
  const std::string script = Script("srun printenv SADVISE_MODE SADVISE_BATCH");
  Auto("batch", script);
  const Job second = Auto("batch", script);
  EXPECT_EQ(second.Field("Partition"), "gpu");
  EXPECT_THAT(second.output, testing::ContainsRegex("^batch\n[0-9]+\n"));
  EXPECT_EQ(ReportOn(second).at("options").at("batch").at("basis"), "modelled");
}

TEST_F(Loop, ABatchTrialCountsOnlyIfItUsesTheGpuDifferently) {
  const std::string same =
      Format("srun replay_profile {}; echo done", Quoted(Fixture("suite/heat.json")));
  Auto("batch", same);
  const Json ignored = ReportOn(Auto("batch", same));
  EXPECT_EQ(ignored.at("ran_as"), "batch");
  EXPECT_EQ(ignored.at("verdict"), "batch");
  EXPECT_EQ(ignored.at("options").at("batch").at("basis"), "modelled");

  const std::string other =
      Script("srun replay_profile " + Quoted(Fixture("matrix_product.json")), "suite/heat.json") +
      "; echo done";
  Auto("batch", other);
  EXPECT_EQ(ReportOn(Auto("batch", other)).at("options").at("batch").at("basis"), "measured");
}

TEST_F(Loop, LeavesALargeMatrixProductAlone) {
  const std::string script = Script("false", "matrix_product.json");
  EXPECT_EQ(ReportOn(Auto("cpu,batch", script)).at("verdict"), "gpu");
  const Job second = Submit("--hold --gres=gpu:1 --offload=auto --offload-paths=cpu,batch", script);
  EXPECT_THAT(second.Told(), IsGolden("submission/no better path"));
}

TEST_F(Loop, TriesOneJobAtATimeAndDoesNotRepeatAFailedTrial) {
  const std::string script = Script("srun false; true");
  const std::string held = "--hold --gres=gpu:1 --offload=auto --offload-paths=cpu";
  Auto("cpu", script);
  const Job trial = Submit(held, script);
  EXPECT_EQ(trial.choice, "cpu trial");
  Service("stop");
  Service("start");
  EXPECT_THAT(Submit(held, script).Told(), IsGolden("submission/trial under way"));
  InCluster("scontrol release " + trial.id);
  EXPECT_THAT(WithoutNumbers(LinesWith("next run", Unwrapped(Await(trial).output))),
              IsGolden("job/a trial fell short"));
  const Job next = Submit(held, script);
  EXPECT_THAT(next.Told(), IsGolden("submission/a trial fell short"));
  EXPECT_THAT(next.message, HasSubstr("job " + trial.id));
}

}  // namespace
}  // namespace sadvise
