#include "advisor/model/analysis.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "advisor/model/efficiency.h"
#include "advisor/model/sizes.h"
#include "advisor/model/what_if.h"
#include "advisor/policy/hardware.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint64_t kSecond = 1'000'000'000;

// A synthetic run of 100 s.
class Analysing : public testing::Test {
 protected:
  void Kernels(std::uint64_t seconds, std::uint64_t blocks) {
    trace_.kernels = {1000, 0, seconds * kSecond};
    trace_.grids = {{0, 1000 * blocks, trace_.kernels}};
    trace_.split.kernel_ns = trace_.kernels.ns;
  }

  void Copies(Direction direction, HostMemory memory, std::uint64_t bytes, std::uint64_t seconds) {
    trace_.copies.push_back({direction,
                             memory,
                             static_cast<std::uint32_t>(std::bit_width(bytes)),
                             {1000, 1000 * bytes, seconds * kSecond}});
    trace_.split.copy_ns += seconds * kSecond;
  }

  void RoundTrips(Content content, std::uint64_t bytes = 1 << 26) {
    Copies(Direction::kH2d, HostMemory::kPinned, bytes, 40);
    Copies(Direction::kD2h, HostMemory::kPinned, bytes, 40);
    trace_.repeats.push_back({RepeatKind::kRoundTrip, content, bytes, 1, 1000});
  }

  model::Analysis Analysed() {
    run_.observed = run_.work = run_.critical = trace_;
    return model::Analyse(run_, hardware_);
  }

  std::vector<std::string> Kinds() {
    std::vector<std::string> kinds;
    for (const model::Finding& finding : Analysed().findings) kinds.push_back(finding.kind.name());
    return kinds;
  }

  template <typename Change>
  model::Options On(model::WhatIf (*ask)(const model::Baseline&, const Change&),
                    const Change& change) {
    const model::Analysis analysis = Analysed();
    return ask({run_, hardware_, {analysis.measured, analysis.batch, analysis.cpu}, {}}, change)
        .options;
  }

  model::Hardware hardware_ = policy::ChooseHardware({}, "", {}, std::nullopt).hardware;
  Trace trace_{.span_ns = 100 * kSecond};
  sadvise::Run run_{.start_unix_ns = kSecond,
                    .end_unix_ns = 101 * kSecond,
                    .resources = {1, 1, 1},
                    .processes = 1,
                    .device = Device{0, "GPU", 132, std::uint64_t{1} << 30}};
};

TEST_F(Analysing, AnUnchangedRoundTripSavesBothWaysButPromisesOnlyTheUpload) {
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical);
  const model::Analysis analysis = Analysed();
  ASSERT_EQ(analysis.findings.size(), 1);
  EXPECT_NEAR(analysis.batch.value().seconds, 20, 0.1);
  EXPECT_GE(analysis.batch.value().high, 60);
}

TEST_F(Analysing, ContentThatWasNotComparedOnlyWidensTheInterval) {
  Kernels(1, 1000);
  RoundTrips(Content::kUnverified);
  EXPECT_EQ(Analysed().findings.at(0).kind.name(), "suspected_repeats");
  EXPECT_EQ(Analysed().findings.at(0).saving_seconds, 0);
  EXPECT_LT(Analysed().batch.value().low, 21);
}

TEST_F(Analysing, WhatTheHostChangesOrTheDeviceCannotHoldSavesNothing) {
  Kernels(1, 1000);
  RoundTrips(Content::kHostModified);
  EXPECT_EQ(Analysed().batch.value().seconds, 100);
  trace_ = {};
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical, std::uint64_t{1} << 31);
  EXPECT_THAT(Kinds(), ElementsAre("link_bound"));
}

TEST_F(Analysing, AGridThatFillsLittleOfTheDeviceIsLittleWorkForCpus) {
  Kernels(90, 1000);
  EXPECT_GT(Analysed().cpu.value().low, 500);
  Kernels(90, 1);
  EXPECT_LT(Analysed().cpu.value().seconds, 200);
}

TEST_F(Analysing, WhatWasNotSeenIsNeverTakenForUnused) {
  Kernels(1, 1000);
  run_.blind_share = 0.9;
  EXPECT_THAT(Analysed().unseen, IsGolden("model/a blind run"));
  EXPECT_FALSE(Analysed().cpu);
}

