#include "common/reduce/time_splitter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace sadvise {
namespace {

TEST(TimeSplitter, ABlockingCopyIsNotChargedForTheKernelThatItWaitsFor) {
  reduce::TimeSplitter splitter;
  splitter.Add(reduce::TimeSplitter::kCopyCall, {10, 110});
  splitter.Add(reduce::TimeSplitter::kKernel, {5, 100});
  EXPECT_EQ(splitter.ExclusiveNs()[reduce::TimeSplitter::kKernel], 95);
  EXPECT_EQ(splitter.ExclusiveNs()[reduce::TimeSplitter::kCopyCall], 10);
}

TEST(TimeSplitter, AgreesWithCountingEveryInstantAlsoWhenItMustForget) {
  constexpr std::size_t kInstants = 40'000;
  for (const std::size_t capacity : {256, 1 << 18}) {
    std::mt19937_64 random(capacity);
    reduce::TimeSplitter splitter(capacity);
    std::vector<std::size_t> owner(kInstants + 100, reduce::TimeSplitter::kLayers);
    for (std::uint64_t now = 1; now < kInstants; now += random() % 20) {
      const std::size_t layer = random() % reduce::TimeSplitter::kLayers;
      const std::uint64_t start = now + random() % 50;
      const reduce::Interval time{start, start + random() % 30};
      splitter.Add(static_cast<reduce::TimeSplitter::Layer>(layer), time);
      for (auto at = time.start_ns; at < time.end_ns; ++at) owner[at] = std::min(owner[at], layer);
    }
    for (std::size_t layer = 0; layer < reduce::TimeSplitter::kLayers; ++layer) {
      EXPECT_EQ(splitter.ExclusiveNs().at(layer), std::ranges::count(owner, layer)) << capacity;
    }
  }
}

}  // namespace
}  // namespace sadvise
