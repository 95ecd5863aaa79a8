#include "advisor/model/analysis.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "advisor/policy/hardware.h"

namespace sadvise {
namespace {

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

  Analysis Analysed() {
    run_.observed = run_.work = run_.critical = trace_;
    return Analyse(run_, ChooseHardware(run_, "", {}, std::nullopt).hardware);
  }

  Trace trace_;
  sadvise::Run run_{.start_unix_ns = kSecond,
                    .end_unix_ns = 101 * kSecond,
                    .resources = {1, 1, 1},
                    .processes = 1,
                    .device = Device{0, "GPU", 132, std::uint64_t{1} << 30}};
};

TEST_F(Analysing, AnUnchangedRoundTripSavesBothWaysButPromisesOnlyTheUpload) {
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical);
  const Analysis analysis = Analysed();
  ASSERT_EQ(analysis.findings.size(), 1);
  EXPECT_NEAR(analysis.batch.value().seconds, 20, 0.1);
  EXPECT_GE(analysis.batch.value().high, 60);
}

TEST_F(Analysing, ContentThatWasNotComparedOnlyWidensTheInterval) {
  Kernels(1, 1000);
  RoundTrips(Content::kUnverified);
  EXPECT_EQ(Analysed().findings.size(), 0);
  EXPECT_LT(Analysed().batch.value().low, 21);
}

TEST_F(Analysing, WhatTheHostChangesOrTheDeviceCannotHoldSavesNothing) {
  Kernels(1, 1000);
  RoundTrips(Content::kHostModified);
  EXPECT_GE(Analysed().batch.value().low, 90);
  trace_ = {};
  Kernels(1, 1000);
  RoundTrips(Content::kIdentical, std::uint64_t{1} << 31);
  EXPECT_EQ(Analysed().findings.size(), 0);
}

TEST_F(Analysing, AGridThatFillsLittleOfTheDeviceIsLittleWorkForCpus) {
  Kernels(90, 1000);
  EXPECT_GT(Analysed().cpu.value().low, 500);
  Kernels(90, 1);
  EXPECT_LT(Analysed().cpu.value().seconds, 100);
}

TEST_F(Analysing, WhatWasNotSeenIsNeverTakenForUnused) {
  Kernels(1, 1000);
  run_.blind_share = 0.9;
  EXPECT_THAT(Analysed().unseen, HasSubstr("not observed"));
  EXPECT_FALSE(Analysed().cpu);
}

TEST_F(Analysing, AGlimpseOfABusyGpuCanConfirmItButJustifiesNoChange) {
  run_.blind_share = 0.9;
  run_.usage.gpus.push_back({.busy_share = 0.95});
  Kernels(90, 1000);
  EXPECT_EQ(Analysed().unseen, "");
  Kernels(90, 1);
  EXPECT_THAT(Analysed().unseen, HasSubstr("not observed"));
}

TEST_F(Analysing, SavingsNeverCountTwice) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    trace_ = {};
    Kernels(1 + random() % 9, 1 + random() % 500);
    for (int group = 0; group < 6; ++group) {
      const std::uint64_t bytes = std::uint64_t{1} << (random() % 4 * 7);
      Copies(static_cast<Direction>(random() % 2), static_cast<HostMemory>(1 + random() % 2), bytes,
             random() % 15);
      trace_.repeats.push_back({static_cast<RepeatKind>(random() % 2),
                                static_cast<Content>(random() % 3), bytes, 1, random() % 3000});
    }
    const Analysis analysis = Analysed();
    const Estimate batch = analysis.batch.value();
    double saved = 0;
    for (const Finding& finding : analysis.findings) saved += finding.saving_seconds;
    ASSERT_LE(saved, analysis.split.copy + 1e-6) << round;
    ASSERT_NEAR(saved, analysis.measured.seconds - batch.seconds, 1e-6);
    ASSERT_TRUE(batch.low <= batch.seconds && batch.seconds <= batch.high);
  }
}

}  // namespace
}  // namespace sadvise
