#include "plugin/remedies/call_roles.h"

#include <array>
#include <string>

#include "common/base/text.h"

namespace sadvise::remedies {
namespace {

struct Rule {
  std::string_view prefix;
  Role role;
  std::uint8_t addresses = 0;
};

using enum Role;

// The first match counts. Names are matched with a trailing underscore, which ends a bare name. The
// forms without _v2 take 32-bit parameters, and are left alone.
constexpr std::array kRules = std::to_array<Rule>({
    {"cuMemcpyHtoD_v2_", kUpload, 0b01},
    {"cuMemcpyHtoDAsync_v2_", kUpload, 0b01},
    {"cuMemcpyDtoH_v2_", kDownload, 0b10},
    {"cuMemcpyDtoHAsync_v2_", kDownload, 0b10},
    {"cuMemcpy_", kEitherCopy, 0b11},
    {"cuMemcpyAsync_", kEitherCopy, 0b11},
    {"cuStreamBeginCapture", kBeginsCapture},
    {"cuStreamEndCapture", kEndsCapture},
    {"cuMemAlloc_v2_", kAllocate},
    {"cuMemFree_v2_", kFree},
    {"cuMemGetInfo_v2_", kTellsFreeMemory},
    {"cuMemcpyDtoD", kNamesMemory, 0b11},
    {"cuMemset", kNamesMemory, 0b1},
    {"cuMemFreeAsync_", kNamesMemory, 0b1},
    {"cuMemGetAddressRange_v2_", kNamesMemory, 0b100},
    {"cuPointerGetAttribute_", kNamesMemory, 0b100},
    {"cuPointerGetAttributes_", kNamesMemory, 0b1000},
    {"cuIpcGetMemHandle_", kSharesMemory, 0b10},
    {"cuMemGetHandleForAddressRange_", kSharesMemory, 0b10},
    {"cuPointerSetAttribute_", kSharesMemory, 0b100},
    {"cuCtxEnablePeerAccess_", kSharesMemory},
    {"cuCtxCreate", kMakesContext},
    {"cuGreenCtxCreate", kMakesContext},
    {"cuDevicePrimaryCtxRetain", kMakesContext},
    {"cuCtxDestroy", kDestroysContext},
    {"cuMemAlloc", kNeedsMemory},
    {"cuMemCreate_", kNeedsMemory},
    {"cuArrayCreate", kNeedsMemory},
    {"cuArray3DCreate", kNeedsMemory},
    {"cuMipmappedArrayCreate", kNeedsMemory},
    {"cuModuleLoad", kNeedsMemory},
    {"cuLibraryLoad", kNeedsMemory},
    {"cuGraphInstantiate", kNeedsMemory},
    {"cuGraphUpload", kNeedsMemory},
    {"cuGraphLaunch", kNeedsMemory},
    {"cuLaunchKernel", kNeedsMemory},  // for its threads' local memory
    {"cuCtxSetLimit_", kNeedsMemory},
});

}  // namespace

std::optional<CallRole> RoleOf(std::string_view driver_function) {
  const std::string name = std::string(driver_function) + "_";
  for (const Rule& rule : kRules) {
    if (name.starts_with(rule.prefix)) {
      return CallRole{rule.role, rule.addresses, Contains(name, "Async"),
                      Contains(name, "_ptds_") || Contains(name, "_ptsz_")};
    }
  }
  return std::nullopt;
}

}  // namespace sadvise::remedies
