// With the toolkit's real CUPTI, which takes callbacks without a GPU.
#include "profiler/inject/cupti/earlier_client.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

template <int kClient>
bool Registers(const inject::cupti::CuptiApi& api) {
  // Their bodies differ, so that the linker keeps them apart.
  return inject::cupti::RegisterUnlessTaken(
      api, [](std::uint8_t**, std::size_t* size, std::size_t*) { *size = kClient; },
      [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t) {
        *buffer = kClient;
      });
}

TEST(EarlierClient, KeepsItsPlace) {
  const inject::cupti::CuptiApi api = inject::cupti::LoadCupti(CUDA_VERSION / 1000).value();
  EXPECT_TRUE(Registers<1>(api));
  EXPECT_FALSE(Registers<2>(api));
}

}  // namespace
}  // namespace sadvise
