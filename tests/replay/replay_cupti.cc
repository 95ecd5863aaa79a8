// replay_cupti RECORDING [STEP...]: a job without a GPU. It loads $CUDA_INJECTION64_PATH as the
// driver would, and takes the steps in turn; with none, it plays the recording once.
//   play, rush   play it once: at its own speed, or without its pauses
//   N            rush it again and again for N seconds
//   version=N    claim this version of CUPTI; only as the first step
//   profile      start a CUPTI client of its own
//   registered   have one that takes only records, from before CUDA starts; only as the first step
//   heap         keep the driver's functions on the heap; only as the first step
//   preset       keep them in a static variable that had a first value; likewise
//   other_cupti  start a second copy of CUPTI
//   hazards      run kernels that wait for the host, and capture graphs
//   late_bypass  rush until CUPTI detaches, and make a call that bypasses the hooks just then
//   stuck        rush until CUPTI detaches; it waits for another thread's call, then and next time
//   ahead, back  set the system's clock by an hour, for this process
//   teardown     add an exit handler after which CUPTI must be left alone
//   pause, fork, exec, kill, crash, _exit
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <functional>
#include <future>
#include <thread>

#include "common/base/dynamic_symbol.h"
#include "common/profile/staging_folder.h"
#include "tests/replay/stand_in.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

constexpr CUlaunchConfig kOneBlock{1, 1, 1};
constexpr std::uint64_t kMostLagNs = 1'000'000;

std::int64_t kernels = 0;
std::atomic<std::int64_t> clock_step_seconds = 0;
int seen_by_own_client = 0;

// All kinds of record have their times where a kernel has them.
void PlayRecord(std::string record, std::uint64_t end_ns) {
  auto& kernel = *reinterpret_cast<CUpti_ActivityKernel9*>(record.data());
  kernel.start = end_ns - (kernel.end - kernel.start);
  kernel.end = end_ns;
  if (kernel.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    ++kernels;
    kernel.correlationId = 0;  // as the calls have it
  }
  Emit(record);
}

// By callback id. As the CUDA runtime does, we look them up before CUDA starts.
using DriverCall = int (*)(const void*, std::uint64_t, std::uint64_t);
std::array<DriverCall, 2048> static_functions;
std::array<DriverCall, 2048> preset_functions{
    [](const void*, std::uint64_t, std::uint64_t) { return 0; }};
DriverCall* functions = static_functions.data();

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
  if (data.callbackSite == CUPTI_API_ENTER) return Announce(callback, data);
  CUlaunchConfig first = kOneBlock;  // or room for a result
  InNextCall([&] { Announce(callback, data); });
  const bool copies = call.host_parameter >= 0;
  functions[callback](&first, 0, copies ? call.parameters[2] : 0);
}

void Play(bool with_pauses) {
  const auto start = std::chrono::steady_clock::now();
  const std::uint64_t start_ns = RecordNs();
  const auto play = [&](const std::vector<Cue>& cues) {
    // On a busy machine the rest is put off, so that records keep their places among the calls.
    std::uint64_t delay_ns = 0;
    for (const Cue& cue : cues) {
      std::uint64_t after_ns = cue.unix_ns - TheTape().start_unix_ns + delay_ns;
      if (with_pauses) std::this_thread::sleep_until(start + std::chrono::nanoseconds(after_ns));
      if (with_pauses && RecordNs() > start_ns + after_ns + kMostLagNs) {
        const std::uint64_t lag_ns = RecordNs() - start_ns - after_ns;
        delay_ns += lag_ns;
        after_ns += lag_ns;
      }
      cue.callback == 0 ? PlayRecord(cue.record, with_pauses ? start_ns + after_ns : RecordNs())
                        : PlayCall(cue.callback, cue.call);
    }
  };
  std::vector<std::jthread> others;
  for (const auto& [thread, cues] : TheTape().threads) {
    if (thread != 0) others.emplace_back(play, std::cref(cues));
  }
  play(TheTape().threads.at(0));
}

