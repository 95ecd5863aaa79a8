#include "common/profile/stack_table.h"

#include <gmock/gmock.h>

#include <random>

#include "common/profile/summary_io.h"

namespace sadvise {
namespace {

TEST(StackTable, StaysSmallAndLosesNoTimeWhateverItIsGiven) {
  std::mt19937 random(1);
  StackTable table;
  const std::vector<StackFrame> hot{{"main", "a.py", 1}, {"f", "a.py", 2}, {"g", "a.py", 3}};
  for (int i = 0; i < 1500; ++i) {
    std::vector<StackFrame> frames(1 + random() % 12, hot.front());
    for (StackFrame& frame : frames)
      frame = {"f", std::string(random() % 2000, 'x'), static_cast<std::uint32_t>(random())};
    table.Add(frames, {.pid = static_cast<std::uint32_t>(i), .time = {.ns = 1}});
    table.Add(hot, {.time = {.ns = 1}});
  }
  HostProfile profile;
  table.CopyTo(profile);
  std::uint64_t ns = 0;
  for (const StackGroup& stack : profile.stacks) ns += stack.time.ns;
  EXPECT_EQ(ns, 3000);
  EXPECT_EQ(FramesOf(profile.stacks.front(), profile), hot);
  EXPECT_LT(ToJson(profile).size(), 500'000);
}

TEST(StackTable, KeepsItsStepsWhenTheRunOutgrowsThem) {
  StackTable table;
  table.Add({}, {.time = {.steps = 0b1100'0001}});
  table.HalveSteps();
  HostProfile profile;
  table.CopyTo(profile);
  EXPECT_EQ(profile.stacks.at(0).time.steps, 0b1001);
}

TEST(StackTable, AStoredStackCannotNameAFrameThatIsNotThere) {
  EXPECT_FALSE(ParseHostProfile(ToJson(HostProfile{.stacks = {{.frames = {3}}}}), "host.json"));
}

}  // namespace
}  // namespace sadvise
