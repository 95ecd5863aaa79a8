// An event source with no GPU behind it. It lists what it is asked to do, and fails the test where
// a real one could hang or crash the job.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "profiler/inject/core/event_source.h"

namespace sadvise::inject::core {

class FakeSource final : public EventSource {
 public:
  // What the test sets.
  HoldResult gpu = HoldResult::kIdle;
  bool attach_fails = false;
  bool enable_fails = false;
  bool timed_out = false;
  bool other_profiler_waits = false;  // for the GPU anyway, so that detaching adds no risk
  std::function<void()> while_detaching = [] {};

  // What the test reads. Holds, flushes and readings are left out of `steps`.
  std::vector<std::string> steps;
  int holds = 0;
  int full_flushes = 0;
  bool holding = false;
  bool attached = false;
  bool enabled = false;

  std::string_view Name() const override { return "the fake"; }

  HoldResult HoldCalls(std::uint64_t /*longest_wait_ns*/) override {
    EXPECT_FALSE(holding);
    holding = true;
    ++holds;
    return gpu;
  }
  void ReleaseCalls() override {
    EXPECT_TRUE(holding);
    holding = false;
  }

  bool AHoldTimedOut() const override { return timed_out; }

  Result<> Attach() override {
    EXPECT_TRUE(steps.empty() || IsSafe()) << "attached at an unsafe moment";
    EXPECT_FALSE(attached);
    steps.emplace_back("attach");
    if (attach_fails) return Fail("cannot attach");
    attached = true;
    return {};
  }
  void Detach() override {
    EXPECT_TRUE(IsSafe() || (holding && other_profiler_waits)) << "detached at an unsafe moment";
    EXPECT_TRUE(enabled || enable_fails);
    steps.emplace_back("detach");
    while_detaching();
    attached = enabled = false;
  }

  Result<> Enable() override {
    EXPECT_TRUE(attached);
    steps.emplace_back("enable");
    if (enable_fails) return Fail("cannot enable");
    enabled = true;
    return {};
  }
  void Disable() override { Stop("disable"); }
  void Unsubscribe() override { Stop("unsubscribe"); }
  void MakeWayForOtherCopy() override {
    EXPECT_FALSE(attached);
    steps.emplace_back("make way");
  }

  void RecordCallsFrom(std::uint64_t /*start_ns*/) override {}
  void FlushCompleted() override { EXPECT_TRUE(attached); }
  void FlushAll() override {
    EXPECT_TRUE(attached);
    ++full_flushes;
  }

  bool EnablePaging() override { return counts_pages_ = true; }
  void DisablePaging() override { counts_pages_ = false; }
  bool CountsPages() const override { return counts_pages_; }

  GpuReading ReadGpu(std::optional<std::uint32_t> /*device*/) override { return {}; }

 private:
  bool IsSafe() const { return holding && !timed_out && gpu == HoldResult::kIdle; }
  void Stop(const char* step) {
    EXPECT_TRUE(attached);
    steps.emplace_back(step);
    enabled = false;
  }

  bool counts_pages_ = false;
};

}  // namespace sadvise::inject::core
