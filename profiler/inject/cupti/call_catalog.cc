#include "profiler/inject/cupti/call_catalog.h"

#include <array>

namespace sadvise::inject::cupti {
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
    {"cuCtxCreate", kSetup, kNoCopy, CallEffect::kCreatesContext},
    {"cuGLCtxCreate", kSetup, kNoCopy, CallEffect::kCreatesContext},
    {"cuVDPAUCtxCreate", kSetup, kNoCopy, CallEffect::kCreatesContext},
    {"cuCtxDestroy", kSetup, kNoCopy, CallEffect::kDestroysContext},
    {"cuCtxDetach", kSetup, kNoCopy, CallEffect::kDestroysContext},
    {"cuDevicePrimaryCtxRetain", kSetup, kNoCopy, CallEffect::kRetainsPrimary},
    {"cuDevicePrimaryCtxRelease", kSetup},
    {"cuDevicePrimaryCtxReset", kSetup},
    {"cuModuleLoad", kSetup, kNoCopy, CallEffect::kLoadsCode},
    {"cuLibraryLoad", kSetup, kNoCopy, CallEffect::kLoadsCode},
    {"cuGraphInstantiate", kSetup, kNoCopy, CallEffect::kMakesGraph},
    {"cuStreamBeginCapture", std::nullopt, kNoCopy, CallEffect::kBeginsCapture},
    {"cuStreamEndCapture", std::nullopt, kNoCopy, CallEffect::kEndsCapture},
    {"cuStreamWaitValue", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuStreamBatchMemOp", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuStreamAddCallback", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuLaunchHostFunc", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuMemPrefetch", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuStreamWaitEvent", std::nullopt, kNoCopy, CallEffect::kQueues},  // perhaps another process's
    {"cuCtxWaitEvent", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuGreenCtxWaitEvent", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuLaunch_", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuLaunchGrid", std::nullopt, kNoCopy, CallEffect::kQueues},
    {"cuWaitExternalSemaphores", std::nullopt, kNoCopy, CallEffect::kQueues},
});

LaunchForm LaunchFormOf(std::string_view name) {
  if (name.starts_with("cuLaunchKernelEx_")) return LaunchForm::kConfigured;
  const bool plain =
      name.starts_with("cuLaunchKernel_") || name.starts_with("cuLaunchCooperativeKernel_");
  return plain ? LaunchForm::kPlain : LaunchForm::kNone;
}

std::optional<Direction> DirectionOf(std::string_view name, CopyForm form) {
  if (form == CopyForm::kUp) return Direction::kH2d;
  if (form == CopyForm::kDown) return Direction::kD2h;
  if (name.starts_with("cuMemcpyDtoD_v2") || name.starts_with("cuMemcpyDtoDAsync_v2"))
    return Direction::kD2d;
  return std::nullopt;
}

}  // namespace

CallTraits TraitsOf(std::string_view driver_function) {
  const std::string name = std::string(driver_function) + "_";
  for (const Rule& rule : kRules) {
    if (name.starts_with(rule.prefix)) {
      return {rule.kind,          rule.copy,
              rule.effect,        name.find("Async") != std::string::npos,
              LaunchFormOf(name), DirectionOf(name, rule.copy)};
    }
  }
  return {};
}

}  // namespace sadvise::inject::cupti
