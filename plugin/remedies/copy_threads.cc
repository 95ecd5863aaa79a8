#include "plugin/remedies/copy_threads.h"

#include <pthread.h>

#include <chrono>
#include <csignal>

#include "common/base/barrier.h"
#include "plugin/remedies/streaming_copy.h"

namespace sadvise::remedies {
namespace {

using SteadyClock = std::chrono::steady_clock;

// Copies often come in a row, and waking a thread takes about this long on a virtual machine.
constexpr std::chrono::microseconds kLingering{100};

}  // namespace

CopyThreads::~CopyThreads() {
  ending_ = true;
  ++employed_;
  employed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void CopyThreads::Employ(unsigned helpers) {
  if (threads_.size() < helpers) {
    // They inherit a mask that keeps the job's signals away. A fault in the job's buffer must still
    // reach the job's handler.
    sigset_t others;
    sigset_t before;
    sigfillset(&others);
    sigdelset(&others, SIGSEGV);
    sigdelset(&others, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &others, &before);
    Contained([&] {
      while (threads_.size() < helpers)
        threads_.emplace_back([this, place = threads_.size()] { Work(place); });
    });
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }
  employed_ = helpers;
  if (helpers > 0) employed_.notify_all();
}

std::uint64_t CopyThreads::Post(void* to, const void* from, std::size_t bytes) {
  const std::uint64_t number = posted_.load(std::memory_order_relaxed);
  Piece& piece = pieces_[number % kMostOpenPieces];
  piece.to = to;
  piece.from = from;
  piece.bytes = bytes;
  piece.done.store(false, std::memory_order_relaxed);
  posted_.store(number + 1, std::memory_order_release);
  return number;
}

bool CopyThreads::Done(std::uint64_t piece) {
  while (finished_ <= piece && pieces_[finished_ % kMostOpenPieces].done) ++finished_;
  return finished_ > piece;
}

bool CopyThreads::CopyOne() {
  std::uint64_t number = taken_;
  do {
    if (number >= posted_) return false;
  } while (!taken_.compare_exchange_weak(number, number + 1));
  Piece& piece = pieces_[number % kMostOpenPieces];
  CopyPastCaches(piece.to, piece.from, piece.bytes);
  piece.done = true;
  return true;
}

void CopyThreads::Drain() {
  while (finished_ < posted_ && !Done(posted_ - 1)) {
    if (!CopyOne()) Relax();
  }
}

void CopyThreads::Work(unsigned place) {
  pthread_setname_np(pthread_self(), "sadvise-copy");
  for (unsigned employed = employed_; !ending_; employed = employed_) {
    if (employed <= place) {
      employed_.wait(employed);
      continue;
    }
    const auto woke = SteadyClock::now();
    for (auto needed = woke; !ending_ && SteadyClock::now() - needed < kLingering;) {
      if (employed_ > place) needed = SteadyClock::now();
      if (!CopyOne()) Relax();
    }
    awake_ns_ += std::chrono::nanoseconds(SteadyClock::now() - woke).count();
  }
}

}  // namespace sadvise::remedies
