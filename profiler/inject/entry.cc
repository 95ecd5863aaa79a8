// The injected library's entry points, and the thread that writes its checkpoints.
#include <pthread.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include "common/base/barrier.h"
#include "common/profile/staging_folder.h"
#include "common/profile/summary_io.h"
#include "profiler/inject/cupti/nvtx_ranges.h"
#include "profiler/inject/cupti/tracer.h"

namespace sadvise::inject {
namespace {

using namespace std::chrono_literals;

constexpr auto kCheckpointPeriod = 1s;
constexpr auto kLongestExitDelay = 2s;

// Owns the tracer. All files are written by its thread, so that no disk can hold up the job.
class SummaryWriter {
 public:
  SummaryWriter(Path staging, TraceMode mode, bool stress)
      : staging_(std::move(staging)), tracer_(mode, stress) {}

  cupti::Tracer& tracer() { return tracer_; }
  // A forked child has our memory, but neither our thread nor CUDA.
  bool IsOurProcess() const { return getpid() == pid_; }

  void StartThread() {
    // The thread inherits a full mask, so the job's signals never land on it.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    Contained([this] {
      std::thread([this] { Contained([this] { Work(); }); }).detach();
      working_ = true;
    });
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  bool working() const { return working_; }

  void Finish() {
    std::unique_lock lock(mutex_);
    if (std::exchange(exiting_, true)) return;
    changed_.notify_all();
    changed_.wait_for(lock, kLongestExitDelay, [this] { return finished_; });
  }

 private:
  void Work() {
    pthread_setname_np(pthread_self(), "sadvise");
    auto next_checkpoint = std::chrono::steady_clock::now();
    for (auto pause = 20ms; !ExitsWithin(pause);) {
      pause = tracer_.Tick();
      if (const auto now = std::chrono::steady_clock::now(); now >= next_checkpoint) {
        Write(false);
        next_checkpoint = now + kCheckpointPeriod;
      }
    }
    tracer_.Stop();
    Write(true);
    const std::lock_guard lock(mutex_);
    finished_ = true;
    changed_.notify_all();
  }

  bool ExitsWithin(std::chrono::milliseconds pause) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, pause, [this] { return exiting_; });
  }

  void Write(bool complete) {
    ProcessSummary summary = tracer_.Summarise();
    summary.complete = complete;
    summary.rank = rank_;
    summary.own_write_bytes = written_bytes_;
    // The start time tells apart the programs that one pid runs by exec.
    const std::string name =
        Format("{}{}.{}.json", kProcessFilePrefix, summary.pid, summary.start_unix_ns);
    // On failure the last checkpoint stands, marked incomplete.
    const std::string text = ToJson(summary);
    if (WriteFile(staging_ / name, text)) written_bytes_ += text.size();
  }

  const pid_t pid_ = getpid();
  const std::optional<std::uint32_t> rank_ = OwnRank();
  Path staging_;
  cupti::Tracer tracer_;
  bool working_ = false;
  std::uint64_t written_bytes_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool exiting_ = false;
  bool finished_ = false;
};

// Never destroyed: the job's threads may call CUDA to the very end.
SummaryWriter* writer = nullptr;

void OnLaterClient() noexcept {
  Contained([] {
    if (writer->IsOurProcess()) writer->tracer().OnLaterClient();
  });
}

void OnExit() noexcept {
  Contained([] {
    if (writer->IsOurProcess()) writer->Finish();
  });
}

void Start() {
  const char* staging = std::getenv(kStagingVariable);
  const char* trace = std::getenv(kTraceVariable);
  const auto mode =
      ParseName<TraceMode>(trace != nullptr ? trace : "").value_or(TraceMode::kSampled);
  if (writer != nullptr || staging == nullptr || mode == TraceMode::kNone) return;
  writer = new SummaryWriter(staging, mode, std::getenv("SADVISE_STRESS") != nullptr);
  writer->StartThread();
  if (!writer->working()) return;
  writer->tracer().Start(OnLaterClient, OnExit);
  std::atexit(OnExit);  // after CUPTI's own, so as to run before them
}

}  // namespace
}  // namespace sadvise::inject

// Called by the CUDA driver inside cuInit. Anything but 1 would be a failure.
extern "C" int InitializeInjection() noexcept {
  sadvise::Contained(sadvise::inject::Start);
  return 1;
}

// Called by NVTX at its first use in each library.
extern "C" int InitializeInjectionNvtx2(
    sadvise::inject::cupti::NvtxExportTableGetter get_table) noexcept {
  return sadvise::inject::cupti::InstallNvtxHandlers(get_table) ? 1 : 0;
}
