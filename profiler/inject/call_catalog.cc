#include "profiler/inject/call_catalog.h"

#include <array>

namespace sadvise {
namespace {

struct Rule {
  std::string_view prefix;
  std::optional<CallKind> kind;
  CopyForm copy = CopyForm::kNone;
  CallEffect effect = CallEffect::kNone;
};

using enum CallKind;
constexpr CopyForm kNoCopy = CopyForm::kNone;

// The first match counts. Names are matched with a trailing underscore, which ends a bare name.
// The copy forms without _v2 take 32-bit parameters, and are only timed.
constexpr std::array kRules = std::to_array<Rule>({
    {"cuLaunchKernel", kLaunch},
    {"cuLaunchCooperativeKernel", kLaunch},
    {"cuGraphLaunch", kGraphLaunch},
    {"cuMemcpyHtoD_v2", kCopy, CopyForm::kUp},
    {"cuMemcpyHtoDAsync_v2", kCopy, CopyForm::kUp},
    {"cuMemcpyDtoH_v2", kCopy, CopyForm::kDown},
    {"cuMemcpyDtoHAsync_v2", kCopy, CopyForm::kDown},
    {"cuMemcpy_", kCopy, CopyForm::kGeneric},
    {"cuMemcpyAsync_", kCopy, CopyForm::kGeneric},
    {"cuMemcpy2D_v2", kCopy, CopyForm::kPlanar},
    {"cuMemcpy2DUnaligned_v2", kCopy, CopyForm::kPlanar},
    {"cuMemcpy2DAsync_v2", kCopy, CopyForm::kPlanar},
    {"cuMemcpyBatchAsync", kCopy, CopyForm::kBatch},
    {"cuMemcpy", kCopy},
    {"cuMemset", kMemset},
    {"cuCtxSynchronize", kWait},
    {"cuStreamSynchronize", kWait},
    {"cuEventSynchronize", kWait},
    {"cuMemAllocManaged", kAllocation, kNoCopy, CallEffect::kAllocatesManaged},
    {"cuMemAlloc_v2", kAllocation, kNoCopy, CallEffect::kAllocates},
    {"cuMemAllocAsync", kAllocation, kNoCopy, CallEffect::kAllocates},
    {"cuMemAllocFromPoolAsync", kAllocation, kNoCopy, CallEffect::kAllocates},
    {"cuMemCreate", kAllocation, kNoCopy, CallEffect::kAllocates},
    {"cuMemAlloc", kAllocation},
    {"cuMemFree", kAllocation, kNoCopy, CallEffect::kReleases},
    {"cuMemRelease_", kAllocation, kNoCopy, CallEffect::kReleases},
    {"cuMemHostAlloc", kAllocation},
    {"cuMemHostRegister", kAllocation},
    {"cuMemHostUnregister", kAllocation, kNoCopy, CallEffect::kReleases},
    {"cuCtxCreate", kSetup},
    {"cuCtxDestroy", kSetup},
    {"cuDevicePrimaryCtxRetain", kSetup},
    {"cuDevicePrimaryCtxRelease", kSetup},
    {"cuDevicePrimaryCtxReset", kSetup},
    {"cuModuleLoad", kSetup},
    {"cuLibraryLoad", kSetup},
    {"cuGraphInstantiate", kSetup},
    {"cuStreamBeginCapture", std::nullopt, kNoCopy, CallEffect::kBeginsCapture},
    {"cuStreamEndCapture", std::nullopt, kNoCopy, CallEffect::kEndsCapture},
    {"cuStreamWaitValue", std::nullopt, kNoCopy, CallEffect::kWaitsOnHost},
    {"cuStreamBatchMemOp", std::nullopt, kNoCopy, CallEffect::kWaitsOnHost},
    {"cuStreamAddCallback", std::nullopt, kNoCopy, CallEffect::kWaitsOnHost},
    {"cuLaunchHostFunc", std::nullopt, kNoCopy, CallEffect::kWaitsOnHost},
    {"cuGraphAddHostNode", std::nullopt, kNoCopy, CallEffect::kWaitsOnHost},
    {"cuWaitExternalSemaphores", std::nullopt, kNoCopy, CallEffect::kWaitsOnHost},
});

}  // namespace

CallTraits TraitsOf(std::string_view driver_function) {
  const std::string name = std::string(driver_function) + "_";
  for (const Rule& rule : kRules) {
    if (name.starts_with(rule.prefix)) {
      return {rule.kind, rule.copy, rule.effect, name.find("Async") != std::string::npos};
    }
  }
  return {};
}

}  // namespace sadvise
