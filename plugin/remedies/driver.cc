#include "plugin/remedies/driver.h"

#include <array>

#include "common/base/dynamic_symbol.h"

namespace sadvise::remedies {

std::optional<Driver> Driver::Of(void* library) {
  Driver driver;
  const bool bound =
      Bind(library, "cuCtxGetCurrent", driver.get_context) &&
      Bind(library, "cuCtxPushCurrent_v2", driver.push_context) &&
      Bind(library, "cuCtxPopCurrent_v2", driver.pop_context) &&
      Bind(library, "cuCtxSynchronize", driver.synchronise_context) &&
      Bind(library, "cuCtxGetDevice", driver.get_device) &&
      Bind(library, "cuDeviceGetAttribute", driver.get_device_attribute) &&
      Bind(library, "cuPointerGetAttributes", driver.get_pointer_attributes) &&
      Bind(library, "cuMemGetAddressRange_v2", driver.get_range) &&
      Bind(library, "cuMemGetInfo_v2", driver.get_free_memory) &&
      Bind(library, "cuStreamGetCtx", driver.get_context_of_stream) &&
      Bind(library, "cuStreamIsCapturing", driver.is_capturing) &&
      Bind(library, "cuThreadExchangeStreamCaptureMode", driver.exchange_capture_mode) &&
      Bind(library, "cuStreamQuery", driver.query_stream) &&
      Bind(library, "cuStreamSynchronize", driver.synchronise_stream) &&
      Bind(library, "cuEventCreate", driver.create_event) &&
      Bind(library, "cuEventRecord", driver.record_event) &&
      Bind(library, "cuEventQuery", driver.query_event) &&
      Bind(library, "cuEventSynchronize", driver.synchronise_event) &&
      Bind(library, "cuMemHostAlloc", driver.allocate_pinned) &&
      Bind(library, "cuMemAlloc_v2", driver.allocate) &&
      Bind(library, "cuMemFree_v2", driver.free) &&
      Bind(library, "cuMemcpyHtoDAsync_v2", driver.upload) &&
      Bind(library, "cuMemcpyDtoHAsync_v2", driver.download) &&
      Bind(library, "cuMemsetD8Async", driver.fill);
  return bound ? std::optional(driver) : std::nullopt;
}

MemoryFacts Driver::FactsOf(Address address) const {
  // CU_POINTER_ATTRIBUTE_MEMORY_TYPE, _BUFFER_ID and _IS_MANAGED. Unlike cuPointerGetAttribute,
  // this form takes plain host memory without an error.
  constexpr std::array kAttributes{2, 7, 8};
  unsigned type = 0;
  unsigned managed = 0;
  MemoryFacts facts;
  std::array<void*, 3> answers{&type, &facts.buffer_id, &managed};
  if (get_pointer_attributes(kAttributes.size(), kAttributes.data(), answers.data(), address) ==
          kSuccess &&
      managed == 0 && type <= 2)
    facts.kind = static_cast<MemoryKind>(type);
  return facts;
}

Handle Driver::CurrentContext() const {
  Handle context = 0;
  return get_context(&context) == kSuccess ? context : 0;
}

}  // namespace sadvise::remedies
