// CUPTI's records and callbacks, recorded on a real GPU, played through the real injected library.
#include <gmock/gmock.h>

#include <csignal>

#include "common/reduce/gap_filler.h"
#include "tests/support/profiled.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

constexpr std::uint64_t kSteps = 60;  // in the recording of array_add
constexpr std::uint64_t kArrayBytes = 1 << 20;

std::string Replay(const std::string& steps, const char* recording = "array_add.cupti") {
  return Format("replay_cupti {} {}", Quoted(Fixture(recording)), steps);
}

std::uint64_t Kernels(const Profiled& run) {
  return run.report.at("totals").at("kernels").at("count");
}

double EstimatedKernels(const Profiled& run) {
  return run.report.at("estimated_totals").at("kernels").at("count");
}

TEST(Replay, CountsAndBytesAreExactAndKernelTimeIsThatOfCudaEvents) {
  const Profiled run = Profile(Replay("play", "known_counts.cupti"));
  ExpectKnownCounts(run.report, NumberAfter("event_ns", TextOf(Fixture("known_counts.out"))));
  EXPECT_EQ(run.process().observed.threads, 2);
  for (const CopyGroup& group : run.process().observed.copies) {
    EXPECT_EQ(group.host_memory == HostMemory::kPinned, group.direction == Direction::kD2h);
    EXPECT_EQ(group.host_memory == HostMemory::kPageable, group.direction == Direction::kH2d);
  }
}

TEST(Replay, FindsTheRoundTripAndTheRepeatedUploadOfAnArrayAddition) {
  const Profiled run = Profile(Replay("play"));
  std::set<RepeatKind> kinds;
  for (const RepeatGroup& group : run.process().observed.repeats) {
    kinds.insert(group.kind);
    EXPECT_EQ(group.count, kSteps - 1);
    EXPECT_EQ(group.buffer_bytes, kArrayBytes);
    EXPECT_EQ(group.content, Content::kIdentical);
  }
  EXPECT_EQ(kinds.size(), 2);
  EXPECT_THAT(run.process().devices.at(0).name, HasSubstr("NVIDIA"));
}

TEST(Replay, RecordsTheRankThatTheLauncherGave) {
  EXPECT_EQ(Profile("env SLURM_PROCID=0 RANK=3 " + Replay("rush")).process().rank, 3);
}

TEST(Replay, KeepsTheLastEventsInOrder) {
  const Timeline timeline = Profile(Replay("play")).process().timeline;
  EXPECT_THAT(timeline.names,
              testing::IsSupersetOf({"copy to the GPU", "launch", "host thread 1"}));
  EXPECT_THAT(timeline.events.size(), testing::AllOf(testing::Gt(128), testing::Le(256)));
  EXPECT_TRUE(std::ranges::is_sorted(timeline.events, {}, &TimelineEvent::start_ns));
}

TEST(Replay, CountsTheMovementsOfManagedMemory) {
  const Profiled run = Profile(Replay("rush", "managed.cupti"));
  EXPECT_GE(run.process().observed.unified.h2d.bytes, 20 * 256 * 1024);
  EXPECT_GT(run.process().observed.unified.gpu_faults, 0);
}

TEST(Replay, SamplingDetachesFromABusyJobAndEstimatesTheRest) {
  const Profiled run = Profile(Replay("3"));
  EXPECT_LT(run.report.at("coverage"), 0.95);
  EXPECT_LT(Kernels(run), NumberAfter("kernels", run.ran.out));
  const double kernels = NumberAfter("kernels", run.ran.out);
  EXPECT_NEAR(EstimatedKernels(run), kernels, kernels / 100);
  EXPECT_EQ(run.process().blind_ns, 0);
  const Json& copies = run.report.at("estimated_totals").at("copies");
  EXPECT_NEAR(copies.at("h2d").at("bytes"), 2 * kernels * kArrayBytes, kernels * kArrayBytes / 100);
  EXPECT_GT(run.process().overhead_ns, reduce::TracingCostNs(run.process().observed) +
                                           100 * (kernels - static_cast<double>(Kernels(run))));
}

