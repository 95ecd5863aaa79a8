#include "advisor/model/host_activity.h"

#include <algorithm>

#include "advisor/model/stack_frames.h"

namespace sadvise::model {
namespace {

using enum HostActivity;

constexpr auto kLoaders = std::to_array<FrameMark>({{"torch/utils/data/", ""},
                                                    {"", "enumerate(DataLoader)"},
                                                    {"tensorflow/python/data/", ""},
                                                    {"grain/_src/", ""},
                                                    {"nvidia/dali/", ""}});
constexpr auto kCompilers =
    std::to_array<FrameMark>({{"torch/_dynamo/convert_frame", ""},
                              {"torch/_inductor/", "compile_fx"},
                              {"torch/_inductor/", "codegen_and_compile"},
                              {"torch/_inductor/async_compile", ""},
                              {"torch/_inductor/", "autotune"},
                              {"torch/utils/cpp_extension", ""},
                              {"", "(dynamo_timed)"},
                              {"triton/compiler/", "compile"},
                              {"triton/runtime/autotuner", "_bench"},
                              {"jax/_src/compiler", ""},
                              {"jax/_src/interpreters/partial_eval", "trace_to"},
                              {"jax/_src/interpreters/mlir", ""},
                              {"numba/core/compiler", ""},
                              {"numba/", "_compile_for_args"},
                              {"cupy/cuda/compiler", ""},
                              {"/libnvrtc", ""},
                              {"/libnvJitLink", ""},
                              {"/libnvidia-ptxjitcompiler", ""},
                              {"/libnvidia-nvvm", ""},
                              {"/ptxas", ""},
                              {"/cicc", ""}});
constexpr auto kStarters = std::to_array<FrameMark>({{"<frozen importlib", ""},
                                                     {"torch/cuda/", "_lazy_init"},
                                                     {"torch/distributed/", "init_process_group"},
                                                     {"jax/_src/xla_bridge", ""},
                                                     {"/ld-linux", ""},
                                                     {"", "MPI_Init"}});
constexpr auto kQueriers = std::to_array<FrameMark>({{"", "mem_get_info"},
                                                     {"torch/cuda/", "memory_stats"},
                                                     {"torch/cuda/", "memory_summary"},
                                                     {"torch/cuda/", "get_device_properties"},
                                                     {"pynvml", ""},
                                                     {"GPUtil/", ""},
                                                     {"/libnvidia-ml", ""},
                                                     {"", "MemGetInfo"},
                                                     {"", "cudaGetDevice"},
                                                     {"", "cudaDeviceGet"},
                                                     {"", "cuDeviceGet"},
                                                     {"", "hipGetDevice"},
                                                     {"", "hipDeviceGet"},
                                                     {"", "PointerGetAttribute"},
                                                     {"", "FuncGetAttribute"}});
constexpr auto kFileLibraries = std::to_array<FrameMark>({{"torch/serialization", ""},
                                                          {"torch/distributed/checkpoint/", ""},
                                                          {"safetensors/", ""},
                                                          {"orbax/", ""},
                                                          {"npyio", ""},
                                                          {"pandas/io/", ""},
                                                          {"h5py/", ""},
                                                          {"/shutil.py", ""},
                                                          {"/libhdf5", ""},
                                                          {"/libnetcdf", ""}});
constexpr auto kMessengers = std::to_array<FrameMark>({{"torch/distributed/distributed_c10d", ""},
                                                       {"mpi4py/", ""},
                                                       {"/libmpi", ""},
                                                       {"/libopen-pal", ""},
                                                       {"/libucp", ""}});
constexpr auto kOptimizers =
    std::to_array<FrameMark>({{"torch/optim/", ""}, {"", "Optimizer.step"}});
// Lightning and LBFGS run the whole step inside the optimizer's.
constexpr auto kClosures =
    std::to_array<FrameMark>({{"", "closure"}, {"torch/nn/", ""}, {"torch/autograd/", ""}});
// Arithmetic on CPUs, even where a library for GPUs called it.
constexpr auto kCpuLibraries = std::to_array<FrameMark>(
    {{"/libgomp", ""}, {"/libiomp", ""}, {"/libomp.", ""}, {"/libmkl", ""}, {"openblas", ""}});
constexpr auto kGpuLibraries = std::to_array<FrameMark>({{"torch/", ""},
                                                         {"cupy", ""},
                                                         {"jax/", ""},
                                                         {"jaxlib/", ""},
                                                         {"xla_cuda", ""},
                                                         {"numba/cuda/", ""},
                                                         {"triton/", ""},
                                                         {"openmm/", "step"},
                                                         {"/libtorch", ""},
                                                         {"/libc10", ""},
                                                         {"/libcuda", ""},
                                                         {"/libcublas", ""},
                                                         {"/libcudnn", ""},
                                                         {"/libcufft", ""},
                                                         {"/libcusolver", ""},
                                                         {"/libcusparse", ""},
                                                         {"/libnccl", ""},
                                                         {"", "Synchronize"}});

struct Family {
  HostActivity activity;
  std::span<const FrameMark> marks;
};
constexpr auto kFamilies = std::to_array<Family>({{kLoadingData, kLoaders},
                                                  {kCompiling, kCompilers},
                                                  {kStartingUp, kStarters},
                                                  {kQueries, kQueriers},
                                                  {kFiles, kFileLibraries},
                                                  {kRanks, kMessengers},
                                                  {kOptimizer, kOptimizers},
                                                  {kOwnWork, kCpuLibraries},
                                                  {kGpuWork, kGpuLibraries}});

// Far more than an interpreter takes to prepare one.
constexpr std::uint64_t kMostNsForALaunch = 1'000'000;

bool IsRange(const StackFrame& frame) {
  return frame.module.empty() && frame.file.empty() && !frame.function.starts_with('<');
}

bool CallsBack(HostActivity activity) { return activity <= kCompiling; }

}  // namespace

StackReader::StackReader(const HostProfile& profile, bool had_gpu)
    : profile_(profile), had_gpu_(had_gpu) {
  for (const StackFrame& frame : profile.frames) {
    FrameFacts& facts = facts_.emplace_back(FrameFacts{.own = IsOwnLine(frame)});
    const auto* family = std::ranges::find_if(
        kFamilies, [&](const Family& one) { return MatchesAny(one.marks, frame); });
    if (family == kFamilies.end()) continue;
    // A copy of PyTorch may lie anywhere, and so may a project with "torch" in its name.
    if (facts.own && family->activity >= kOwnWork) continue;
    if (!had_gpu && (family->activity == kGpuWork || family->activity == kOptimizer)) continue;
    facts = {.own = false, .activity = family->activity};
  }
}

// A function of the program itself, or a range that its author named.
const StackFrame* StackReader::BestName(const StackGroup& stack) const {
  for (auto at = stack.frames.rbegin(); at != stack.frames.rend(); ++at) {
    const StackFrame& frame = profile_.frames[*at];
    const bool of_cuda = facts_[*at].activity == kQueries || frame.function.starts_with("cuda");
    if ((frame.offset != 0 || IsRange(frame)) && !of_cuda && !frame.function.empty() &&
        !frame.function.starts_with("__") && frame.function != "_start" &&
        frame.function.find("Py") > 1)
      return &frame;
  }
  return nullptr;
}

StackMeaning StackReader::Read(const StackGroup& stack) const {
  StackMeaning meaning;
  const StackFrame* innermost_of_python = nullptr;
  for (const std::uint32_t index : stack.frames) {
    const FrameFacts& facts = facts_[index];
    const StackFrame& frame = profile_.frames[index];
    if (frame.module.empty()) innermost_of_python = &frame;
    if (meaning.activity == kOptimizer && facts.activity != kOptimizer &&
        (IsRange(frame) || MatchesAny(kClosures, frame)))
      meaning = {.blamed = meaning.blamed};
    if (facts.own) meaning = {.blamed = &frame};
    if (!facts.activity) continue;
    // Importing a compiler is no compiling.
    if (meaning.called != nullptr &&
        (meaning.activity == kStartingUp || meaning.activity <= *facts.activity))
      continue;
    meaning.activity = *facts.activity;
    meaning.called = &frame;
    if (CallsBack(meaning.activity)) break;
  }
  if (meaning.blamed == nullptr) meaning.blamed = BestName(stack);
  // Of a stripped program, only the name is known.
  if (meaning.blamed == nullptr && !had_gpu_) {
    for (const std::uint32_t index : stack.frames) {
      const StackFrame& frame = profile_.frames[index];
      if (frame.offset != 0 && frame.function.empty()) meaning.blamed = &frame;
    }
  }
  const bool drives_gpu =
      had_gpu_ && (stack.time.gpu_idle_ns < stack.time.launches * kMostNsForALaunch ||
                   (innermost_of_python != nullptr && innermost_of_python->calls_gpu));
  if (stack.state == ThreadState::kFile && meaning.activity > kFiles) {
    meaning.activity = kFiles;
  } else if (meaning.called == nullptr && drives_gpu) {
    meaning.activity = kGpuWork;
  } else if (meaning.called == nullptr && stack.state != ThreadState::kRunning) {
    meaning.activity = kWaiting;
  }
  return meaning;
}

}  // namespace sadvise::model
