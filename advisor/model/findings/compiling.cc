#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// Assumed: a cache still has to be read and checked.
constexpr double kCachedShare = 0.8;
// Every job loads its kernels. Far more than that is the driver compiling PTX.
constexpr double kLeastLoadingShare = 0.25;

constexpr const char* kPtxRemedy =
    "Build for this GPU (nvcc -arch=native), or keep CUDA_CACHE_PATH on a disk that outlives the "
    "job.";
constexpr Wordings kCompilingRemedy{
    .cuda =
        "Keep the compiled code between runs: CUDA_CACHE_PATH on a disk that outlives the job, "
        "or cache=True in Numba.",
    .pytorch =
        "Keep TORCHINDUCTOR_CACHE_DIR on a disk that outlives the job. If shapes vary, pad "
        "them or give torch.compile dynamic=True.",
    .cupy = "Keep CUPY_CACHE_DIR on a disk that outlives the job, and make each kernel once.",
    .jax =
        "Set JAX_COMPILATION_CACHE_DIR. Call jax.jit once, outside the loop, and keep shapes "
        "steady.",
    .openmp = kPtxRemedy,
    .openacc = kPtxRemedy};

std::optional<Finding> FindCompiling(const FindingContext& context, RemainingTime& remaining) {
  const CauseTotal compiling = remaining.TotalOf(HostActivity::kCompiling);
  const double loading =
      remaining.loading > kLeastLoadingShare * context.run.WallSeconds() ? remaining.loading : 0;
  if (loading > compiling.seconds) {
    return Finding{.saving_seconds = Take(remaining.loading, kCachedShare),
                   .evidence = Format("First launches take {} to load or compile their kernels",
                                      FormatDuration(loading)),
                   .place = context.PlaceOf(CallKind::kLaunch),
                   .remedy = kPtxRemedy};
  }
  return Finding{
      .saving_seconds = remaining.TakeFromHost(kCachedShare * compiling.seconds),
      .evidence = Format("The GPU waits {} for a compiler", FormatDuration(compiling.seconds)),
      .place = compiling.largest.place,
      .remedy = kCompilingRemedy.For(context.framework)};
}

}  // namespace

const FindingRule kCompiling{.name = "compiling",
                             .short_name = "compiling while the GPU waits",
                             .needs = Signal::kSampler,
                             .option = SavingOption::kGpu,
                             .find = FindCompiling};

}  // namespace sadvise::model
