#include "common/reduce/repeat_tracker.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

class Repeats : public testing::Test, public reduce::TransferProbe {
 protected:
  std::optional<std::uint64_t> Digest(const reduce::Transfer& /*transfer*/) override {
    ++hashes_;
    return content_;
  }
  CallSite Site() override { return {.range = "step"}; }

  void Up(std::uintptr_t address = 64) { tracker_.Add({Direction::kH2d, address, 1024}, *this); }
  void Down() { tracker_.Add({Direction::kD2h, 64, 1024}, *this); }
  RepeatGroup Only() const {
    EXPECT_EQ(tracker_.Groups().size(), 1);
    return tracker_.Groups().at(0);
  }

  reduce::RepeatTracker tracker_;
  std::optional<std::uint64_t> content_ = 1;
  int hashes_ = 0;
};

TEST_F(Repeats, WhatAKernelChangesStillMakesAnIdenticalRoundTrip) {
  for (std::uint64_t step = 0; step < 10'000; ++step) {
    Up();
    content_ = step;
    Down();
  }
  EXPECT_EQ(Only().kind, RepeatKind::kRoundTrip);
  EXPECT_EQ(Only().content, Content::kIdentical);
  EXPECT_EQ(Only().count, 9999);
  EXPECT_EQ(Only().site.range, "step");
  EXPECT_LT(hashes_, 25);
}

TEST_F(Repeats, AChangeOnTheHostIsNoticedEvenIfItStartsLate) {
  for (std::uint64_t step = 0; step < 1000; ++step) {
    if (step > 100) content_ = step;
    Up();
  }
  EXPECT_EQ(Only().kind, RepeatKind::kRepeatedUpload);
  EXPECT_EQ(Only().content, Content::kHostModified);
}

TEST_F(Repeats, ARoundTripThroughOtherAddressesIsFoundByItsContent) {
  for (std::uint64_t step = 1; step <= 1000; ++step) {
    for (const bool down : {true, false}) {
      for (const std::uint64_t array : {2 * step, 2 * step + 1}) {
        content_ = array;
        tracker_.Add(
            {down ? Direction::kD2h : Direction::kH2d, (array << 12) + (down ? 0 : 2048), 1024},
            *this);
      }
    }
  }
  EXPECT_EQ(Only().kind, RepeatKind::kRoundTrip);
  EXPECT_EQ(Only().content, Content::kIdentical);
  EXPECT_GE(Only().count, 1996);
  EXPECT_LT(hashes_, 30);
}

TEST_F(Repeats, OtherDataOfTheSameSizeIsNoRoundTrip) {
  for (std::uint64_t step = 1; step <= 1000; ++step) {
    content_ = 2 * step;
    Down();
    content_ = 2 * step + 1;
    Up(step << 12);
  }
  EXPECT_EQ(tracker_.Groups().size(), 0);
}

TEST_F(Repeats, WhatCannotBeReadIsUnverified) {
  content_.reset();
  for (int step = 0; step < 10; ++step) Up();
  EXPECT_EQ(Only().content, Content::kUnverified);
}

TEST_F(Repeats, ARepeatSurvivesAFloodOfBuffersThatComeOnce) {
  for (std::uintptr_t step = 1; step <= 50'000; ++step) {
    Up(64 + step);
    if (step % 100 == 1) Up();
  }
  EXPECT_EQ(Only().count, 499);
}

}  // namespace
}  // namespace sadvise
