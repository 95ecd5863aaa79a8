#include "advisor/import/call_kinds.h"

#include <algorithm>
#include <array>

namespace sadvise::importer {
namespace {

using enum CallKind;

// How a name starts, once the library's prefix is off.
constexpr auto kStems = std::to_array<std::pair<std::string_view, CallKind>>({
    {"LaunchKernel", kLaunch},
    {"LaunchCooperativeKernel", kLaunch},
    {"Launch_", kLaunch},
    {"ModuleLaunch", kLaunch},
    {"ExtModuleLaunch", kLaunch},
    {"ExtLaunch", kLaunch},
    {"GraphLaunch", kGraphLaunch},
    {"Memcpy", kCopy},
    {"Memset", kMemset},
    {"StreamSynchronize", kWait},
    {"EventSynchronize", kWait},
    {"DeviceSynchronize", kWait},
    {"ThreadSynchronize", kWait},
    {"CtxSynchronize", kWait},
    {"Malloc", kAllocation},
    {"Free", kAllocation},
    {"HostAlloc", kAllocation},
    {"HostMalloc", kAllocation},
    {"HostFree", kAllocation},
    {"HostRegister", kAllocation},
    {"HostUnregister", kAllocation},
    {"MemAlloc", kAllocation},
    {"MemFree", kAllocation},
    {"MemCreate", kAllocation},
    {"MemRelease", kAllocation},
    {"MemHostAlloc", kAllocation},
    {"MemHostRegister", kAllocation},
    {"MemHostUnregister", kAllocation},
    {"CtxCreate", kSetup},
    {"CtxDestroy", kSetup},
    {"DevicePrimaryCtxRe", kSetup},  // retain, release, reset
    {"DeviceReset", kSetup},
    {"ModuleLoad", kSetup},
    {"LibraryLoad", kSetup},
    {"GraphInstantiate", kSetup},
});

}  // namespace

std::optional<CallKind> KindOfCall(std::string_view function) {
  const std::string_view stem(
      std::ranges::find_if(function, [](char letter) { return letter >= 'A' && letter <= 'Z'; }),
      function.end());
  for (const auto& [start, kind] : kStems) {
    if (stem.starts_with(start)) return kind;
  }
  return std::nullopt;
}

std::optional<bool> BeginsCapture(std::string_view function) {
  if (function.find("StreamBeginCapture") != function.npos) return true;
  if (function.find("StreamEndCapture") != function.npos) return false;
  return std::nullopt;
}

bool Releases(std::string_view function) {
  return std::ranges::any_of(Names("Free", "MemRelease", "Unregister"), [&](std::string_view word) {
    return function.find(word) != function.npos;
  });
}

}  // namespace sadvise::importer
