#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "advisor/model/stack_frames.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// Less is not worth porting a program, nor a GPU's price.
constexpr double kLeastSpeedup = 2;

// In the order of ParallelWork.
constexpr std::array kWorkNames{
    "tensor operations",          "linear algebra", "FFTs", "linear algebra",
    "operations on whole arrays", "parallel loops"};

// Libraries that have their own way to a GPU.
struct Way {
  FrameMark library;
  const char* remedy;
};
constexpr auto kWays = std::to_array<Way>(
    {{{"onnxruntime", ""},
      "Install onnxruntime-gpu, ask for its CUDAExecutionProvider, and submit with --gpus=1."},
     {{"/libOpenMM", ""}, "Choose OpenMM's CUDA platform, and submit with --gpus=1."},
     {{"sklearn/", ""},
      "If cuML has that estimator or function, use it (python -m cuml.accel) and submit with "
      "--gpus=1."},
     {{"pandas/", ""},
      "Use cuDF for those tables (python -m cudf.pandas), and submit with --gpus=1."},
     {{"skimage/", ""},
      "Use cuCIM (cucim.skimage) on CuPy's arrays there, and submit with --gpus=1."}});

const char* Remedy(const GpuEstimate& estimate, const HostProfile& profile) {
  const auto has = [&](const FrameMark& mark) {
    return std::ranges::any_of(estimate.main_stack, [&](const StackFrame& frame) {
      return mark.Matches(frame) && !IsOwnLine(frame);
    });
  };
  for (const Way& way : kWays) {
    if (has(way.library)) return way.remedy;
  }
  const bool compiled_loop =
      estimate.main_work == ParallelWork::kLoops && has({"[generated code]", ""});
  if (compiled_loop && estimate.framework != Framework::kJax) {
    return "Make the parallel loop that this line calls a kernel (cuda.jit in Numba), keep its "
           "arrays on the GPU, and submit "
           "with --gpus=1.";
  }
  if (estimate.main_work == ParallelWork::kTensors && estimate.framework == Framework::kPytorch)
    return R"(Move the model and its data with .to("cuda"), and submit with --gpus=1.)";
  if ((estimate.main_work == ParallelWork::kTensors || compiled_loop) &&
      estimate.framework == Framework::kJax)
    return R"(Install "jax[cuda]", and submit with --gpus=1: JAX then uses the GPU by itself.)";
  if (std::ranges::any_of(profile.frames,
                          [](const StackFrame& frame) { return frame.module.empty(); }) &&
      estimate.main_work != ParallelWork::kLoops) {
    return "Use CuPy (cupy, cupyx.scipy) in place of NumPy and SciPy there, keep the arrays on the "
           "GPU, and submit with --gpus=1.";
  }
  return estimate.main_work == ParallelWork::kLoops
             ? "Use the application's GPU build if it has one, or offload those loops with omp "
               "target."
             : "Use the application's GPU build if it has one, or call cuBLAS, cuSOLVER or cuFFT "
               "there.";
}

std::optional<Finding> FindParallelWork(const FindingContext& context,
                                        RemainingTime& /*remaining*/) {
  const GpuEstimate* estimate = context.on_gpu;
  const double wall = context.run.WallSeconds();
  if (estimate == nullptr || kLeastSpeedup * estimate->time.seconds > wall) return std::nullopt;
  return Finding{.saving_seconds = wall - estimate->time.seconds,
                 .evidence = Format("A GPU would speed up {} of its work, such as the {}",
                                    FormatDuration(estimate->parallel_seconds),
                                    kWorkNames.at(static_cast<std::size_t>(estimate->main_work))),
                 .place = estimate->place,
                 .remedy = Remedy(*estimate, context.run.host_profile)};
}

}  // namespace

const FindingRule kOffload{.name = "offload",
                           .short_name = "a GPU would do better",
                           .needs = Signal::kSampler,
                           .option = SavingOption::kGpu,
                           .find = FindParallelWork};

}  // namespace sadvise::model
