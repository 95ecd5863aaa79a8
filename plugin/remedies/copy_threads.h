// Threads that help one other thread to copy host memory.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

namespace sadvise::remedies {

// One thread at a time may call its functions. No piece belongs to a helper until that helper takes
// it, so one that gets no core holds nothing up.
class CopyThreads {
 public:
  static constexpr std::size_t kMostOpenPieces = 256;

  CopyThreads() = default;
  CopyThreads(const CopyThreads&) = delete;
  CopyThreads& operator=(const CopyThreads&) = delete;
  ~CopyThreads();

  // So many helpers look for pieces from now on. With 0 they go to sleep.
  void Employ(unsigned helpers);
  // Returns its number, which counts up from 0.
  std::uint64_t Post(void* to, const void* from, std::size_t bytes);
  // Whether that piece and all before it are copied.
  bool Done(std::uint64_t piece);
  // Copies a piece on the calling thread. False if none was waiting.
  bool CopyOne();
  // Returns when all pieces are copied.
  void Drain();

  // For which the helpers have been awake, in all.
  double BusySeconds() const { return 1e-9 * static_cast<double>(awake_ns_); }

 private:
  struct alignas(64) Piece {
    void* to = nullptr;
    const void* from = nullptr;
    std::size_t bytes = 0;
    std::atomic<bool> done = false;
  };

  void Work(unsigned place);

  std::array<Piece, kMostOpenPieces> pieces_;
  alignas(64) std::atomic<std::uint64_t> posted_ = 0;
  alignas(64) std::atomic<std::uint64_t> taken_ = 0;
  alignas(64) std::atomic<unsigned> employed_ = 0;
  std::atomic<bool> ending_ = false;
  std::atomic<std::uint64_t> awake_ns_ = 0;
  std::uint64_t finished_ = 0;
  std::vector<std::thread> threads_;
};

// Lets the core's other hardware thread run while this one waits.
inline void Relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

}  // namespace sadvise::remedies
