// hazards NAME SECONDS: legal programs that hang or fail if a profiler attaches or detaches at the
// wrong moment. Each starts with plain work, so that the first window sees no sign of what follows.
// Prints its rounds, how many of them stalled or went wrong, and the longest in milliseconds.
#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/workloads/kernels.h"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kPatiencePolls = 5'000'000;  // about a second
double seconds = 0;

__global__ void AwaitValue(const volatile int* flag, int value, int* reached) {
  for (int polls = 0; *flag != value && polls < kPatiencePolls; ++polls) {
  }
  *reached = *flag;
}

__global__ void SetValue(int* flag, int value) { *flag = value; }

int Fetch(const int* value, cudaStream_t stream) {
  int copy = 0;
  Check(cudaMemcpyAsync(&copy, value, sizeof copy, cudaMemcpyDeviceToHost, stream));
  Check(cudaStreamSynchronize(stream));
  return copy;
}

void Repeat(const std::function<bool(int)>& round) {
  int rounds = 0;
  int wrong = 0;
  Clock::duration longest{};
  for (const auto end = Clock::now() + std::chrono::duration<double>(seconds);
       Clock::now() < end;) {
    const auto start = Clock::now();
    if (!round(++rounds)) ++wrong;
    longest = std::max(longest, Clock::now() - start);
    std::this_thread::sleep_for(2ms);
  }
  std::printf("rounds %d wrong %d longest %ld\n", rounds, wrong, longest / 1ms);
}

void MakeOwnContext() {
  void* create = nullptr;
  Check(cudaGetDriverEntryPointByVersion("cuCtxCreate", &create, 3020, cudaEnableDefault));
  CUcontext context = nullptr;
  if (reinterpret_cast<int (*)(CUcontext*, unsigned, CUdevice)>(create)(&context, 0, 0) != 0)
    std::exit(1);
}

// A thread that keeps coming back from waits, which say nothing of the other streams.
std::jthread Bystander(bool in_own_context = false) {
  std::jthread thread([in_own_context](const std::stop_token& stop) {
    if (in_own_context) MakeOwnContext();
    auto mode = cudaStreamCaptureModeRelaxed;
    Check(cudaThreadExchangeStreamCaptureMode(&mode));
    cudaStream_t stream = NewStream();
    for (; !stop.stop_requested(); std::this_thread::sleep_for(300us)) {
      Launch(Nothing, 1, stream);
      for (int i = 0; i < 20; ++i) cudaStreamQuery(stream);
      Check(cudaStreamSynchronize(stream));
    }
  });
  std::this_thread::sleep_for(in_own_context ? 1s : 50ms);
  return thread;
}

// The flag comes by a copy or by a kernel, on one of several streams, and now and then late.
void HostWait(bool managed, bool two_contexts) {
  int* values = OnDevice<int>(2);
  if (managed) Check(cudaMallocManaged(&values, 2 * sizeof(int)));
  int* sent = nullptr;
  Check(cudaMallocHost(&sent, sizeof(int)));
  cudaStream_t waiting = NewStream();
  const std::vector senders{NewStream(), NewStream(), NewStream()};
  Launch(SetValue, 1, waiting, values, 0);  // loading a kernel later would wait for the device
  Check(cudaDeviceSynchronize());
  const std::jthread bystander = Bystander(two_contexts);
  Repeat([&](int round) {
    Launch(AwaitValue, 1, waiting, values, round, values + 1);
    std::this_thread::sleep_for(round % 50 == 0 ? 40ms : 2ms);
    cudaStream_t sender = senders[round % senders.size()];
    *sent = round;
    managed || round % 2 == 0
        ? Launch(SetValue, 1, sender, values, round)
        : Check(cudaMemcpyAsync(values, sent, sizeof(int), cudaMemcpyHostToDevice, sender));
    return Fetch(values + 1, waiting) == round;
  });
}

// Slow captures in each mode. One graph from the start is replayed all along.
void Captures() {
  int* value = OnDevice<int>(1);
  cudaStream_t stream = NewStream();
  Check(cudaMemsetAsync(value, 0, sizeof(int), stream));
  const auto add = [&] { Launch(Increment, 1, stream, value, 1U); };
  cudaGraphExec_t first = Capture(stream, add);
  const std::jthread bystander = Bystander();
  Repeat([&](int round) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    Check(cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(round % 3)));
    add();
    std::this_thread::sleep_for(round % 50 == 0 ? 40ms : 2ms);
    add();
    Check(cudaStreamEndCapture(stream, &graph));
    Check(cudaGraphInstantiate(&runnable, graph));
    Check(cudaGraphLaunch(runnable, stream));
    Check(cudaGraphLaunch(first, stream));
    const bool right = Fetch(value, stream) == 3 * round;
    Check(cudaGraphExecDestroy(runnable));
    Check(cudaGraphDestroy(graph));
    return right;
  });
}

// In each round two threads and a child process end.
void Endings() {
  int* value = OnDevice<int>(1);
  Check(cudaMemset(value, 0, sizeof(int)));
  const std::jthread bystander = Bystander();
  Repeat([&](int round) {
    const auto leg = [&] {
      Launch(Increment, 1, nullptr, value, 1U);
      Check(cudaStreamSynchronize(nullptr));
    };
    int status = -1;
    {
      const std::jthread first(leg);
      const std::jthread second(leg);
      const pid_t child = fork();
      if (child == 0) _exit(0);
      waitpid(child, &status, 0);
    }
    return status == 0 && Fetch(value, nullptr) == 2 * round;
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  seconds = std::stod(argv[2]);
  for (int step = 0; step < 10; ++step) {
    Launch(Nothing, 1, nullptr);
    Check(cudaDeviceSynchronize());
  }
  const std::map<std::string, std::function<void()>> hazards{
      {"host_wait", [] { HostWait(false, false); }},
      {"managed_host_wait", [] { HostWait(true, false); }},
      {"two_contexts", [] { HostWait(false, true); }},
      {"capture", Captures},
      {"endings", Endings}};
  hazards.at(argv[1])();
}
