#include "advisor/model/gpu_estimate.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "advisor/model/curves.h"
#include "advisor/model/host_activity.h"
#include "advisor/model/stack_frames.h"
#include "common/base/units.h"
#include "common/profile/stack_table.h"

namespace sadvise::model {
namespace {

constexpr std::uint64_t kFewestSamples = 10;
constexpr double kLibraryStartSeconds = 0.5;  // assumed: loading cuBLAS and its like
// Assumed: the factor by which the time on the GPU may be off, and the copies be more.
constexpr double kSpread = 4;
constexpr double kCopiesAtWorst = 10;

// NumPy prepares a call in about 0.25 µs, and CuPy is assumed to take 8. So a line gains nothing
// where calls are this share of its library's time.
constexpr double kMostCallingShare = 0.03;
// A line with few samples is judged by the whole job, which counts as this many of its own.
constexpr double kSamplesOfTheJob = 10;

// The time that one line of the job's code spends in libraries that a GPU has too.
struct LineTime {
  double work_seconds = 0;
  double calling_seconds = 0;
  double seconds_on_gpu = 0;  // for the work
  std::map<ParallelWork, double> seconds_of_kind;
  const StackGroup* longest = nullptr;
};

// The shares of the GPU's peak are assumed. Factorisations have long serial chains.
double Speedup(ParallelWork work, double cores, const GpuProfile& gpu, const CpuProfile& cpu) {
  const auto count = static_cast<std::uint32_t>(std::clamp(std::round(cores), 1.0, 4096.0));
  const double products = gpu.rates.fp64_gflops / BlasOn(cpu, count).fp64_gflops;
  const double memory = gpu.rates.memory_gb_per_s / RatesOn(cpu, count).memory_gb_per_s;
  const std::array speedups{0.2 * products, 0.1 * products, 0.5 * memory,
                            0.8 * products, 0.3 * memory,   0.3 * memory};
  return std::max(1.0, speedups.at(static_cast<std::size_t>(work)));
}

// Adds up the lines that are worth porting, and returns their seconds on the GPU.
double PortLines(const std::map<std::string, LineTime>& lines, double seconds_of_a_sample,
                 const HostProfile& profile, GpuEstimate& estimate) {
  double calling = 0;
  double in_libraries = 0;
  for (const auto& [place, line] : lines) {
    calling += line.calling_seconds;
    in_libraries += line.calling_seconds + line.work_seconds;
  }
  const double prior = kSamplesOfTheJob * seconds_of_a_sample;
  double on_gpu = 0;
  double most = 0;
  for (const auto& [place, line] : lines) {
    if (line.calling_seconds + line.work_seconds <= 0) continue;
    if (line.longest == nullptr ||
        line.calling_seconds + prior * calling / in_libraries >
            kMostCallingShare * (line.calling_seconds + line.work_seconds + prior)) {
      estimate.small_call_seconds += line.calling_seconds + line.work_seconds;
      continue;
    }
    estimate.parallel_seconds += line.work_seconds;
    on_gpu += line.seconds_on_gpu;
    if (line.work_seconds <= most) continue;
    most = line.work_seconds;
    estimate.place = place;
    estimate.main_stack = FramesOf(*line.longest, profile);
    estimate.main_work = std::ranges::max_element(line.seconds_of_kind, {}, [](const auto& one) {
                           return one.second;
                         })->first;
  }
  return on_gpu;
}

}  // namespace

std::optional<GpuEstimate> EstimateGpu(const Run& run, const GpuProfile& gpu,
                                       const CpuProfile& cpu) {
  const HostProfile& profile = run.host_profile;
  const double wall = run.WallSeconds();
  double watched = 0;
  bool has_native = false;
  for (const StackGroup& stack : profile.stacks)
    watched += stack.worker ? 0 : Seconds(stack.time.ns);
  for (const StackFrame& frame : profile.frames) {
    if (run.processes == 0 && frame.module.find("/libcuda.") != std::string::npos)
      return std::nullopt;  // it used a GPU out of sight
    has_native |= !frame.module.empty();
  }
  if (wall < kLeastRunSeconds || profile.samples < kFewestSamples || watched < wall / 2)
    return std::nullopt;

  const StackReader reader(profile);
  GpuEstimate estimate{.framework = FrameworkOf(run)};
  const WorkReader work_reader(profile);
  std::map<std::string, LineTime> lines;
  double unseen = 0;
  for (const StackGroup& stack : profile.stacks) {
    if (stack.worker || stack.time.ns == 0) continue;
    const double seconds = Seconds(stack.time.ns) * std::min(1.0, wall / watched);
    const double cores = Seconds(stack.time.cpu_ns) / Seconds(stack.time.ns);
    const bool threaded = IsThreaded(stack);
    const StackMeaning meaning = reader.Read(stack);
    // What a loader, a compiler or an import does stays on the host.
    if (meaning.activity < HostActivity::kFiles) continue;
    const bool busy = stack.state == ThreadState::kRunning || threaded;
    if (meaning.activity == HostActivity::kFiles || !busy) {
      estimate.waiting_seconds += seconds;
      continue;
    }
    std::optional<ParallelWork> work = work_reader.WorkIn(stack);
    // Without native stacks, threads are the only sign of a library's work.
    if (!work && !has_native && threaded && !stack.frames.empty()) work = ParallelWork::kProducts;
    if (!work && !has_native && (run.resources.cores < 2 || cores > kThreadedCores))
      unseen += seconds;
    LineTime& line = lines[meaning.blamed != nullptr ? DescribeFrame(*meaning.blamed) : ""];
    if (!work) line.calling_seconds += seconds * work_reader.ShareOfCalling(stack);
    if (!work) continue;
    line.work_seconds += seconds;
    line.seconds_of_kind[*work] += seconds;
    line.seconds_on_gpu += seconds / Speedup(*work, cores, gpu, cpu);
    if (line.longest == nullptr || stack.time.ns > line.longest->time.ns) line.longest = &stack;
  }
  if (unseen > wall / 2) return std::nullopt;
  const auto samples = static_cast<double>(profile.samples);
  const double on_gpu = PortLines(lines, wall / samples, profile, estimate);
  const auto bytes = static_cast<double>(run.usage.peak_memory_bytes);
  const double link = CopySeconds(gpu, Direction::kH2d, HostMemory::kPageable, bytes) +
                      CopySeconds(gpu, Direction::kD2h, HostMemory::kPageable, bytes);
  const double start = 1e-6 * gpu.costs.context_us + kLibraryStartSeconds;
  const double rest = std::max(0.0, wall - estimate.parallel_seconds);
  // Of a share that is counted in samples, nine times in ten.
  const double error =
      wall * (1.64 * std::sqrt(rest / wall * (1 - rest / wall) / samples) + 1 / samples);
  estimate.time = {.seconds = rest + on_gpu + link + start,
                   .low = std::max(0.0, rest - error) + on_gpu / kSpread + start / 2,
                   .high = rest + error + on_gpu * kSpread + link * kCopiesAtWorst + 2 * start};
  return estimate;
}

}  // namespace sadvise::model
