#include "advisor/record/same_work.h"

#include <gmock/gmock.h>

#include "advisor/job_end/work_signs.h"
#include "advisor/record/gpu_call_counts.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

// A job whose GPU program, Python, printed `output` and saved `file_bytes`.
record::WorkSigns Wrote(const std::string& output, std::uint64_t file_bytes = 0) {
  const std::string kept = record::WithoutDeviceLines(output);
  return {.output_bytes = kept.size(),
          .words = record::CountWords(kept),
          .file_bytes = file_bytes,
          .kind_bytes = file_bytes,
          .file_kinds = file_bytes > 0 ? 1U : 0U,
          .written_bytes = file_bytes,
          .cpu_seconds = 3,
          .programs = {"python3.11"},
          .gpu_programs = {"python3"}};
}

std::string Epochs(int count) {
  std::string text;
  for (int epoch = 0; epoch < count; ++epoch) text += Format("epoch {} loss 0.{}\n", epoch, epoch);
  return text;
}

record::Proof Compare(const record::WorkSigns& before, record::WorkSigns now) {
  now.gpu_programs.clear();
  return record::CompareWork(before, now).result;
}

TEST(SameWork, ARunThatWritesAsMuchDidIt) {
  EXPECT_EQ(Compare(Wrote("Using NVIDIA H100\n" + Epochs(5), 9000), Wrote(Epochs(5), 8900)),
            record::Proof::kSame);
  EXPECT_EQ(Compare(Wrote("accuracy 0.91"), Wrote("accuracy 0.9")), record::Proof::kSame);
  const std::string table =
      "Mon Jan 5 10:00:00\n+---+\n| NVIDIA-SMI 580.65 |\n| 0  34C  70.5W |\n\n+---+\n";
  EXPECT_EQ(Compare(Wrote(table + Epochs(1)), Wrote(Epochs(1))), record::Proof::kSame);
  // Progress that is printed by the clock, beside the same results.
  EXPECT_EQ(Compare(Wrote(Epochs(90), 900'000), Wrote(Epochs(9), 900'000)), record::Proof::kSame);
  EXPECT_EQ(Compare(Wrote("", 9000), Wrote("a warning", 20'000)), record::Proof::kSame);
}

TEST(SameWork, AWordOfOutputDoesNotVouchForASmallResultElsewhere) {
  record::WorkSigns before = Wrote("done");
  before.written_bytes = 200;
  EXPECT_EQ(Compare(before, Wrote("done")), record::Proof::kUnclear);
  EXPECT_EQ(Compare(before, before), record::Proof::kSame);
}

TEST(SameWork, OneThatLeavesFarLessInFilesOrOutputDidNot) {
  EXPECT_EQ(Compare(Wrote(Epochs(5), 9000), Wrote(Epochs(5))), record::Proof::kLess);
  EXPECT_EQ(Compare(Wrote("done", 5), Wrote("done")), record::Proof::kLess);
  EXPECT_EQ(Compare(Wrote(Epochs(900), 90'000), Wrote(Epochs(90), 90'000)), record::Proof::kLess);
  EXPECT_EQ(Compare(Wrote("", 600'000), Wrote("", 450'000)), record::Proof::kLess);
  EXPECT_EQ(Compare(Wrote("", 2700), Wrote("", 1800)), record::Proof::kLess);
  EXPECT_EQ(Compare(Wrote("run 7 of 9 begins\nloss 0.5"), Wrote("run 7 of 9 begins\nskipping it")),
            record::Proof::kLess);
  EXPECT_EQ(Compare(Wrote("accuracy 0.9"), Wrote("no GPU was found; skipping")),
            record::Proof::kLess);
}

TEST(SameWork, WritesOutsideTheWorkingFolderCount) {
  record::WorkSigns elsewhere = Wrote("done");
  elsewhere.written_bytes = 20'000;
  EXPECT_EQ(Compare(elsewhere, Wrote("done")), record::Proof::kLess);
  EXPECT_EQ(Compare(elsewhere, elsewhere), record::Proof::kSame);
}

TEST(SameWork, OtherJobsFilesInTheSameFolderDoNot) {
  record::WorkSigns among_others = Wrote("done", 9000);
  among_others.file_bytes = 90'000;
  EXPECT_EQ(Compare(among_others, Wrote("done", 9000)), record::Proof::kSame);
  among_others.kind_bytes = 50'000;
  among_others.file_kinds = 3;
  EXPECT_EQ(Compare(among_others, Wrote("done", 9000)), record::Proof::kSame);
  record::WorkSigns idle_among_others = Wrote("done", 9000);
  idle_among_others.written_bytes = 4;
  EXPECT_EQ(Compare(Wrote("done", 9000), idle_among_others), record::Proof::kLess);
}

TEST(SameWork, TheGpuProgramOrAnotherMustHaveRun) {
  record::WorkSigns now = Wrote("done");
  now.programs.clear();
  now.cpu_seconds = 0;
  EXPECT_EQ(Compare(Wrote("done"), now), record::Proof::kLess);
  now.programs = {"heat-openmp"};
  EXPECT_EQ(Compare(Wrote("done"), now), record::Proof::kSame);
  now.failed_steps = true;
  EXPECT_EQ(Compare(Wrote("done"), now), record::Proof::kLess);
}

TEST(SameWork, ASilentJobIsUnclear) {
  EXPECT_EQ(Compare(Wrote(""), Wrote("")), record::Proof::kUnclear);
}

TEST(SameWork, TheJobsOwnCountOutranksTheSigns) {
  const auto counting = [](double work, record::WorkSigns signs) {
    signs.counted = work;
    return signs;
  };
  const record::WorkSigns before = counting(100, Wrote(Epochs(900)));
  EXPECT_EQ(Compare(before, counting(100, Wrote(""))), record::Proof::kSame);
  EXPECT_EQ(Compare(before, counting(50, before)), record::Proof::kLess);
  EXPECT_EQ(Compare(before, counting(0, before)), record::Proof::kLess);
}

TEST(SameWork, BatchingMustSaveMoreThanSamplingCanErr) {
  const record::GpuCallCounts before{
      .launches = 1000, .copies = 2000, .copy_bytes = 8000, .streams = 1};
  EXPECT_FALSE(record::HasBatched(
      before, {.launches = 800, .copies = 1600, .copy_bytes = 6400, .streams = 1}));
  EXPECT_TRUE(record::HasBatched(
      before, {.launches = 1000, .copies = 30, .copy_bytes = 8000, .streams = 1}));
  EXPECT_TRUE(record::HasBatched(
      before, {.launches = 1000, .copies = 2000, .copy_bytes = 8000, .streams = 3}));
}

TEST(SignsOfWork, FilesAreThoseChangedSinceTheStartButForOutputAndCaches) {
  const Scratch scratch;
  const Ran made = scratch.Shell(
      "mkdir -p a/b .cache __pycache__ && head -c 900 /dev/zero | tee input .cache/x __pycache__/x "
      "slurm-7.out log.7 log.8 a/b/frame-1 >/dev/null && printf 12345 >a/b/frame-22 && "
      "printf 123 >result && ln -s .. a/loop && touch -d '1 hour ago' input");
  ASSERT_EQ(made.exit_code, 0) << made;
  const std::vector<job_end::OutputFile> outputs{{scratch.path() / "log.7", 100}};
  record::WorkSigns signs;
  job_end::AddFiles(
      {scratch.path(), (std::time(nullptr) - 600) * std::uint64_t{1'000'000'000}, outputs, {22}},
      signs);
  job_end::AddOutput(outputs, signs);
  EXPECT_EQ(signs.file_bytes, 908);
  EXPECT_EQ(signs.kind_bytes, 903);
  EXPECT_EQ(signs.task_bytes, 5);
  EXPECT_EQ(signs.file_kinds, 2);
  EXPECT_EQ(signs.output_bytes, 800);
}

TEST(SignsOfWork, AStepLeavesItsOwnWithoutWhatTheProfilerWrote) {
  const Scratch scratch;
  const NodeSummary step{.usage = {.cpu_seconds = 2, .programs = {"bash", "my app"}},
                         .processes = {{.program = "my app", .own_write_bytes = 300}}};
  for (int i = 0; i < 2; ++i)
    job_end::LeaveSigns(
        job_end::SignsOfStep(step, {.written_bytes = 1000, .profile_bytes = 200}, "run.sh"),
        scratch.path());
  record::WorkSigns all;
  job_end::AddSignsOfSteps(scratch.path(), all);
  EXPECT_EQ(all.written_bytes, 1000);
  EXPECT_EQ(all.cpu_seconds, 4);
  EXPECT_THAT(all.programs, testing::ElementsAre("my app", "run.sh"));
  EXPECT_THAT(all.gpu_programs, testing::ElementsAre("my app"));
}

}  // namespace
}  // namespace sadvise
