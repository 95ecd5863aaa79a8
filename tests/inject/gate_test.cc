#include "profiler/inject/gate.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>

#include <thread>

namespace sadvise {
namespace {

using namespace std::chrono_literals;

void Call(inject::Gate& gate) {
  gate.Enter(inject::ThisThread());
  gate.Leave(inject::ThisThread(), {}, {}, CUDA_SUCCESS);
}

// As when the holder needs the loader's lock, and a library calls CUDA while it is being loaded.
TEST(Gate, AHolderThatIsStuckDelaysOnlyOneCall) {
  inject::Gate gate(nullptr, 50ms);
  gate.Hold(0);
  std::thread([&] {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < 1000; ++call) Call(gate);
    EXPECT_GE(std::chrono::steady_clock::now() - start, 25ms);
    EXPECT_LT(std::chrono::steady_clock::now() - start, 25s);
  }).join();
  EXPECT_FALSE(gate.AnyThreadEntered());
  gate.Release();
}

TEST(Gate, AThreadThatIsCancelledWhileHeldEndsAfterItsCall) {
  inject::Gate gate(nullptr, 20ms);
  gate.Hold(0);
  const auto work = [](void* held) -> void* {
    pthread_cancel(pthread_self());
    [&]() noexcept { Call(*static_cast<inject::Gate*>(held)); }();  // as the hooks are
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

// The loader keeps a module's imports writable until it has filled in the last.
TEST(LoadedModule, OverwritingLeavesAWritablePageWritable) {
  const auto page_size = static_cast<std::size_t>(getpagesize());
  void* page = mmap(nullptr, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::array<ElfW(Phdr), 2> segments{
      {{.p_type = PT_LOAD, .p_flags = PF_R | PF_W, .p_memsz = page_size},
       {.p_type = PT_GNU_RELRO, .p_memsz = page_size}}};
  const inject::LoadedModule module(
      {reinterpret_cast<inject::Word>(page), "", segments.data(), segments.size()});
  auto* words = static_cast<inject::Word*>(page);
  ASSERT_TRUE(module.Overwrite(words, 1));
  words[1] = 2;
  mprotect(page, page_size, PROT_READ);
  ASSERT_TRUE(module.Overwrite(words + 2, 3));
  EXPECT_EQ(std::vector(words, words + 3), (std::vector<inject::Word>{1, 2, 3}));
  munmap(page, page_size);
}

}  // namespace
}  // namespace sadvise
