#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Of their time, in bfloat16. An H100's data sheet has 15 times FP32's rate and twice TF32's, of
// which products reach less. Other kernels move half the bytes, but gain casts.
constexpr double kSavedOfFp32 = 0.9;
constexpr double kSavedOfTf32 = 0.4;
constexpr double kSavedOfOthers = 0.2;
constexpr double kLeastFp32Share = 0.2;  // of the kernels' time
// A shorter product is mostly latency.
constexpr double kLongProductSeconds = 30e-6;
// Once kernels are shorter than this, the interpreter sets the pace.
constexpr double kDispatchSeconds = 10e-6;

// As cuBLAS, cuDNN and CUTLASS name their kernels.
bool IsPlainFp32(std::string_view name) {
  if (Contains(name, "tf32") || Contains(name, "tensorop") || Contains(name, "f16")) return false;
  return Contains(name, "sgemm") || Contains(name, "scudnn") || Contains(name, "f32f32_f32f32_f32");
}

std::optional<Finding> FindPlainProducts(const FindingContext& context, RemainingTime& remaining) {
  // Other programs compute in the precision that their science needs.
  const bool pytorch = context.framework == Framework::kPytorch;
  if (!pytorch && context.framework != Framework::kJax) return std::nullopt;
  const Trace& trace = context.trace;
  double fp32 = 0;
  double tf32 = 0;
  double narrow = 0;
  for (const KernelGroup& kernel : trace.top_kernels) {
    const double seconds = Seconds(kernel.tally.ns);
    if (Contains(kernel.name, "f16")) narrow += seconds;
    if (seconds < kLongProductSeconds * static_cast<double>(kernel.tally.count)) continue;
    if (IsPlainFp32(kernel.name)) fp32 += seconds;
    if (Contains(kernel.name, "tf32")) tf32 += seconds;
  }
  const double all = Seconds(trace.kernels.ns) - Seconds(trace.collectives.ns);
  if (fp32 <= kLeastFp32Share * all || all <= 0) return std::nullopt;
  const double others = std::max(0.0, all - fp32 - tf32 - narrow);
  const double saved = std::min(kSavedOfFp32 * fp32 + kSavedOfTf32 * tf32 + kSavedOfOthers * others,
                                all - kDispatchSeconds * static_cast<double>(trace.kernels.count));
  // Kernels that run side by side take less of the wall time than their sum.
  const double alone = std::min(1.0, Seconds(trace.split.kernel_ns) / Seconds(trace.kernels.ns));
  return Finding{
      .saving_seconds = TakeUpTo(remaining.kernel, alone * saved),
      .evidence = "Matrix products run in FP32, without the tensor cores",
      .remedy =
          Format("Try {}. This changes the numerics, so check the results.",
                 pytorch ? R"(torch.autocast("cuda", torch.bfloat16), or bf16=True in a Trainer)"
                         : R"(jax.default_matmul_precision("bfloat16"))")};
}

}  // namespace

const FindingRule kUnusedTensorCores{.name = "unused_tensor_cores",
                                     .short_name = "matrix products in FP32",
                                     .option = SavingOption::kGpu,
                                     .find = FindPlainProducts};

}  // namespace sadvise::model
