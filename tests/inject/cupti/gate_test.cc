#include "profiler/inject/cupti/gate.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <thread>

namespace sadvise {
namespace {

using namespace std::chrono_literals;

void Call(inject::cupti::Gate& gate) {
  gate.Enter(inject::cupti::ThisThread());
  gate.Leave(inject::cupti::ThisThread(), {}, {}, CUDA_SUCCESS);
}

// As when the holder needs the loader's lock, and a library calls CUDA while it is being loaded.
TEST(Gate, AHolderThatIsStuckDelaysOnlyOneCall) {
  inject::cupti::Gate gate(nullptr, 50ms);
  gate.Hold(0);
  EXPECT_FALSE(gate.timed_out());
  std::thread([&] {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < 1000; ++call) Call(gate);
    EXPECT_GE(std::chrono::steady_clock::now() - start, 25ms);
    EXPECT_LT(std::chrono::steady_clock::now() - start, 25s);
  }).join();
  EXPECT_FALSE(gate.AnyThreadEntered());
  EXPECT_TRUE(gate.timed_out());
  gate.Release();
}

TEST(Gate, AThreadThatIsCancelledWhileHeldEndsAfterItsCall) {
  inject::cupti::Gate gate(nullptr, 20ms);
  gate.Hold(0);
  const auto work = [](void* held) -> void* {
    pthread_cancel(pthread_self());
    [&]() noexcept { Call(*static_cast<inject::cupti::Gate*>(held)); }();  // as the hooks are
    pthread_testcancel();
    return nullptr;
  };
  pthread_t thread{};
  void* result = nullptr;
  ASSERT_EQ(pthread_create(&thread, nullptr, work, &gate), 0);
  pthread_join(thread, &result);
  EXPECT_EQ(result, PTHREAD_CANCELED);
  gate.Release();
}

}  // namespace
}  // namespace sadvise
