// The driver's answers about the one device of a recording. All host memory is pageable.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "tests/replay/stand_in.h"

namespace sadvise {
namespace {

thread_local std::function<void()> next_work;

CUresult DoWork() {
  if (next_work) std::exchange(next_work, nullptr)();
  return CUDA_SUCCESS;
}

}  // namespace

void InNextCall(std::function<void()> work) { next_work = std::move(work); }

Hazards& TheHazards() {
  static Hazards hazards;
  return hazards;
}

}  // namespace sadvise

using sadvise::DoWork;
using sadvise::TheHazards;
using sadvise::TheTape;

namespace {
std::atomic<int> primary_is_active = 0;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned /*count*/, CUpointer_attribute* /*attributes*/,
                                void** /*answers*/, CUdeviceptr /*address*/) {
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  std::snprintf(name, static_cast<std::size_t>(size), "%s", TheTape().device.name.c_str());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  *value = static_cast<int>(TheTape().device.multiprocessors);
  return attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? CUDA_SUCCESS
                                                               : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceTotalMem_v2(std::size_t* bytes, CUdevice /*device*/) {
  *bytes = TheTape().device.memory_bytes;
  return CUDA_SUCCESS;
}

extern "C" CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice /*device*/) {
  *uuid = {};
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice /*device*/, unsigned* flags, int* active) {
  *flags = 0;
  *active = primary_is_active;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
  *context = reinterpret_cast<CUcontext>(&primary_is_active);
  primary_is_active = 1;
  return DoWork();
}

CUresult cuStreamBeginCapture_v2(CUstream /*stream*/, CUstreamCaptureMode /*mode*/) {
  ++TheHazards().captures;
  return DoWork();
}

CUresult cuStreamEndCapture(CUstream /*stream*/, CUgraph* /*graph*/) {
  --TheHazards().captures;
  return DoWork();
}

CUresult cuCtxRecordEvent(CUcontext /*context*/, CUevent /*event*/) {
  if (TheHazards().captures > 0) std::abort();
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent /*event*/) {
  return TheHazards().kernel_waits ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuGetExportTable(const void** table, const CUuuid* /*id*/) {
  static const std::array<std::uintptr_t, 5> kCallbacks{
      sizeof kCallbacks, 0, 0, 0, reinterpret_cast<std::uintptr_t>(&sadvise::FreeCallbacks)};
  *table = kCallbacks.data();
  return CUDA_SUCCESS;
}

// The rest look at no parameter.
#define STAND_IN(name)                     \
  CUresult StandIn##name() __asm__(#name); \
  CUresult StandIn##name() { return DoWork(); }
STAND_IN(cuCtxPopCurrent_v2)
STAND_IN(cuCtxPushCurrent_v2)
STAND_IN(cuCtxSynchronize_v2)
STAND_IN(cuEventCreate)
STAND_IN(cuEventDestroy_v2)
STAND_IN(cuEventSynchronize)
STAND_IN(cuGraphInstantiateWithFlags)
STAND_IN(cuGraphLaunch)
STAND_IN(cuLaunchKernelEx)
STAND_IN(cuLibraryLoadData)
STAND_IN(cuMemAllocManaged)
STAND_IN(cuMemAlloc_v2)
STAND_IN(cuMemHostAlloc)
STAND_IN(cuMemcpyDtoD_v2)
STAND_IN(cuMemcpyDtoHAsync_v2)
STAND_IN(cuMemcpyDtoH_v2)
STAND_IN(cuMemcpyHtoD_v2)
STAND_IN(cuMemsetD8_v2)
STAND_IN(cuStreamSynchronize)
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
