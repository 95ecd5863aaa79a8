#include "advisor/history/condensed_files.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "advisor/history/parts.h"
#include "common/profile/summary_io.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr std::uint32_t kSteps = 240;

class ManySteps : public testing::Test {
 protected:
  ManySteps() { std::filesystem::create_directories(folder_); }

  // Copies of a real step. Each starts after `pace` times the length of the one before.
  void WriteSteps(std::uint32_t first, std::uint32_t end, double pace = 1.1) const {
    const auto period = static_cast<std::uint64_t>(
        pace * static_cast<double>(step_.end_unix_ns - step_.start_unix_ns));
    for (std::uint32_t step = first; step < end; ++step) {
      NodeSummary part = step_;
      part.job = {.id = 7, .step = std::to_string(step), .resources = {.cores = 8, .gpus = 1}};
      for (std::uint64_t* time :
           {&part.start_unix_ns, &part.end_unix_ns, &part.host_profile.value().start_unix_ns,
            &part.processes[0].start_unix_ns, &part.processes[0].end_unix_ns})
        *time += step * period;
      ASSERT_TRUE(WriteFile(PartOf(step), ToJson(part)));
    }
  }
  Path PartOf(std::uint32_t step) const {
    return folder_ / history::PartName(0, Format("{}.0", step), "node");
  }
  void Condense(std::vector<Path> parts) const {
    EXPECT_TRUE(history::Condense(folder_, std::move(parts), 0, Deadline::max()));
  }
  void Condense() const { Condense(history::PartsIn(folder_)); }
  std::vector<Path> CondensedFiles() const { return ListFolder(folder_, "condensed."); }
  sadvise::Run Merged() const {
    RunMerger merger;
    EXPECT_TRUE(history::MergeSoFar(folder_, merger));
    return std::move(merger).Finish();
  }
  std::string Report() const { return scratch_.Shell("sadvise report " + Quoted(folder_)).out; }

  Scratch scratch_;
  const Path folder_ = scratch_.path() / Format("spool/{}/7", getuid());
  const NodeSummary step_ = history::ReadPart(Fixture("jobs/fetched_spectra.json")).value();
};

TEST_F(ManySteps, GiveTheSameReportWithoutBeingReadAgain) {
  WriteSteps(0, kSteps);
  const std::string report = Report();
  EXPECT_THAT(report, testing::HasSubstr("fetched_spectra.py:12"));
  Condense();
  ASSERT_TRUE(WriteFile(PartOf(100), "not read"));
  EXPECT_EQ(Report(), report);
}

TEST_F(ManySteps, ThatOverlapKeepTheCopiesOfTheBusiestAlone) {
  WriteSteps(0, kSteps, 0.25);
  const EventTotals copies = CopyTotal(Merged().critical, Direction::kD2h);
  Condense();
  const sadvise::Run run = Merged();
  EXPECT_EQ(CopyTotal(run.critical, Direction::kD2h), copies);
  EXPECT_EQ(CopyTotal(run.work, Direction::kD2h).bytes, kSteps * copies.bytes);
}

TEST_F(ManySteps, CountOnceIfTwoStepsCondenseThemAtOnce) {
  WriteSteps(0, kSteps);
  Condense();
  const std::vector<Path> first = CondensedFiles();
  for (const Path& file : first) std::filesystem::rename(file, scratch_.path() / file.filename());
  WriteSteps(kSteps, kSteps + 20);
  const EventTotals copies = CopyTotal(Merged().work, Direction::kD2h);
  Condense();
  for (const Path& file : first) std::filesystem::rename(scratch_.path() / file.filename(), file);
  ASSERT_THAT(CondensedFiles(), SizeIs(4));
  EXPECT_EQ(Merged().processes, kSteps + 20);
  EXPECT_EQ(CopyTotal(Merged().work, Direction::kD2h), copies);
}

TEST_F(ManySteps, AreReadOneByOneIfTheCondensedFileIsDamaged) {
  WriteSteps(0, kSteps);
  Condense();
  std::filesystem::resize_file(CondensedFiles().at(0), 1000);
  EXPECT_EQ(Merged().ranks.size(), kSteps);
  EXPECT_THAT(Merged().notes, testing::Not(testing::Contains(testing::StartsWith("Left out"))));
}

TEST_F(ManySteps, CountWhileTheJobRunsButNotAfterItStartsAgain) {
  WriteSteps(0, kSteps);
  Condense();
  const auto with_script_from = [&](std::uint64_t start_ns) {
    EXPECT_TRUE(WriteFile(folder_ / history::SnapshotName(kBatchStep),
                          ToJson(NodeSummary{.job = JobStep{.step = "batch"},
                                             .start_unix_ns = start_ns,
                                             .end_unix_ns = start_ns + 1})));
    return Merged().processes;
  };
  EXPECT_EQ(with_script_from(step_.start_unix_ns), kSteps);
  EXPECT_EQ(with_script_from(2 * step_.start_unix_ns), 0);
}

TEST_F(ManySteps, AreCondensedByTheEndOfEvery250th) {
  WriteSteps(0, kSteps);
  const auto finish = [&](int step) {
    scratch_.Write("sadvise.conf", Format("spool = {}/spool\n", scratch_.path().string()));
    const Ran ran = scratch_.Shell(
        Format("mkdir stage; SADVISE_CONF=sadvise.conf sadvise finish --job=7 --step={} "
               "--stage=stage --start-ns=1 --end-ns=2",
               step));
    EXPECT_EQ(ran.exit_code, 0) << ran;
    return CondensedFiles();
  };
  EXPECT_THAT(finish(249), IsEmpty());
  EXPECT_THAT(finish(250), SizeIs(2));
  EXPECT_THAT(finish(500), SizeIs(2));  // too few are new
}

}  // namespace
}  // namespace sadvise
