#include "profiler/inject/cupti/nvtx_ranges.h"

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <cstring>

namespace sadvise::inject::cupti {
namespace {

constexpr int kMaxDepth = 16;

struct RangeStack {
  int depth;
  std::array<std::array<char, 64>, kMaxDepth> names;
};
thread_local RangeStack ranges;

int Push(const char* name) noexcept {
  if (ranges.depth < kMaxDepth) {
    auto& slot = ranges.names[static_cast<std::size_t>(ranges.depth)];
    std::strncpy(slot.data(), name != nullptr ? name : "", slot.size() - 1);
  }
  return ranges.depth++;
}

int PushWide(const wchar_t* /*name*/) noexcept { return Push(""); }

int PushEx(const nvtxEventAttributes_t* event) noexcept {
  const bool ascii = event != nullptr && event->messageType == NVTX_MESSAGE_TYPE_ASCII;
  return Push(ascii ? event->message.ascii : "");
}

int Pop() noexcept { return ranges.depth > 0 ? --ranges.depth : -1; }

int PushInDomain(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* event) noexcept {
  return PushEx(event);
}

int PopInDomain(nvtxDomainHandle_t /*domain*/) noexcept { return Pop(); }

template <typename Handler>
void Install(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module, unsigned id,
             Handler* handler) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks.GetModuleFunctionTable(module, &table, &size) != 0 && id < size) {
    *table[id] = reinterpret_cast<NvtxFunctionPointer>(handler);
  }
}

}  // namespace

bool InstallNvtxHandlers(NvtxExportTableGetter get_table) {
  const auto* table = static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  if (table == nullptr) return false;
  Install(*table, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushA, Push);
  Install(*table, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushW, PushWide);
  Install(*table, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushEx, PushEx);
  Install(*table, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePop, Pop);
  Install(*table, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePushEx, PushInDomain);
  Install(*table, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePop, PopInDomain);
  return true;
}

std::string CurrentNvtxRange() {
  if (ranges.depth == 0) return "";
  return ranges.names[static_cast<std::size_t>(std::min(ranges.depth, kMaxDepth) - 1)].data();
}

}  // namespace sadvise::inject::cupti
