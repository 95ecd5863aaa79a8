#include "profiler/inject/cupti/site_sampler.h"

#include <gtest/gtest.h>

#include "common/base/clock.h"

namespace sadvise {
namespace {

class CallSites : public testing::Test {
 protected:
  static constexpr std::uint64_t kCallNs = 100'000;

  void Wait(int calls) {
    for (int i = 0; i < calls; ++i) {
      const std::uint64_t now_ns = UnixNs();
      sampler_.Add({{now_ns - kCallNs, now_ns}, CallKind::kWait});
    }
  }

  EventTotals Sampled() const {
    EventTotals total;
    for (const SiteGroup& group : sampler_.Groups()) total += group.tally;
    return total;
  }

  inject::core::Budget budget_{TraceMode::kSampled, UnixNs(), false};
  inject::cupti::SiteSampler sampler_{budget_};
};

TEST_F(CallSites, AFewSamplesStandForAllTheTimeInCalls) {
  Wait(2000);
  EXPECT_EQ(Sampled().count, 7);
  EXPECT_EQ(Sampled().ns, 2000 * kCallNs);
}

TEST_F(CallSites, AShortWindowInheritsNoTimeFromALongOne) {
  Wait(2540);  // just short of the next sample
  sampler_.Restart();
  Wait(25);
  EXPECT_EQ(Sampled().ns, 25 * kCallNs);
}

TEST_F(CallSites, OneThatComesLateAndLittleByLittleCanStillBeTheCostliest) {
  const auto window = [](const char* place, std::uint64_t ns) {
    return Trace{.sites = {{CallKind::kWait, {.place = place}, {1, 0, ns}}}};
  };
  Trace sum;
  for (const char* place : {"first", "second"}) Accumulate(sum, window(place, 14));
  for (int i = 0; i < 6; ++i) Accumulate(sum, window("late", 8));
  KeepTopSites(sum);
  ASSERT_EQ(sum.sites.size(), 2);
  EXPECT_EQ(sum.sites.front().site.place, "late");
}

}  // namespace
}  // namespace sadvise
