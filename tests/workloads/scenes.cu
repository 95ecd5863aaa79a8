// scenes NAME [SECONDS]: small programs that each do one thing that a profiler may trip over.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/workloads/kernels.h"

namespace {

using namespace std::chrono_literals;

constexpr unsigned kValues = 1 << 16;
double seconds = 3;

// Returns how often `work` ran.
int ForAWhile(const std::function<void()>& work) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  int rounds = 0;
  for (; std::chrono::steady_clock::now() < end; ++rounds) work();
  return rounds;
}

// A hundred kernels a second: rare enough to be traced in full.
void Trickle() {
  auto* scratch = OnDevice<float>(1);
  std::printf("kernels %d\n", ForAWhile([&] {
                Launch(Spin, 1, nullptr, scratch, 1000);
                Check(cudaDeviceSynchronize());
                std::this_thread::sleep_for(10ms);
              }));
  std::fflush(stdout);
}

// Each thread counts on its own stream, and one captures a new graph for every round. All rest
// together now and then, or a profiler might never find the device idle.
void Threads() {
  std::atomic<int> wrong = 0;
  const auto count = [&](bool captures) {
    cudaStream_t stream = NewStream();
    auto* values = OnDevice<int>(kValues);
    Check(cudaMemsetAsync(values, 0, kValues * sizeof(int), stream));
    const auto ten = [&] {
      for (int i = 0; i < 10; ++i) Launch(Increment, kValues, stream, values, kValues);
    };
    const int rounds = ForAWhile([&] {
      cudaGraphExec_t graph = captures ? Capture(stream, ten) : nullptr;
      captures ? Check(cudaGraphLaunch(graph, stream)) : ten();
      Check(cudaStreamSynchronize(stream));
      if (captures) Check(cudaGraphExecDestroy(graph));
      const auto phase = std::chrono::steady_clock::now().time_since_epoch() % 10ms;
      std::this_thread::sleep_for(phase < 7ms ? 500us : 10ms - phase);
    });
    int last = 0;
    Check(cudaMemcpy(&last, values + kValues - 1, sizeof last, cudaMemcpyDeviceToHost));
    if (last != rounds * 10) ++wrong;
  };
  std::vector<std::thread> threads;
  for (const bool captures : {false, false, false, true}) threads.emplace_back(count, captures);
  for (std::thread& thread : threads) thread.join();
  std::printf("wrong %d\n", wrong.load());
}

// The same, in a process from which a profiler cannot safely detach.
void ManagedThreads() {
  int* managed = nullptr;
  Check(cudaMallocManaged(&managed, sizeof(int)));
  Threads();
}

__global__ void AwaitFlag(const volatile int* flag) {
  while (*flag == 0) {
  }
}

// One kernel waits for the host all along, while the host launches many more.
void Persistent() {
  int* flag = nullptr;
  Check(cudaMallocHost(&flag, sizeof(int)));
  cudaStream_t stream = NewStream();
  Launch(Nothing, 1, stream);  // loading a kernel later would wait for the device
  *flag = 0;
  Launch(AwaitFlag, 1, NewStream(), flag);
  ForAWhile([&] {
    for (int i = 0; i < 100; ++i) Launch(Nothing, 1, stream);
    Check(cudaStreamSynchronize(stream));
  });
  *flag = 1;
  Check(cudaDeviceSynchronize());
  std::puts("done");
}

// Threads that live for one kernel each.
void Relay() {
  auto* values = OnDevice<int>(kValues);
  Check(cudaMemset(values, 0, kValues * sizeof(int)));
  const auto leg = [&] {
    Launch(Increment, kValues, nullptr, values, kValues);
    Check(cudaDeviceSynchronize());
  };
  const int rounds = ForAWhile([&] {
    const std::jthread first(leg);
    const std::jthread second(leg);
    std::this_thread::sleep_for(1ms);
  });
  int last = 0;
  Check(cudaMemcpy(&last, values, sizeof last, cudaMemcpyDeviceToHost));
  std::printf("wrong %d\n", 2 * rounds - last);
}

// Kernels, then copies. Its work is fixed, so that two runs compare.
void TwoPhases() {
  auto* scratch = OnDevice<float>(kValues);
  std::vector<float> host(kValues);
  for (int step = 0; step < seconds * 500; ++step) {
    for (int i = 0; i < 20; ++i) Launch(Spin, 1, nullptr, scratch, 20000);
    Check(cudaDeviceSynchronize());
  }
  for (int step = 0; step < seconds * 6000; ++step) {
    Check(cudaMemcpy(scratch, host.data(), kValues * sizeof(float), cudaMemcpyHostToDevice));
    Launch(Nothing, 1, nullptr);
    Check(cudaMemcpy(host.data(), scratch, kValues * sizeof(float), cudaMemcpyDeviceToHost));
  }
}

