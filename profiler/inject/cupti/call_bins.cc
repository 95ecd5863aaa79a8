#include "profiler/inject/cupti/call_bins.h"

#include <cuda.h>

#include <algorithm>
#include <bit>

#include "common/reduce/activity.h"

namespace sadvise::inject::cupti {
namespace {

std::size_t BinOfLaunch(Word kernel, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const auto bits = static_cast<std::size_t>(std::bit_width(std::uint64_t{x} * y * z));
  return reduce::bins::Of(std::min(bits, reduce::bins::kGridRows - 1), kernel);
}

std::size_t BinOfCopy(CopyForm form, const Arguments& arguments) {
  const bool linear =
      form == CopyForm::kUp || form == CopyForm::kDown || form == CopyForm::kGeneric;
  const auto bits = static_cast<std::uint64_t>(linear ? std::bit_width(arguments[2]) : 0);
  return reduce::bins::Of(reduce::bins::kCopyRow, bits << 8 | static_cast<std::uint64_t>(form));
}

}  // namespace

std::size_t BinOf(const CallTraits& call, const Arguments& arguments) {
  if (call.launch == LaunchForm::kPlain) {
    const auto side = [&](std::size_t i) { return static_cast<std::uint32_t>(arguments[i]); };
    return BinOfLaunch(arguments[0], side(1), side(2), side(3));
  }
  if (call.launch == LaunchForm::kConfigured && arguments[0] != 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): arguments are kept as integers
    const auto& config = *reinterpret_cast<const CUlaunchConfig*>(arguments[0]);
    return BinOfLaunch(arguments[1], config.gridDimX, config.gridDimY, config.gridDimZ);
  }
  if (call.kind == CallKind::kCopy) return BinOfCopy(call.copy, arguments);
  if (call.kind == CallKind::kMemset) return reduce::bins::Of(reduce::bins::kMemsetRow, 0);
  return reduce::bins::Of(reduce::bins::kGraphRow, arguments[0]);
}

}  // namespace sadvise::inject::cupti
