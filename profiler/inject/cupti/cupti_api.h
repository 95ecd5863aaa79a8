// Finds CUPTI at run time, and looks up the functions that we call.
#pragma once

#include <cupti.h>

#include <string>
#include <vector>

#include "common/base/result.h"

namespace sadvise::inject::cupti {

struct CuptiApi {
  void* library = nullptr;
  void* jobs_library = nullptr;  // the CUPTI that the job had loaded, if any: as a rule, the same
  std::uint32_t version = 0;
  decltype(&cuptiSubscribe) subscribe = nullptr;
  decltype(&cuptiUnsubscribe) unsubscribe = nullptr;
  decltype(&cuptiEnableCallback) enable_callback = nullptr;
  decltype(&cuptiGetCallbackName) callback_name = nullptr;
  decltype(&cuptiActivityRegisterCallbacks) register_buffers = nullptr;
  decltype(&cuptiActivityRegisterTimestampCallback) register_clock = nullptr;
  decltype(&cuptiActivityEnable) enable = nullptr;
  decltype(&cuptiActivityDisable) disable = nullptr;
  decltype(&cuptiActivityConfigureUnifiedMemoryCounter) configure_paging = nullptr;
  decltype(&cuptiActivityFlushAll) flush = nullptr;
  decltype(&cuptiActivityGetNextRecord) next_record = nullptr;
  decltype(&cuptiActivityGetNumDroppedRecords) dropped_records = nullptr;
  decltype(&cuptiFinalize) finalize = nullptr;
};

// Takes $SADVISE_CUPTI; else the copy that the process has loaded; else the newest that a driver
// for CUDA `driver_major` can run. Refuses a version whose records we cannot read. What the job has
// not loaded is loaded as an anonymous copy, which the job cannot get in place of its own.
Result<CuptiApi> LoadCupti(int driver_major);

// The folders in which ldconfig found a library whose name begins with `stem`.
std::vector<std::string> FoldersInLoaderCache(std::string_view stem);

}  // namespace sadvise::inject::cupti