// Bursts of about 0.15 s, each followed by 0.4 s on the host. Its work is fixed too.
void Bursts(bool in_graphs) {
  auto* scratch = OnDevice<float>(1);
  cudaStream_t stream = NewStream();
  const auto step = [&] {
    for (int i = 0; i < 20; ++i) Launch(Spin, 1, stream, scratch, 2000);
  };
  cudaGraphExec_t graph = Capture(stream, step);
  for (int burst = 0; burst < seconds * 2; ++burst) {
    for (int i = 0; i < 1000; ++i) {
      in_graphs ? Check(cudaGraphLaunch(graph, stream)) : step();
      Check(cudaStreamSynchronize(stream));
    }
    std::this_thread::sleep_for(400ms);
  }
}

// A quarter of the time on the GPU, and the rest on the host.
void HostLast() {
  auto* scratch = OnDevice<float>(1);
  for (int step = 0; step < seconds * 1500; ++step) {
    for (int i = 0; i < 20; ++i) Launch(Spin, 1, nullptr, scratch, 2000);
    Check(cudaDeviceSynchronize());
  }
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds * 0.75));
  Check(cudaFree(scratch));
}

void Managed() {
  int* values = nullptr;
  Check(cudaMallocManaged(&values, kValues * sizeof(int)));
  for (int round = 0; round < 20; ++round) {
    for (unsigned i = 0; i < kValues; ++i) ++values[i];
    Launch(Increment, kValues, nullptr, values, kValues);
    Check(cudaDeviceSynchronize());
  }
  std::printf("result %d\n", values[kValues - 1]);
}

void Churn() {
  auto* held = OnDevice<char>(std::size_t{1} << 30);
  for (int i = 0; i < 200; ++i) Check(cudaFree(OnDevice<char>(std::size_t{8} << 20)));
  Trickle();
  Check(cudaFree(held));
}

// Prints resident host memory and used device memory, in MiB, after each million of thirty.
void Soak() {
  cudaStream_t stream = NewStream();
  cudaGraphExec_t graph = Capture(stream, [&] {
    for (int i = 0; i < 50; ++i) Launch(Nothing, 1, stream);
  });
  for (int million = 1; million <= seconds; ++million) {
    for (int round = 0; round < 1000; ++round) {
      for (int i = 0; i < 100; ++i) Launch(Nothing, 1, stream);
      for (int i = 0; i < 18; ++i) Check(cudaGraphLaunch(graph, stream));
      Check(cudaStreamSynchronize(stream));
    }
    std::size_t free = 0;
    std::size_t total = 0;
    std::size_t pages = 0;
    Check(cudaMemGetInfo(&free, &total));
    std::ifstream("/proc/self/statm") >> pages >> pages;
    std::printf("memory %zu %zu\n", pages * 4096 >> 20, (total - free) >> 20);
  }
}

void Fork() {
  std::thread busy(Trickle);
  std::this_thread::sleep_for(1s);
  int failed = 0;
  for (int i = 0; i < 20; ++i) {
    int status = 0;
    const pid_t child = fork();
    if (child == 0) _exit(0);
    if (waitpid(child, &status, 0) != child || status != 0) ++failed;
  }
  busy.join();
  if (fork() == 0) std::exit(0);  // runs the exit handlers
  wait(nullptr);
  std::printf("failed %d\n", failed);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (argc > 2) seconds = std::stod(argv[2]);
  const auto then = [](const std::function<void()>& end) {
    return [end] {
      Trickle();
      end();
    };
  };
  const std::map<std::string, std::function<void()>> scenes{
      {"trickle", Trickle},
      {"threads", Threads},
      {"managed_threads", ManagedThreads},
      {"persistent", Persistent},
      {"relay", Relay},
      {"two_phases", TwoPhases},
      {"bursts", [] { Bursts(false); }},
      {"graph_bursts", [] { Bursts(true); }},
      {"host_last", HostLast},
      {"managed", Managed},
      {"churn", Churn},
      {"soak", Soak},
      {"fork", Fork},
      {"init_only", [&] { Check(cudaGetDeviceCount(&argc)); }},
      {"kill", then([] { std::raise(SIGKILL); })},
      {"crash", then([] { std::raise(SIGSEGV); })},
      {"_exit", then([] { _exit(7); })},
      {"reset", then([] { Check(cudaDeviceReset()); })},
      {"exec", then([&] { execl("/proc/self/exe", argv[0], "trickle", "0.2", nullptr); })}};
  scenes.at(argv[1])();
}