TEST(Replay, NeitherAttachesNorDetachesWhileAKernelWaitsOrAGraphIsCaptured) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("rush hazards"));
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_GT(run.process().windows, 10) << run.notes();
}

TEST(Replay, SettingTheSystemsClockChangesNoTime) {
  for (const char* step : {"ahead", "back"}) {
    const Profiled run = Profile(Replay(Format("rush {} play", step)));
    const ProcessSummary& process = run.process();
    EXPECT_EQ(Kernels(run), 2 * kSteps);
    EXPECT_EQ(process.observed.span_ns, process.end_unix_ns - process.start_unix_ns);
    EXPECT_GE(process.start_unix_ns, run.summary.start_unix_ns);
    EXPECT_LE(process.end_unix_ns, run.summary.end_unix_ns);
    EXPECT_GE(process.timeline.start_unix_ns, process.start_unix_ns);
    EXPECT_LE(process.timeline.start_unix_ns, process.end_unix_ns);
  }
}

TEST(Replay, CountsTheBytesOfItsOwnCheckpoints) {
  // A shell's count includes those of the children that it has waited for.
  const Profiled run =
      Profile("bash -c " + Quoted(Replay("rush pause") + "; cat /proc/$$/io; " +
                                  "echo last $(cat $SADVISE_STAGE/process* | wc -c)"));
  const auto ours = static_cast<double>(run.process().own_write_bytes);
  EXPECT_GT(ours, 0);
  const std::string output = Format("kernels {}\n", kSteps);
  EXPECT_EQ(NumberAfter("wchar:", run.ran.out),
            ours + NumberAfter("last", run.ran.out) + static_cast<double>(output.size()));
}

TEST(Replay, DetachesBeforeAnotherCuptiStarts) {
  for (const char* before : {"rush", "0.5", "heap 0.5"}) {
    const Profiled run =
        Profile("env SADVISE_STRESS=1 " + Replay(Format("{} other_cupti rush", before)));
    EXPECT_THAT(run.ran.out, HasSubstr("taken 0\n")) << run.ran;
    EXPECT_THAT(run.notes(), HasSubstr("stepped aside"));
  }
}

TEST(Replay, AttachesAgainAndAgainUnderStress) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("2", "known_counts.cupti"));
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_GT(run.process().windows, 10) << run.notes();
}

TEST(Replay, StopsBeforeExitHandlersThatWereAddedAfterItsOwn) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("teardown 0.5 rush"));
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_TRUE(run.process().complete);
}

TEST(Replay, FullTracingCountsEveryKernel) {
  const Profiled run = Profile(Replay("1"), "--trace full");
  EXPECT_EQ(Kernels(run), NumberAfter("kernels", run.ran.out));
}

TEST(Replay, OnlySwitchesOffIfCallsBypassTheHooks) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("heap 1 profile rush"));
  EXPECT_GT(run.process().windows, 5);
  EXPECT_THAT(run.notes(), HasSubstr("overran its budget"));
  EXPECT_THAT(run.ran.out, HasSubstr(Format("seen {}\n", kSteps)));
}

TEST(Replay, NeverAttachesAgainAfterACallBypassedTheHooksAsItDetached) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("late_bypass 0.5"));
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_EQ(run.process().windows, 1);
}

TEST(Replay, ACuptiThatWaitsForAHeldThreadStallsTheJobOnlyOnce) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("stuck 3"));
  EXPECT_EQ(run.ran.exit_code, 0) << run.ran;
  EXPECT_EQ(NumberAfter("stalls", run.ran.out), 1);
}

TEST(Replay, HoldsCallsThroughAStaticVariableThatHadAFirstValue) {
  const Profiled run = Profile("env SADVISE_STRESS=1 " + Replay("preset 0.3"));
  EXPECT_GT(run.process().windows, 1);
  EXPECT_THAT(run.notes(), testing::Not(HasSubstr("go round")));
}