TEST_F(Analysing, AGlimpseOfABusyGpuCanConfirmItButJustifiesNoChange) {
  run_.blind_share = 0.9;
  run_.usage.gpus.push_back({.busy_share = 0.95});
  Kernels(90, 1000);
  EXPECT_EQ(Analysed().unseen, "");
  Kernels(90, 1);
  EXPECT_THAT(Analysed().unseen, IsGolden("model/too few kernels seen"));
}

TEST_F(Analysing, RemediesSpeakTheJobsLanguage) {
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical);
  trace_.sites = {{.site = {.frames = {{"/opt/nvidia/lib/libacccuda.so", 1}}}}};
  EXPECT_THAT(Analysed().findings.at(0).remedy, HasSubstr("update self"));
  trace_.top_kernels = {{"__omp_offloading_1_main_l12", trace_.kernels}};
  EXPECT_THAT(Analysed().findings.at(0).remedy, HasSubstr("target data"));
}

TEST_F(Analysing, OnlyNvmlCanCallAGpuUnused) {
  Kernels(90, 1000);
  run_.job.emplace();
  run_.usage.gpus = {{.peak_memory_bytes = 1 << 30, .busy_share = 0.9}, {}};
  EXPECT_THAT(Kinds(), ElementsAre());
  run_.usage.gpus.back().busy_share = 0;
  EXPECT_THAT(Kinds(), ElementsAre("unused_gpus"));
  run_.processes = 0;
  EXPECT_THAT(Kinds(), ElementsAre("unused_gpus"));
}

TEST_F(Analysing, ADegradedLinkIsPricedButIsNoReasonToChangeTheCode) {
  Kernels(70, 1000);
  Copies(Direction::kH2d, HostMemory::kPinned, 1 << 28, 4);
  run_.usage.gpus = {{.link = PcieLink{5, 8}, .link_limit = {5, 16}}};
  EXPECT_THAT(Analysed().findings.at(0).evidence, IsGolden("model/slow link"));
  EXPECT_EQ(Analysed().batch.value().seconds, 100);
}

TEST_F(Analysing, AKernelThatWaitsForOtherRanksIsNetworkTimeAndNoWork) {
  Kernels(90, 1000);
  trace_.collectives = trace_.kernels;
  trace_.grids.clear();
  const model::Analysis analysis = Analysed();
  EXPECT_LT(analysis.cpu.value().seconds, 11);
  EXPECT_NEAR(model::EfficiencyOf(run_, analysis.split, 132).value().network, 0.9, 1e-6);
}

TEST_F(Analysing, EfficiencyIsTheBusiestUnitsShareOfItsPeak) {
  Kernels(50, 1000);
  Copies(Direction::kH2d, HostMemory::kPinned, 1 << 28, 20);
  run_.usage.gpus = {{.counters = GpuCounters{.multiprocessors = 0.5, .fp64 = 0.4, .fp32 = 0.1}}};
  const model::WallSplit split = Analysed().split;
  const model::Efficiency shares = model::EfficiencyOf(run_, split, 132).value();
  EXPECT_NEAR(shares.delivered.value(), 0.4, 1e-3);
  EXPECT_NEAR(shares.kernels, 0.1, 1e-3);
  EXPECT_NEAR(shares.link, 0.2, 1e-3);
  EXPECT_NEAR(shares.host, 0.3, 1e-3);
}

TEST_F(Analysing, LargeCopiesFollowTheLinksSpeedAndSmallOnesDoNot) {
  run_.usage.gpus = {{.link = PcieLink{5, 16}, .link_limit = {5, 16}}};
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical);
  EXPECT_NEAR(On(model::OnLink, model::ParseLinkSpeed("PCIe4").value()).gpu.value().seconds, 180,
              1);
  EXPECT_NEAR(On(model::OnLink, model::ParseLinkSpeed("pcie4").value()).batch.value().seconds, 20,
              1);
  EXPECT_EQ(On(model::OnLink, model::ParseLinkSpeed("pcie5x16").value()).gpu.value().basis,
            Basis::kMeasured);
  EXPECT_NEAR(model::LinkSensitivity(run_, hardware_.gpu), 0.8, 0.01);
  trace_ = {};
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical, 4);
  EXPECT_NEAR(On(model::OnLink, model::ParseLinkSpeed("1 GB/s").value()).gpu.value().seconds, 100,
              1);
  for (const char* text : {"", "x", "pcie", "pcie9", "pcie4x", "pcie4x0", "0", "nan", "-3"}) {
    EXPECT_FALSE(model::ParseLinkSpeed(text)) << text;
  }
}

