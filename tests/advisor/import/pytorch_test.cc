#include "advisor/import/chrome_event.h"
#include "tests/advisor/import/imported.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

TEST(PyTorch, KeepsEveryDigitOfATime) {
  EXPECT_EQ(importer::MicrosecondsToNs("1712195495505582.988"), 1712195495505582988);
  EXPECT_EQ(importer::MicrosecondsToNs("6.8799999999"), 6880);
  EXPECT_EQ(importer::MicrosecondsToNs("-0.5"), -500);
  EXPECT_EQ(importer::MicrosecondsToNs("1.5e3"), 1'500'000);
  for (const char* text : {"", "NaN", "1e300", "18446744073709551", "3 us"}) {
    EXPECT_EQ(importer::MicrosecondsToNs(text), std::nullopt) << text;
  }
}

TEST(PyTorch, SplitsTheSpanAndCountsOnlyWorkAsKernels) {
  const auto [run, notes, warnings, error] = ImportText(TraceOf(
      {Event("cpu_op", "aten::mm", 100, 1000), Launch(200, 20),
       Event("cuda_driver", "cuLaunchKernel", 205, 10), Kernel(210, 100), Kernel(250, 0),
       Event("gpu_user_annotation", "step", 200, 500), Event("cuda_sync", "Stream Sync", 200, 500),
       Event("cuda_runtime", "cudaMemcpyAsync", 300, 100), Download(350, 10, 8)},
      R"("baseTimeNanoseconds": 5000000000, "deviceProperties": [{"id": 1, "name": "other"},
         {"id": 0, "name": "H100", "numSms": 132}],)"));
  EXPECT_EQ(error + warnings, "");
  EXPECT_EQ(run.start_unix_ns, 5'000'100'000);
  EXPECT_EQ(run.end_unix_ns, 5'001'100'000);
  EXPECT_EQ(run.observed.kernels, (EventTotals{2, 0, 100'000}));
  EXPECT_EQ(run.observed.grids.at(0).blocks, 48);
  EXPECT_EQ(CallTotal(run.observed, CallKind::kLaunch).count, 1);
  EXPECT_EQ(run.observed.split.launch_ns, 10'000);
  EXPECT_EQ(run.observed.split.copy_ns, 90'000);
  EXPECT_EQ(run.device.value_or(Device{}).name, "H100");
  EXPECT_EQ(run.coverage, 1);
  EXPECT_THAT(notes, IsGolden("import/notes on any trace"));
}

TEST(PyTorch, LeavesOutTheTimeInWhichItsProfilerRecordedNothing) {
  const Imported read = ImportText(TraceOf(
      {Event("Trace", "PyTorch Profiler (0)", 1, 9000), Launch(5000, 20), Kernel(5010, 990)}));
  EXPECT_DOUBLE_EQ(read.run.WallSeconds(), 0.001);
}

TEST(PyTorch, ReadsTheBareArrayOf2020AsWindowsSavesIt) {
  const auto [run, notes, warnings, error] = ImportText(
      "\xEF\xBB\xBF\r\n[\r\n\r\n"
      R"j({"ph": "X", "cat": "Kernel", "name": "k", "pid": 0, "tid": "stream 7", "ts": 0, "dur": 3},
         {"args": {"bytes": 640.0}, "cat": "Memcpy", "dur": 2, "ph": "X", "pid": 0,
          "name": "Memcpy HtoD (Pageable -> Device)", "tid": "stream 8", "ts": "5"},)j"
      "\r\n]\r\n");
  EXPECT_EQ(error + warnings, "");
  EXPECT_EQ(run.observed.kernels, (EventTotals{1, 0, 3000}));
  EXPECT_EQ(run.observed.copies.at(0).tally, (EventTotals{1, 640, 2000}));
  EXPECT_EQ(run.observed.copies.at(0).host_memory, HostMemory::kPageable);
  EXPECT_EQ(run.observed.streams, 2);
}

TEST(PyTorch, TakesNoMissingSizeOrGridForZero) {
  const Imported amd = ImportText(TraceOf(
      {Event("gpu_memcpy", "Memcpy HtoD (Host -> Device)", 1, 5), Event("kernel", "k", 9, 5)}));
  EXPECT_FALSE(amd.run.copy_bytes_recorded);
  EXPECT_TRUE(amd.run.observed.grids.empty());
  EXPECT_THAT(amd.notes, IsGolden("import/notes on a trace without sizes"));
}

TEST(PyTorch, CountsEventsWithImpossibleTimesAsDropped) {
  constexpr std::int64_t kNow = 1712195495505582;
  const sadvise::Run run = ImportText(TraceOf({Kernel(kNow, 5), Kernel(0, 0), Kernel(kNow, -1),
                                               Kernel(kNow, 18446744073709551)}))
                               .run;
  EXPECT_EQ(run.observed.kernels.count, 1);
  EXPECT_EQ(run.observed.dropped, 3);
  EXPECT_EQ(run.end_unix_ns - run.start_unix_ns, 5000);
}

TEST(PyTorch, SuspectsCopiesOfOneSizeInTheOrderOfTime) {
  std::vector<std::string> events;
  events.reserve(34);
  for (int step = 0; step < 10; ++step) events.push_back(Upload(100 * step + 1, 10, 4096));
  for (int step = 0; step < 10; ++step) events.push_back(Download(100 * step + 50, 10, 4096));
  for (int step = 0; step < 5; ++step) events.push_back(Upload(100 * step + 20, 10, 512));
  for (int step = 0; step < 9; ++step) events.push_back(Upload(100 * step + 70, 10, 64 + step / 2));
  const Imported imported = ImportText(TraceOf(events));
  const std::vector<RepeatGroup>& repeats = imported.run.observed.repeats;
  ASSERT_EQ(repeats.size(), 2);
  EXPECT_EQ(std::tuple(repeats[0].kind, repeats[0].content, repeats[0].count),
            std::tuple(RepeatKind::kRoundTrip, Content::kUnverified, 9));
  EXPECT_EQ(std::tuple(repeats[1].kind, repeats[1].buffer_bytes, repeats[1].count),
            std::tuple(RepeatKind::kRepeatedUpload, 512, 4));
}

TEST(Damage, ReadsOnPastANameThatIsNotJson) {
  for (const char* name : {R"(say "hi" {"x": 1})", "tab\there", R"(C:\dir)"}) {
    const Imported read = ImportText(
        TraceOf({Kernel(1, 1), Event("cpu_op", name, 2, 1, R"("a": [{"b": 1}])"), Kernel(3, 1)}));
    EXPECT_EQ(read.run.observed.kernels.count, 2) << name;
    EXPECT_EQ(read.run.observed.dropped, 1);
    EXPECT_THAT(read.warnings, HasSubstr("/t:3:"));
    EXPECT_THAT(read.warnings, IsGolden(Format("import/the name {}", name)));
  }
}

TEST(Damage, KeepsAnEventWhoseLastArgumentIsNoNumber) {
  const Imported read = ImportText(TraceOf(
      {Event("gpu_memcpy", "Memcpy DtoH", 1, 0, R"("bytes": 4, "GB/s": inf)"), Kernel(3, 1)}));
  EXPECT_EQ(CopyTotal(read.run.observed, Direction::kD2h).bytes, 4);
  EXPECT_EQ(read.run.observed.dropped, 0);
  EXPECT_THAT(read.warnings, HasSubstr("/t:2:"));
}

TEST(Damage, FindsTheEventsPastBrokenMetadata) {
  const Imported read = ImportText(TraceOf({Kernel(1, 1)}, R"("traceName": "C:\x",)"));
  EXPECT_EQ(read.run.observed.kernels.count, 1);
  EXPECT_THAT(read.warnings, HasSubstr("/t:1:"));
}

TEST(Damage, SaysWhatWasReadWhereverAFileIsCut) {
  const std::string whole = TraceOf({Kernel(1, 1), Kernel(2, 1)}, R"("schemaVersion": 1,)");
  for (std::size_t size = 1; size < whole.size(); ++size) {
    const std::uint64_t events = (size > whole.find("}}") + 1) + (size > whole.rfind("}}") + 1);
    const Imported read = ImportText(whole.substr(0, size));
    EXPECT_EQ(read.run.observed.kernels.count, events) << size;
    EXPECT_THAT(WithoutNumbers(events > 0 ? read.warnings : read.error),
                IsGolden(Format("import/cut after {} events", events)))
        << size;
  }
}

TEST(Damage, TakesTheTimeAfterACutForUnseenNotForIdle) {
  const std::string whole =
      TraceOf({Event("cpu_op", "step", 1, 1000), Kernel(51, 200), Kernel(500, 200)});
  const sadvise::Run run = ImportText(whole.substr(0, whole.size() - 20)).run;
  EXPECT_DOUBLE_EQ(run.coverage, 0.25);
  EXPECT_DOUBLE_EQ(run.blind_share, 0.75);
  EXPECT_EQ(run.work.kernels.ns, 800'000);
}

TEST(Damage, WarnsOfASecondTraceInTheFile) {
  EXPECT_THAT(ImportText(TraceOf({Kernel(1, 1)}) + TraceOf({Kernel(5, 1)})).warnings,
              IsGolden("import/a second trace"));
}

TEST(Damage, PlacesAFaultFarIntoTheFile) {
  std::vector<std::string> events(5000, Kernel(1, 1));
  events[100] = Kernel(1, 1, std::string(300'000, 'n'));
  events[4000] = Kernel(1, 1, "a\"b");
  const Imported read = ImportText(TraceOf(events));
  EXPECT_EQ(read.run.observed.kernels.count, 4999);
  EXPECT_THAT(read.warnings, HasSubstr("/t:4002:41: "));
}

TEST(Damage, RefusesWhatIsNoTraceOrPassesALimit) {
  for (const auto& [text, name] : std::vector<std::pair<std::string, const char*>>{
           {"", "an empty file"},
           {"[rank0] a log", "a log"},
           {R"({"nodes": []})", "other JSON"},
           {R"([{"ph": "M"}])", "only metadata"},
           {std::string(100'000, '['), "deep nesting"},
           {TraceOf({Kernel(1, 1, std::string(17 << 20, 'n'))}), "a long value"}}) {
    EXPECT_THAT(ImportText(text).error, IsGolden(Format("import/{}", name)));
  }
}

TEST(Ranks, AddUpThoughTheyStartTogetherOnDevicesOfOneNumber) {
  const Scratch scratch;
  for (const int rank : {0, 1}) {
    scratch.Write(Format("r{}", rank),
                  TraceOf({Launch(1, 1), Kernel(2, 10 + rank)},
                          Format(R"("distributedInfo": {{"rank": {}, "world_size": 4}},)", rank)));
  }
  scratch.Write("train.log", "[rank0] loss 0.5");
  scratch.Write("r2.json", "");
  const auto [run, notes, warnings, error] = ImportFiles({scratch.path(), scratch.path() / "r0"});
  EXPECT_EQ(run.observed.kernels, (EventTotals{2, 0, 21'000}));
  EXPECT_EQ(run.critical.kernels.ns, 11'000);
  EXPECT_EQ(run.resources.gpus, 2);
  ASSERT_EQ(run.ranks.size(), 2);
  EXPECT_EQ(run.ranks[1].rank, 1);
  EXPECT_EQ(run.ranks[1].split.kernel_ns, 11'000);
  EXPECT_THAT(notes, IsGolden("import/notes on missing ranks"));
  EXPECT_THAT(warnings, IsGolden("import/an empty file among ranks"));
  EXPECT_EQ(warnings.find("train.log"), std::string::npos);
}

TEST(Ranks, LeaveOutTheTimeBetweenCyclesAndBetweenClocks) {
  const Scratch scratch;
  const auto write = [&](const char* name, std::int64_t start, const char* host) {
    return scratch.Write(name, TraceOf({Launch(start, 1), Kernel(start + 1, 9)},
                                       Format(R"("host_name": "{}",)", host)));
  };
  const sadvise::Run cycles = ImportFiles({write("a", 100, "x"), write("b", 9000, "x")}).run;
  EXPECT_EQ(cycles.end_unix_ns - cycles.start_unix_ns, 20'000);
  EXPECT_EQ(cycles.critical.kernels.count, 2);
  EXPECT_EQ(cycles.resources.gpus, 1);
  const Imported ranks = ImportFiles({write("c", 100, "x"), write("d", 9000, "y")});
  EXPECT_EQ(ranks.run.end_unix_ns - ranks.run.start_unix_ns, 10'000);
  EXPECT_EQ(ranks.run.resources.nodes, 2);
  EXPECT_EQ(ranks.run.resources.gpus, 2);
  EXPECT_THAT(ranks.notes, IsGolden("import/notes on ranks with different clocks"));
}

}  // namespace
}  // namespace sadvise
