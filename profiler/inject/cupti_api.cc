#include "profiler/inject/cupti_api.h"

#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "profiler/format/dynamic_symbol.h"
#include "profiler/format/stage.h"
#include "profiler/inject/barrier.h"

namespace sadvise {
namespace {

constexpr int kOldestMajor = 12;
constexpr int kNewestMajor = 13;

// CUDA 12 numbers its CUPTI versions from 18 up; CUDA 13 writes 13yyzz. Within these, records only
// grow at their ends, past the members that we read.
bool CanRead(std::uint32_t version) {
  return (version >= 18 && version < 100) || version / 10000 == kNewestMajor;
}

// Where the job would find CUPTI if it loaded one later, judged by the libraries that it has now.
std::vector<std::string> FoldersOfTheJob() {
  std::vector<std::string> folders;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* argument) {
        auto& found = *static_cast<std::vector<std::string>*>(argument);
        const std::string_view path = module->dlpi_name;
        const auto add = [&](std::string_view mark, std::string_view below) {
          const std::size_t place = path.rfind(mark);
          if (place == path.npos) return;
          const std::string folder = Format("{}{}", path.substr(0, place), below);
          if (std::ranges::find(found, folder) == found.end()) found.push_back(folder);
        };
        Contained([&] {
          add("-packages/", "-packages/nvidia/cu13/lib/");  // Python's site- or dist-packages
          add("-packages/", "-packages/nvidia/cuda_cupti/lib/");
          add("/libcudart.so", "/");
          add("/libcudart.so", "/../extras/CUPTI/lib64/");
        });
        return 0;
      },
      &folders);
  return folders;
}

void* OpenNewest(const std::vector<std::string>& folders, int driver_major) {
  for (int major = std::min(driver_major, kNewestMajor); major >= kOldestMajor; --major) {
    for (const std::string& folder : folders) {
      const std::string path = Format("{}libcupti.so.{}", folder, major);
      if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
    }
  }
  return nullptr;
}

void* Open(int driver_major) {
  if (const char* path = std::getenv(kCuptiVariable)) return dlopen(path, RTLD_NOW);
  // Two copies cannot both work. Look one version past ours too, so as to refuse it.
  for (int major = kNewestMajor + 1; major >= kOldestMajor - 1; --major) {
    const std::string name = Format("libcupti.so.{}", major);
    if (void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD)) return library;
  }
  // A library that the job loads later gets our copy by its name, and fails if that is too old.
  if (void* library = OpenNewest(FoldersOfTheJob(), driver_major)) return library;
  return OpenNewest({"", SADVISE_CUPTI_FOLDER "/", "/usr/local/cuda/lib64/",
                     "/usr/local/cuda/extras/CUPTI/lib64/"},
                    driver_major);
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