TEST_F(Analysing, KernelsFollowAnotherMachinesRates) {
  Kernels(80, 1000);
  Machine slower{hardware_.cpu, hardware_.gpu};
  Rates& rates = slower.gpu.value().rates;
  rates = {rates.memory_gb_per_s / 2, rates.fp32_gflops / 2, rates.fp64_gflops / 2};
  EXPECT_NEAR(On(model::OnMachine, slower).gpu.value().seconds, 180, 1);
  EXPECT_EQ(On(model::OnMachine, slower).cpu.value().seconds, Analysed().cpu.value().seconds);
}

TEST(Sizes, AMeasuredRunAtAnotherSizeCorrectsAndNarrowsThePrediction) {
  const Estimate narrowed = model::NarrowBySizes({100, 40, 250}, 2000, {{1000, 9, 25, 50}});
  EXPECT_NEAR(narrowed.seconds, 50, 1e-6);
  EXPECT_LT(narrowed.high / narrowed.low, 2);
  EXPECT_EQ(model::NarrowBySizes({100, 40, 250}, 2000, {{1000, 9, std::nullopt, 50}}).low, 40);
}

TEST(Sizes, TheBreakEvenLiesBetweenTheTwoWinnersOrNowhere) {
  const model::BreakEven found =
      model::FindBreakEven({{1e6, 1, 4}, {1e2, 1, 0.01}, {1e4, 1, 0.25}}).value();
  EXPECT_NEAR(found.size.value(), 1e5, 1);
  EXPECT_TRUE(found.gpu_wins_large);
  EXPECT_EQ(found.basis, Basis::kMeasured);
  EXPECT_FALSE(model::FindBreakEven({{1e2, 1, 0.01}, {1e4, 1, std::nullopt, 0.25}}).value().size);
  EXPECT_FALSE(model::FindBreakEven({{1e2, 1, 0.01}}));
}

TEST_F(Analysing, SavingsNeverCountTwice) {
  std::mt19937_64 random(1);
  const auto some = [&] {
    return EventTotals{1 + random() % 3000, random() % 100'000, random() % (20 * kSecond)};
  };
  std::set<std::string> kinds;
  for (int round = 0; round < 1000; ++round) {
    trace_ = {.span_ns = 100 * kSecond, .reallocations = some()};
    Kernels(1 + random() % 20, 1 + random() % 100);
    for (int group = 0; group < 4; ++group) {
      const std::uint64_t bytes = std::uint64_t{1} << (random() % 4 * 7);
      Copies(static_cast<Direction>(random() % 2), static_cast<HostMemory>(1 + random() % 2), bytes,
             random() % 15);
      trace_.repeats.push_back({static_cast<RepeatKind>(random() % 2),
                                static_cast<Content>(random() % 3), bytes, 1, random() % 3000});
    }
    for (const CallKind kind : Enumerators<CallKind>()) {
      trace_.calls.push_back({kind, some()});
      trace_.pauses.push_back({kind, CallKind::kLaunch, PauseLength::kBrief, some()});
      trace_.pauses.push_back(
          {CallKind::kLaunch, kind, static_cast<PauseLength>(random() % 4), some()});
    }
    trace_.unified = {some(), some(), 1, some().ns};
    trace_.split.launch_ns = some().ns;
    trace_.split.allocation_ns = some().ns;
    run_.overhead_ns = random() % kSecond;
    const model::Analysis analysis = Analysed();
    const Estimate batch = analysis.batch.value();
    double saved = 0;
    for (const model::Finding& finding : analysis.findings) {
      saved += finding.saving_seconds;
      if (finding.saving_seconds > 0) kinds.insert(finding.kind.name());
    }
    const model::HostTime host = model::SplitHost(trace_, analysis.split, hardware_.gpu);
    ASSERT_LE(saved, 100 - host.once - host.between - host.driver + 1e-6) << round;
    ASSERT_NEAR(saved, analysis.measured.seconds - batch.seconds, 1e-6) << round;
    ASSERT_TRUE(0 <= batch.low && batch.low <= batch.seconds && batch.seconds <= batch.high)
        << round;
    const Estimate cpu = analysis.cpu.value();
    ASSERT_TRUE(0 < cpu.low && cpu.low <= cpu.seconds && cpu.seconds <= cpu.high) << round;
  }
  EXPECT_EQ(kinds.size(), 10);
}

}  // namespace
}  // namespace sadvise
