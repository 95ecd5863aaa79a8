#include "advisor/model/gpu_estimate.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "advisor/model/curves.h"
#include "advisor/model/host_activity.h"
#include "advisor/model/stack_frames.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr std::uint64_t kFewestSamples = 10;
constexpr double kThreadedCores = 1.5;
constexpr double kLibraryStartSeconds = 0.5;  // assumed: loading cuBLAS and its like
// Assumed: the factor by which the time on the GPU may be off, and the copies be more.
constexpr double kSpread = 4;
constexpr double kCopiesAtWorst = 10;

constexpr auto kTensorMarks = std::to_array<FrameMark>({{"/libtorch_cpu", ""},
                                                        {"torch/nn/", ""},
                                                        {"torch/autograd/", ""},
                                                        {"jaxlib/", ""},
                                                        {"/libtensorflow", ""},
                                                        {"/libdnnl", ""}});
constexpr auto kFactorisationMarks = std::to_array<FrameMark>({{"numpy/linalg/", ""},
                                                               {"scipy/linalg/", ""},
                                                               {"/liblapack", ""},
                                                               {"", "getrf"},
                                                               {"", "potrf"},
                                                               {"", "geqrf"},
                                                               {"", "syev"},
                                                               {"", "heev"},
                                                               {"", "gesdd"},
                                                               {"", "gesvd"}});
constexpr auto kFftMarks = std::to_array<FrameMark>(
    {{"numpy/fft/", ""}, {"scipy/fft/", ""}, {"pocketfft", ""}, {"/libfftw3", ""}, {"", "fftw_"}});
constexpr auto kProductMarks = std::to_array<FrameMark>(
    {{"openblas", ""}, {"/libmkl", ""}, {"/libblas", ""}, {"/libblis", ""}, {"", "gemm"}});
// NumPy's inner loops. Time elsewhere in NumPy is the cost of calls on small arrays.
constexpr auto kArrayMarks = std::to_array<FrameMark>({{"_multiarray_umath", "DOUBLE_"},
                                                       {"_multiarray_umath", "FLOAT_"},
                                                       {"_multiarray_umath", "simd"},
                                                       {"_multiarray_umath", "__svml"},
                                                       {"_multiarray_umath", "_contig"}});
// In the order of ParallelWork.
constexpr std::array<std::span<const FrameMark>, 6> kMarks{
    kTensorMarks, kFactorisationMarks, kFftMarks, kProductMarks, kArrayMarks, kOpenMpMarks};

// Where these libraries compute. The rest of their time goes on calls, which a GPU makes no faster.
constexpr auto kKernelMarks = std::to_array<FrameMark>({{"[generated code]", ""},
                                                        {"/libdnnl", ""},
                                                        {"/liblapack", ""},
                                                        {"jaxlib/", ""},
                                                        {"/libtensorflow", ""},
                                                        {"fft", ""},
                                                        {"", "dnnl"},
                                                        {"", "mkl_"},
                                                        {"", "AVX"},
                                                        {"", "vectorized"},
                                                        {"", "Sleef"},
                                                        {"", "_kernel"}});

bool EndsInOverhead(const StackGroup& stack, const HostProfile& profile) {
  const StackFrame& last = profile.frames[stack.frames.back()];
  const bool from_python = profile.frames[stack.frames.front()].module.empty();
  const bool in_parallel_loop = std::ranges::any_of(stack.frames, [&](std::uint32_t index) {
    return MatchesAny(kOpenMpMarks, profile.frames[index]);
  });
  // A library's kernels are seldom exported, and so have no name. Its other threads show that this
  // is one of them.
  const bool in_nameless_kernel =
      last.function.empty() && MatchesAny(kTensorMarks, last) &&
      Seconds(stack.time.own_cpu_ns) > kThreadedCores * Seconds(stack.time.ns);
  return from_python && !in_parallel_loop && !in_nameless_kernel && !last.module.empty() &&
         !MatchesAny(kKernelMarks, last) && !MatchesAny(kProductMarks, last) &&
         !MatchesAny(kArrayMarks, last);
}

