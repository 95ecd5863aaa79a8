// loops launch|copies|graph STEPS [TIMES [PAUSE]]: a loop that is all calls into the driver. The
// launch and graph loops never wait for the device. Writes the Unix time of its start, and of the
// end of each step, to the file TIMES, in nanoseconds. Stops its process group after PAUSE steps.
#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/workloads/kernels.h"

namespace {

std::int64_t Now() { return std::chrono::system_clock::now().time_since_epoch().count(); }

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  std::vector<std::int64_t> times{Now()};
  cudaStream_t stream = NewStream();
  std::vector<char> host(1024);
  auto* device = OnDevice<char>(host.size());
  cudaGraphExec_t graph = Capture(stream, [&] {
    for (int i = 0; i < 50; ++i) Launch(Nothing, 1, stream);
  });
  // Each step takes about a millisecond.
  const std::map<std::string, std::pair<int, std::function<void()>>> loops{
      {"launch", {250, [&] { Launch(Nothing, 1, stream); }}},
      {"copies",
       {150, [&] { Check(cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice)); }}},
      {"graph", {40, [&] { Check(cudaGraphLaunch(graph, stream)); }}}};
  const auto& [calls, call] = loops.at(argv[1]);
  const int pause = argc > 4 ? std::stoi(argv[4]) : -1;
  for (int step = 0, steps = std::stoi(argv[2]); step < steps; ++step) {
    if (step == pause) kill(0, SIGSTOP);
    for (int i = 0; i < calls; ++i) call();
    times.push_back(Now());
  }
  Check(cudaDeviceSynchronize());
  times.back() = Now();
  if (argc < 4) return 0;
  std::ofstream file(argv[3]);
  for (const std::int64_t time : times) file << time << '\n';
}