// Meanwhile another thread comes back from one wait after another.
void RunHazards() {
  const std::jthread other([](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(100us)) cuStreamSynchronize(nullptr);
  });
  for (int round = 0; round < 100; ++round) {
    Play(false);
    InNextCall([] { TheHazards().kernel_waits = true; });
    cuLaunchKernelEx(&kOneBlock, nullptr, nullptr, nullptr);
    std::this_thread::sleep_for(4ms);
    InNextCall([] { TheHazards().kernel_waits = false; });
    cuMemcpyHtoD(0, nullptr, 0);
    cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
    std::this_thread::sleep_for(4ms);
    cuStreamEndCapture(nullptr, nullptr);
  }
}

// Where the hooks do not look for addresses.
std::unique_ptr<DriverCall> launch_on_the_heap;

void LaunchUnhooked() {
  const auto named = std::ranges::find_if(
      TheTape().call_names, [](const auto& call) { return call.second == "cuLaunchKernelEx"; });
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER, .functionReturnValue = &result};
  Announce(named->first, data);
  (*launch_on_the_heap)(&kOneBlock, 0, 0);
  data.callbackSite = CUPTI_API_EXIT;
  Announce(named->first, data);
}

void BypassWhileDetaching() {
  static std::atomic<int> changes = 0;
  WhileAttachingOrDetaching([] {
    if (++changes == 1) std::thread(LaunchUnhooked).join();
  });
  while (changes == 0) Play(false);
}

// As when CUPTI needs the loader's lock, and a library calls CUDA while it is being loaded.
void GetStuck() {
  static std::atomic<int> stalls = 0;
  WhileAttachingOrDetaching([] {
    if (stalls == 2) return;
    std::packaged_task<void()> call([] { cuStreamSynchronize(nullptr); });
    const std::future<void> returned = call.get_future();
    std::thread(std::move(call)).detach();
    returned.wait();
    ++stalls;
  });
  std::atexit([] { std::printf("stalls %d\n", stalls.load()); });
  while (stalls == 0) Play(false);
}

// What any CUPTI does first. It could then subscribe only if no other has the callbacks.
void StartAnotherCupti() {
  const CUuuid callbacks{{'\x2c', '\x8e', '\x0a', '\xd8', '\x07', '\x10', '\xab', '\x4e', '\x90',
                          '\xdd', '\x54', '\x71', '\x9f', '\xe5', '\xf7', '\x4b'}};
  const void* table = nullptr;
  cuGetExportTable(&table, &callbacks);
  std::printf("taken %d\n", static_cast<int>(CallbacksAreTaken()));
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
  if (!steps.empty() && steps.front() == "heap") {
    functions = new DriverCall[static_functions.size()];
    steps.erase(steps.begin());
  }
  if (!steps.empty() && steps.front() == "preset") {
    functions = preset_functions.data();
    steps.erase(steps.begin());
  }
  for (const auto& [id, name] : TheTape().call_names)
    functions[id] = reinterpret_cast<DriverCall>(dlsym(RTLD_DEFAULT, name.c_str()));
  launch_on_the_heap = std::make_unique<DriverCall>(
      reinterpret_cast<DriverCall>(dlsym(RTLD_DEFAULT, "cuLaunchKernelEx")));
  if (steps.empty()) steps.emplace_back("play");
  const std::map<std::string, std::function<void()>> actions{
      {"play", [] { Play(true); }},
      {"rush", [] { Play(false); }},
      {"profile", StartOwnClient},
      {"other_cupti", StartAnotherCupti},
      {"hazards", RunHazards},
      {"late_bypass", BypassWhileDetaching},
      {"stuck", GetStuck},
      {"ahead", [] { clock_step_seconds += 3600; }},
      {"back", [] { clock_step_seconds -= 3600; }},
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

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_REALTIME) time->tv_sec += sadvise::clock_step_seconds;
  return result;
}

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  sadvise::Replay(argv[0], argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "replay_cupti: %s\n", error.what());
  return 1;
}