std::optional<ParallelWork> WorkIn(const StackGroup& stack, const HostProfile& profile) {
  for (std::size_t kind = 0; kind < kMarks.size(); ++kind) {
    const auto marked = [&](std::uint32_t index) {
      return MatchesAny(kMarks.at(kind), profile.frames[index]);
    };
    if (std::ranges::none_of(stack.frames, marked)) continue;
    const auto work = static_cast<ParallelWork>(kind);
    if (work < ParallelWork::kProducts && EndsInOverhead(stack, profile)) return std::nullopt;
    return work;
  }
  return std::nullopt;
}

// The shares of the GPU's peak are assumed. Factorisations have long serial chains.
double Speedup(ParallelWork work, double cores, const GpuProfile& gpu, const CpuProfile& cpu) {
  const auto count = static_cast<std::uint32_t>(std::clamp(std::round(cores), 1.0, 4096.0));
  const double products = gpu.rates.fp64_gflops / BlasOn(cpu, count).fp64_gflops;
  const double memory = gpu.rates.memory_gb_per_s / RatesOn(cpu, count).memory_gb_per_s;
  const std::array speedups{0.2 * products, 0.1 * products, 0.5 * memory,
                            0.8 * products, 0.3 * memory,   0.3 * memory};
  return std::max(1.0, speedups.at(static_cast<std::size_t>(work)));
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
  std::map<std::pair<ParallelWork, std::string>, double> seconds_of_place;
  double on_gpu = 0;
  double unseen = 0;
  for (const StackGroup& stack : profile.stacks) {
    if (stack.worker || stack.time.ns == 0) continue;
    const double seconds = Seconds(stack.time.ns) * std::min(1.0, wall / watched);
    const double cores = Seconds(stack.time.cpu_ns) / Seconds(stack.time.ns);
    const bool threaded = Seconds(stack.time.own_cpu_ns) > kThreadedCores * Seconds(stack.time.ns);
    const StackMeaning meaning = reader.Read(stack);
    // What a loader, a compiler or an import does stays on the host.
    if (meaning.activity < HostActivity::kFiles) continue;
    const bool busy = stack.state == ThreadState::kRunning || threaded;
    if (meaning.activity == HostActivity::kFiles || !busy) {
      estimate.waiting_seconds += seconds;
      continue;
    }
    std::optional<ParallelWork> work = WorkIn(stack, profile);
    // Without native stacks, threads are the only sign of a library's work.
    if (!work && !has_native && threaded && !stack.frames.empty()) work = ParallelWork::kProducts;
    if (!work && !has_native && (run.resources.cores < 2 || cores > kThreadedCores))
      unseen += seconds;
    if (!work) continue;
    estimate.parallel_seconds += seconds;
    on_gpu += seconds / Speedup(*work, cores, gpu, cpu);
    seconds_of_place[{*work, meaning.blamed != nullptr ? DescribeFrame(*meaning.blamed) : ""}] +=
        seconds;
  }
  if (unseen > wall / 2) return std::nullopt;
  if (!seconds_of_place.empty()) {
    std::tie(estimate.main_work, estimate.place) =
        std::ranges::max_element(seconds_of_place, {}, [](const auto& one) {
          return one.second;
        })->first;
  }
  const auto bytes = static_cast<double>(run.usage.peak_memory_bytes);
  const double link = CopySeconds(gpu, Direction::kH2d, HostMemory::kPageable, bytes) +
                      CopySeconds(gpu, Direction::kD2h, HostMemory::kPageable, bytes);
  const double start = 1e-6 * gpu.costs.context_us + kLibraryStartSeconds;
  const double rest = std::max(0.0, wall - estimate.parallel_seconds);
  // Of a share that is counted in samples, nine times in ten.
  const auto samples = static_cast<double>(profile.samples);
  const double error =
      wall * (1.64 * std::sqrt(rest / wall * (1 - rest / wall) / samples) + 1 / samples);
  estimate.time = {.seconds = rest + on_gpu + link + start,
                   .low = std::max(0.0, rest - error) + on_gpu / kSpread + start / 2,
                   .high = rest + error + on_gpu * kSpread + link * kCopiesAtWorst + 2 * start};
  return estimate;
}

}  // namespace sadvise::model
