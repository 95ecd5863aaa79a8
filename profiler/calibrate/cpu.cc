#include "profiler/calibrate/cpu.h"

#include <sched.h>

#include <array>
#include <memory>
#include <thread>

#include "common/base/files.h"
#include "common/base/text.h"
#include "profiler/calibrate/timing.h"

#if defined(__x86_64__) && !defined(__clang__)
#define SADVISE_WIDEST_VECTORS \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define SADVISE_WIDEST_VECTORS
#endif

namespace sadvise::calibrate {
namespace {

constexpr std::size_t kTriadLength = std::size_t{64} << 20;
constexpr int kChainSteps = 4'000'000;
constexpr std::size_t kChainBytes = 512;  // eight 512-bit registers: enough to hide the latency

SADVISE_WIDEST_VECTORS void Triad(float* __restrict a, const float* b, const float* c,
                                  std::size_t length) {
  for (std::size_t i = 0; i < length; ++i) a[i] = b[i] + 3.0F * c[i];
}

template <typename Real>
SADVISE_WIDEST_VECTORS void MultiplyAdd() {
  volatile Real seed = 0.5;
  const Real factor = seed;
  std::array<Real, kChainBytes / sizeof(Real)> chains{};
  for (Real& chain : chains) chain = seed;
  for (int step = 0; step < kChainSteps; ++step) {
    for (Real& chain : chains) chain = chain * factor + factor;
  }
  for (const Real chain : chains) seed = chain;
}

template <typename Work>
double SecondsOn(unsigned cores, Work work) {
  return MedianSeconds([&] {
    std::vector<std::jthread> threads;
    for (unsigned core = 0; core < cores; ++core) threads.emplace_back(work, core);
  });
}

template <typename Real>
double Gflops(unsigned cores) {
  constexpr std::size_t kChains = kChainBytes / sizeof(Real);
  return 2e-9 * kChainSteps * kChains * cores /
         SecondsOn(cores, [](unsigned /*core*/) { MultiplyAdd<Real>(); });
}

double MemoryGbPerS(unsigned cores) {
  // Each thread fills its own part, so that the pages lie near it.
  const std::size_t share = kTriadLength / cores;
  std::vector<std::vector<float>> parts(cores);
  return 1e-9 * 3 * sizeof(float) * kTriadLength / SecondsOn(cores, [&](unsigned core) {
           std::vector<float>& part = parts[core];
           part.resize(3 * share, 1.0F);
           Triad(part.data(), part.data() + share, part.data() + 2 * share, share);
         });
}

std::string ProcessorName() {
  const std::string info = ReadFile("/proc/cpuinfo", std::size_t{16} << 20).value_or("");
  for (const std::string_view line : Split(info, "\n")) {
    if (line.starts_with("model name")) return std::string(Trim(line.substr(line.find(':') + 1)));
  }
  return "unnamed";
}

}  // namespace

CpuProfile MeasureCpu() {
  cpu_set_t allowed;
  const unsigned all = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? static_cast<unsigned>(CPU_COUNT(&allowed))
                           : std::thread::hardware_concurrency();
  CpuProfile cpu{.name = ProcessorName(), .scaling = {}};
  for (unsigned cores = 1;; cores = std::min(cores * 2, all)) {
    cpu.scaling.push_back(
        {cores, {MemoryGbPerS(cores), Gflops<float>(cores), Gflops<double>(cores)}});
    if (cores >= all) return cpu;
  }
}

}  // namespace sadvise::calibrate
