// replay_cupti RECORDING [STEP...]: a job without a GPU. It loads $CUDA_INJECTION64_PATH as the
// driver would, and takes the steps in turn; with none, it plays the recording once.
//   play, rush   play it once: at its own speed, or without its pauses
//   N            rush it again and again for N seconds
//   version=N    claim this version of CUPTI; only as the first step
//   profile      start a CUPTI client of its own
//   registered   have one that takes only records, from before CUDA starts; only as the first step
//   teardown     add an exit handler after which CUPTI must be left alone
//   pause, fork, exec, kill, crash, _exit
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <functional>
#include <thread>

#include "profiler/format/clock.h"
#include "profiler/format/dynamic_symbol.h"
#include "profiler/format/stage.h"
#include "tests/replay/stand_in.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

std::int64_t kernels = 0;
std::int64_t launches = 0;
int seen_by_own_client = 0;

// All kinds of record have their times where a kernel has them.
void PlayRecord(std::string record, std::uint64_t end_ns) {
  auto& kernel = *reinterpret_cast<CUpti_ActivityKernel9*>(record.data());
  kernel.start = end_ns - (kernel.end - kernel.start);
  kernel.end = end_ns;
  if (kernel.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    ++kernels;
    if (kernel.graphId == 0) kernel.gridId = ++launches;
  }
  Emit(record);
}

void PlayCall(CUpti_CallbackId callback, RecordedCall call) {
  if (call.host_parameter >= 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    std::memcpy(reinterpret_cast<void*>(call.parameters.at(call.host_parameter)), &call.digest,
                sizeof call.digest);
  }
  CUpti_CallbackData data{};
  data.callbackSite = static_cast<CUpti_ApiCallbackSite>(call.site);
  data.functionParams = call.parameters.data();
  data.functionReturnValue = &call.result;
  Announce(callback, data);
}

void Play(bool with_pauses) {
  const std::uint64_t shift_ns = UnixNs() - TheTape().start_unix_ns;
  const auto play = [&](const std::vector<Cue>& cues) {
    for (const Cue& cue : cues) {
      const std::uint64_t due_ns = with_pauses ? cue.unix_ns + shift_ns : UnixNs();
      std::this_thread::sleep_until(
          std::chrono::system_clock::time_point(std::chrono::nanoseconds(due_ns)));
      cue.callback == 0 ? PlayRecord(cue.record, due_ns) : PlayCall(cue.callback, cue.call);
    }
  };
  std::vector<std::jthread> others;
  for (const auto& [thread, cues] : TheTape().threads) {
    if (thread != 0) others.emplace_back(play, std::cref(cues));
  }
  play(TheTape().threads.at(0));
}

void TakeRecords() {
  cuptiActivityRegisterCallbacks(
      [](std::uint8_t** buffer, std::size_t* size, std::size_t* /*max_records*/) {
        *buffer = static_cast<std::uint8_t*>(std::malloc(*size = 4096));
      },
      [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t used) {
        CUpti_Activity* record = nullptr;
        while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
          ++seen_by_own_client;
        std::free(buffer);
      });
  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  std::atexit([] {
    cuptiActivityFlushAll(0);
    std::printf("seen %d\n", seen_by_own_client);
  });
}

void StartOwnClient() {
  CUpti_SubscriberHandle handle = nullptr;
  const CUpti_CallbackFunc ignore = [](auto... /*call*/) {};
  if (cuptiSubscribe(&handle, ignore, nullptr) == CUPTI_SUCCESS) TakeRecords();
}

void TearDownSlowly() {
  TearDown();
  std::this_thread::sleep_for(100ms);
}

void Fork() {
  int status = -1;
  if (fork() == 0) std::exit(0);  // runs the exit handlers
  wait(&status);
  std::printf("child %d\n", status);
}

void Inject() {
  Dl_info stand_in{};
  dladdr(reinterpret_cast<void*>(&cuptiGetVersion), &stand_in);
  setenv(kCuptiVariable, stand_in.dli_fname, 0);
  const char* library = std::getenv(kInjectionVariable);
  int (*initialise)() = nullptr;
  if (library != nullptr && Bind(dlopen(library, RTLD_NOW), "InitializeInjection", initialise) &&
      initialise() != 1) {
    std::abort();
  }
}

void Replay(char* program, char* recording, std::vector<std::string> steps) {
  LoadTape(recording, TheTape());
  if (!steps.empty() && steps.front().starts_with("version=")) {
    TheTape().cupti_version = static_cast<std::uint32_t>(std::stoul(steps.front().substr(8)));
    steps.erase(steps.begin());
  }
  if (!steps.empty() && steps.front() == "registered") {
    TakeRecords();
    steps.erase(steps.begin());
  }
  if (steps.empty()) steps.emplace_back("play");
  const std::map<std::string, std::function<void()>> actions{
      {"play", [] { Play(true); }},
      {"rush", [] { Play(false); }},
      {"profile", StartOwnClient},
      {"pause", [] { std::this_thread::sleep_for(3s); }},
      {"teardown", [] { std::atexit(TearDownSlowly); }},
      {"fork", Fork},
      {"exec", [&] { execlp(program, program, recording, "rush", nullptr); }},
      {"kill", [] { std::raise(SIGKILL); }},
      {"crash", [] { std::raise(SIGSEGV); }},
      {"_exit", [] { _exit(7); }}};
  Inject();
  for (const std::string& step : steps) {
    if (actions.contains(step)) {
      actions.at(step)();
      continue;
    }
    const auto end =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(step));
    while (std::chrono::steady_clock::now() < end) Play(false);
  }
  std::printf("kernels %ld\n", kernels);
}

}  // namespace
}  // namespace sadvise

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  sadvise::Replay(argv[0], argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "replay_cupti: %s\n", error.what());
  return 1;
}
