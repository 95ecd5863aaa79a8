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

  void Write(NodeSummary part, std::uint32_t step, std::uint64_t start_ns) const {
    const std::uint64_t shift = step_.start_unix_ns + start_ns - part.start_unix_ns;
    part.job = {.id = 7, .step = std::to_string(step), .resources = {.cores = 8, .gpus = 1}};
    part.start_unix_ns += shift;
    part.end_unix_ns += shift;
    if (part.host_profile) part.host_profile->start_unix_ns += shift;
    for (ProcessSummary& process : part.processes) {
      process.start_unix_ns += shift;
      process.end_unix_ns += shift;
    }
    ASSERT_TRUE(WriteFile(PartOf(step), ToJson(part)));
  }
  std::uint64_t StepNs() const { return step_.end_unix_ns - step_.start_unix_ns; }
  // Copies of a real step. Each starts after `pace` times the length of the one before.
  void WriteSteps(std::uint32_t first, std::uint32_t end, double pace = 1.1) const {
    const auto period = static_cast<std::uint64_t>(pace * static_cast<double>(StepNs()));
    for (std::uint32_t step = first; step < end; ++step) Write(step_, step, step * period);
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

TEST_F(ManySteps, BesideALongerOneLendNothingToThoseAfterIt) {
  constexpr std::uint32_t kHidden = kSteps / 2;
  const NodeSummary hidden = history::ReadPart(Fixture("array_add.json")).value();
  NodeSummary longer = hidden;
  longer.end_unix_ns = longer.processes[0].end_unix_ns = longer.start_unix_ns + kHidden * StepNs();
  longer.processes[0].estimated = Trace{.split = {.kernel_ns = kHidden * StepNs()}};
  Write(longer, 0, 0);
  for (std::uint32_t step = 1; step < kHidden; ++step) Write(hidden, step, step * StepNs() / 2);
  WriteSteps(kHidden, kSteps);
  const EventTotals copies = CopyTotal(Merged().critical, Direction::kD2h);
  Condense();
  ASSERT_THAT(CondensedFiles(), SizeIs(2));
  EXPECT_EQ(CopyTotal(Merged().critical, Direction::kD2h), copies);
  EXPECT_THAT(Merged().critical.repeats, SizeIs(step_.processes[0].observed.repeats.size()));
}

TEST_F(ManySteps, KeepTheirTimelinesAndTheSlowRanksHost) {
  NodeSummary idle = step_;
  idle.processes.clear();
  idle.end_unix_ns += StepNs();
  for (std::uint32_t step = 0; step < kSteps; ++step) Write(idle, step, 0);
  WriteSteps(100, 104);
  NodeSummary slow = step_;
  slow.host = "slow";
  slow.processes[0].estimated = Trace{.span_ns = 100, .collectives = {.count = 1, .ns = 1}};
  Write(slow, 104, 0);
  Condense();
  ASSERT_THAT(CondensedFiles(), SizeIs(2));
  const sadvise::Run run = Merged();
  EXPECT_THAT(run.timelines, SizeIs(std::min<std::size_t>(5, kMaxTimelines)));
  EXPECT_THAT(run.phases, SizeIs(5));
  EXPECT_THAT(run.node_profiles, testing::Contains(testing::Field(&NodeProfile::host, "slow")));
}

TEST_F(ManySteps, WithMuchTrafficGoIntoSeveralSmallFiles) {
  NodeSummary part{.start_unix_ns = 1, .end_unix_ns = 2, .traffic = Traffic{}};
  std::vector<PeerTraffic>& peers = part.traffic.value().senders.emplace_back().peers;
  for (std::uint32_t peer = 1; peer <= 1000; ++peer) peers.push_back({peer, 1'000'000'000, 1000});
  for (std::uint32_t step = 0; step < kSteps; ++step) Write(part, step, step);
  Condense();
  EXPECT_GT(CondensedFiles().size(), 2);
  for (const Path& file : CondensedFiles()) EXPECT_LT(std::filesystem::file_size(file), 3 << 20);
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
