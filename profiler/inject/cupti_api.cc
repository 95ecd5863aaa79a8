#include "profiler/inject/cupti_api.h"

#include <cstdlib>

#include "profiler/format/dynamic_symbol.h"
#include "profiler/format/stage.h"

namespace sadvise {
namespace {

constexpr int kOldestMajor = 12;
constexpr int kNewestMajor = 13;

// CUDA 12 numbers its CUPTI versions from 18 up; CUDA 13 writes 13yyzz. Within these, records only
// grow at their ends, past the members that we read.
bool CanRead(std::uint32_t version) {
  return (version >= 18 && version < 100) || version / 10000 == kNewestMajor;
}

void* Open(int driver_major) {
  if (const char* path = std::getenv(kCuptiVariable)) return dlopen(path, RTLD_NOW);
  // Two copies cannot both work. Look one version past ours too, so as to refuse it.
  for (int major = kNewestMajor + 1; major >= kOldestMajor - 1; --major) {
    const std::string name = Format("libcupti.so.{}", major);
    if (void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD)) return library;
  }
  for (int major = std::min(driver_major, kNewestMajor); major >= kOldestMajor; --major) {
    for (const char* folder : {"", SADVISE_CUPTI_FOLDER "/", "/usr/local/cuda/lib64/",
                               "/usr/local/cuda/extras/CUPTI/lib64/"}) {
      const std::string path = Format("{}libcupti.so.{}", folder, major);
      if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
    }
  }
  return nullptr;
}

}  // namespace

Result<CuptiApi> LoadCupti(int driver_major) {
  CuptiApi api;
  api.library = Open(driver_major);
  decltype(&cuptiGetVersion) get_version = nullptr;
  if (!Bind(api.library, "cuptiGetVersion", get_version) ||
      get_version(&api.version) != CUPTI_SUCCESS) {
    return Fail("CUPTI was not found; set {} to the path of libcupti.so.", kCuptiVariable);
  }
  const bool usable =
      CanRead(api.version) && Bind(api.library, "cuptiSubscribe", api.subscribe) &&
      Bind(api.library, "cuptiUnsubscribe", api.unsubscribe) &&
      Bind(api.library, "cuptiEnableCallback", api.enable_callback) &&
      Bind(api.library, "cuptiGetCallbackName", api.callback_name) &&
      Bind(api.library, "cuptiActivityRegisterCallbacks", api.register_buffers) &&
      Bind(api.library, "cuptiActivityEnable", api.enable) &&
      Bind(api.library, "cuptiActivityDisable", api.disable) &&
      Bind(api.library, "cuptiActivityConfigureUnifiedMemoryCounter", api.configure_paging) &&
      Bind(api.library, "cuptiActivityFlushAll", api.flush) &&
      Bind(api.library, "cuptiActivityGetNextRecord", api.next_record) &&
      Bind(api.library, "cuptiActivityGetNumDroppedRecords", api.dropped_records) &&
      Bind(api.library, "cuptiFinalize", api.finalize);
  if (!usable) {
    return Fail("CUPTI version {} writes records that we cannot read; use CUDA {} or {}.",
                api.version, kOldestMajor, kNewestMajor);
  }
  return api;
}

}  // namespace sadvise
