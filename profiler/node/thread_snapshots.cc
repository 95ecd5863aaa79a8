#include "profiler/node/thread_snapshots.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstring>
#include <numeric>

namespace sadvise::node {
namespace {

constexpr std::uint32_t kStackBytes = 16 << 10;
constexpr std::size_t kRingBytes = 64 << 10;
constexpr std::uint64_t kDelayNs = 200'000;

// A sample lists the registers of the mask in perf's order. These are places in that list.
#ifdef __x86_64__
constexpr std::uint64_t kRegisterMask = 0xff01ff;
constexpr std::array<std::size_t, 17> kInDwarfOrder{0,  3,  2,  1,  4,  5,  6,  7, 9,
                                                    10, 11, 12, 13, 14, 15, 16, 8};
constexpr std::size_t kStackPointer = 7;
constexpr std::size_t kProgramCounter = 8;
#else  // AArch64
constexpr std::uint64_t kRegisterMask = 0x1ffffffff;
constexpr auto kInDwarfOrder = [] {
  std::array<std::size_t, 32> places{};
  std::iota(places.begin(), places.end(), 0);
  return places;
}();
constexpr std::size_t kStackPointer = 31;
constexpr std::size_t kProgramCounter = 32;
#endif

struct Sample {
  perf_event_header header;
  std::uint64_t abi;
  std::array<std::uint64_t, std::popcount(kRegisterMask)> registers;
  std::uint64_t stack_room;
  std::array<char, kStackBytes> stack;
  std::uint64_t stack_bytes;
};

}  // namespace

ThreadSnapshots::ThreadSnapshots(pid_t thread) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.type = PERF_TYPE_SOFTWARE;  // so that it takes no counter from the job's own profiler
  wanted.config = PERF_COUNT_SW_TASK_CLOCK;
  wanted.sample_period = kDelayNs;
  wanted.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  wanted.sample_regs_user = kRegisterMask;
  wanted.sample_stack_user = kStackBytes;
  wanted.disabled = wanted.exclude_kernel = wanted.exclude_hv = 1;
  event_ = Descriptor(static_cast<int>(
      syscall(SYS_perf_event_open, &wanted, thread, -1, -1, PERF_FLAG_FD_CLOEXEC)));
  forbidden_ = !event_ && errno != ESRCH;
  if (!event_) return;
  const std::size_t bytes = getpagesize() + kRingBytes;
  void* ring = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, event_.get(), 0);
  if (ring != MAP_FAILED) ring_.reset(ring, [bytes](void* start) { munmap(start, bytes); });
}

void ThreadSnapshots::Request() {
  if (ring_ && !requested_) requested_ = ioctl(event_.get(), PERF_EVENT_IOC_REFRESH, 1) == 0;
}

std::optional<ThreadSnapshot> ThreadSnapshots::Take() {
  if (!requested_) return std::nullopt;
  auto& control = *static_cast<perf_event_mmap_page*>(ring_.get());
  const char* ring = static_cast<const char*>(ring_.get()) + getpagesize();
  const std::uint64_t head = std::atomic_ref(control.data_head).load(std::memory_order_acquire);
  if (head == control.data_tail) return std::nullopt;
  requested_ = false;
  std::array<char, sizeof(Sample)> bytes{};
  const std::size_t start = control.data_tail % kRingBytes;
  const std::size_t to_end = std::min(bytes.size(), kRingBytes - start);
  std::memcpy(bytes.data(), ring + start, to_end);
  std::memcpy(bytes.data() + to_end, ring, bytes.size() - to_end);
  std::atomic_ref(control.data_tail).store(head, std::memory_order_release);

  const auto sample = std::bit_cast<Sample>(bytes);
  if (sample.header.type != PERF_RECORD_SAMPLE || sample.header.size != sizeof sample ||
      sample.abi != PERF_SAMPLE_REGS_ABI_64 || sample.stack_bytes > kStackBytes)
    return std::nullopt;
  ThreadSnapshot snapshot{.program_counter = sample.registers[kProgramCounter],
                          .stack_pointer = sample.registers[kStackPointer],
                          .stack = {sample.stack.data(), sample.stack_bytes}};
  for (const std::size_t place : kInDwarfOrder)
    snapshot.registers.push_back(sample.registers[place]);
  return snapshot;
}

}  // namespace sadvise::node