TEST(Replay, NeverDetachesFromManagedMemoryNorAnOldCuptiFromGraphs) {
  const auto notes = [](const char* version, const char* recording) {
    return Profile(Replay(Format("version={} 1.5", version), recording)).notes();
  };
  EXPECT_THAT(notes("130001", "managed.cupti"), HasSubstr("managed memory"));
  EXPECT_THAT(notes("23", "known_counts.cupti"), HasSubstr("older than 12.6"));
}

TEST(Replay, StepsAsideForTheJobsOwnProfilerAndKeepsWhatItHad) {
  const Profiled run = Profile(Replay("rush profile rush"));
  EXPECT_THAT(run.ran.out, HasSubstr(Format("seen {}\n", kSteps)));
  EXPECT_EQ(Kernels(run), kSteps);
  EXPECT_EQ(EstimatedKernels(run), 2 * kSteps);
  EXPECT_THAT(run.notes(), HasSubstr("stepped aside"));
}

TEST(Replay, NeverAttachesToAJobWhoseOwnProfilerCameFirst) {
  const Profiled run = Profile(Replay("registered rush"));
  EXPECT_THAT(run.ran.out, HasSubstr(Format("seen {}\n", kSteps)));
  EXPECT_THAT(run.notes(), HasSubstr("stepped aside"));
}

TEST(Replay, AnAbruptEndLeavesTheLastCheckpoint) {
  for (const auto& [end, exit_code] :
       {std::pair{"kill", 128 + SIGKILL}, {"crash", 128 + SIGSEGV}, {"_exit", 7}}) {
    const Profiled run = Profile(Replay(Format("rush pause {}", end)));
    EXPECT_EQ(run.ran.exit_code, exit_code);
    EXPECT_EQ(Kernels(run), kSteps);
    EXPECT_THAT(run.notes(), HasSubstr("ended abruptly"));
  }
}

TEST(Replay, AForkedChildCountsNothingAndAnExecStartsAnotherSummary) {
  const Profiled forked = Profile(Replay("rush fork"));
  EXPECT_THAT(forked.ran.out, HasSubstr("child 0\n"));
  EXPECT_EQ(Kernels(forked), kSteps);
  EXPECT_EQ(Kernels(Profile(Replay("rush pause exec"))), 2 * kSteps);
}

TEST(Replay, AMissingOrUnreadableCuptiIsOnlyANote) {
  for (const auto& [command, note] :
       {std::pair{"env SADVISE_CUPTI=/nowhere " + Replay("rush"), "was not found"},
        {Replay("version=140000 rush"), "cannot read"},
        {Replay("version=17 rush"), "cannot read"}}) {
    const Profiled run = Profile(command);
    EXPECT_EQ(run.ran.out, Format("kernels {}\n", kSteps));
    EXPECT_THAT(run.notes(), HasSubstr(note));
    EXPECT_EQ(run.report.at("verdict"), "unknown");
  }
}

TEST(Replay, ReachesIntoApptainer) {
  const Scratch scratch;
  const auto apptainer = ApptainerCommand(scratch);
  if (!apptainer) GTEST_SKIP() << "Apptainer does not run here";
  const Profiled run = Profile(*apptainer + Quoted(BuildFolder() / "tests/bin/") + Replay("rush"));
  EXPECT_EQ(Kernels(run), kSteps) << run.ran;
}

TEST(Replay, NeedsNothingButTheStagingFolderAndApptainersOwnVariables) {
  const std::string as_in_a_container = "exec env -i $(env | sed -n 's/^APPTAINERENV_//p') " +
                                        Quoted(BuildFolder() / "tests/bin/") + Replay("rush");
  EXPECT_EQ(Kernels(Profile("bash -c " + Quoted(as_in_a_container))), kSteps);
}

TEST(Replay, AStagingFolderThatIsGoneOrFullChangesNothing) {
  EXPECT_EQ(Profile("env SADVISE_STAGE=/nowhere " + Replay("rush")).ran.exit_code, 0);
  const std::string no_room = Format("ulimit -f 0; exec {} >/dev/null", Replay("rush"));
  EXPECT_EQ(Profile("bash -c " + Quoted(no_room)).ran.exit_code, 0);
}

}  // namespace
}  // namespace sadvise
