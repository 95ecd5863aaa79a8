#include "profiler/inject/cupti/cupti_api.h"

#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "common/base/dynamic_symbol.h"
#include "common/base/files.h"
#include "common/interpose/loaded_module.h"
#include "common/interpose/private_copy.h"
#include "common/profile/staging_folder.h"

namespace sadvise::inject::cupti {
namespace {

constexpr int kOldestMajor = 12;
constexpr int kNewestMajor = 13;
constexpr std::size_t kLargestLoaderCache = std::size_t{16} << 20;

// CUDA 11.8 and 12 number their CUPTI versions from 18 up; CUDA 13 writes 13yyzz. Within these,
// records only grow at their ends, past the members that we read.
bool CanRead(std::uint32_t version) {
  return (version >= 18 && version < 100) || version / 10000 == kNewestMajor;
}

// Where the job would find CUPTI, judged by the libraries that it has now.
std::vector<std::string> FoldersOfTheJob() {
  std::vector<std::string> folders;
  interpose::LoadedModule::ForEach([&](const interpose::LoadedModule& module) {
    const auto add = [&](std::string_view mark, std::string_view below) {
      const std::size_t place = module.path().rfind(mark);
      if (place == std::string_view::npos) return;
      const std::string folder = Format("{}{}", module.path().substr(0, place), below);
      if (std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
    };
    add("-packages/", "-packages/nvidia/cu13/lib");  // Python's site- or dist-packages
    add("-packages/", "-packages/nvidia/cuda_cupti/lib");
    add("/libcudart.so", "");
    add("/libcudart.so", "/../extras/CUPTI/lib64");
  });
  return folders;
}

// The program's own run path, LD_LIBRARY_PATH and the system's folders and cache; then the
// toolkits.
std::vector<std::string> FoldersOfTheSystem() {
  std::vector<std::string> folders;
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0) {
    std::vector<Dl_serinfo> room(size.dls_size / sizeof size + 1, size);
    const bool listed = dlinfo(program, RTLD_DI_SERINFO, room.data()) == 0;
    for (const Dl_serpath& path : std::span(&room[0].dls_serpath[0], listed ? size.dls_cnt : 0))
      folders.emplace_back(path.dls_name);
  }
  std::ranges::move(FoldersInLoaderCache("libcupti.so."), std::back_inserter(folders));
  folders.insert(folders.end(), {SADVISE_CUPTI_FOLDER, "/usr/local/cuda/lib64",
                                 "/usr/local/cuda/extras/CUPTI/lib64"});
  return folders;
}

void* OpenNewest(const std::vector<std::string>& folders, int driver_major) {
  for (int major = std::min(driver_major, kNewestMajor); major >= kOldestMajor; --major) {
    for (const std::string& folder : folders) {
      if (void* library = interpose::OpenPrivateCopy(Format("{}/libcupti.so.{}", folder, major)))
        return library;
    }
  }
  return nullptr;
}

// Of any version, and by any name that begins as CUPTI's does.
void* OpenLoadedByJob() {
  std::string path;
  interpose::LoadedModule::ForEach([&](const interpose::LoadedModule& module) {
    const std::string name = Path(module.path()).filename();
    if (path.empty() && (name.starts_with("libcupti.so") || name.starts_with("libcupti-")))
      path = module.path();
  });
  return path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
}

void Open(int driver_major, CuptiApi& api) {
  api.library = api.jobs_library = OpenLoadedByJob();
  if (const char* path = std::getenv(kCuptiVariable)) {
    api.library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (api.library != nullptr) api.jobs_library = api.library;
    if (api.library == nullptr) api.library = interpose::OpenPrivateCopy(path);
    return;
  }
  if (api.library == nullptr) api.library = OpenNewest(FoldersOfTheJob(), driver_major);
  if (api.library == nullptr) api.library = OpenNewest(FoldersOfTheSystem(), driver_major);
}

}  // namespace

// Every form of the cache holds whole paths, with a zero byte before and after each.
std::vector<std::string> FoldersInLoaderCache(std::string_view stem) {
  const std::string cache = ReadFile("/etc/ld.so.cache", kLargestLoaderCache).value_or("");
  const std::string mark = Format("/{}", stem);
  std::vector<std::string> folders;
  for (auto end = cache.find(mark); end != std::string::npos; end = cache.find(mark, end + 1)) {
    const std::size_t start = cache.rfind('\0', end) + 1;
    folders.push_back(cache.substr(start, end - start));
  }
  return folders;
}

Result<CuptiApi> LoadCupti(int driver_major) {
  CuptiApi api;
  Open(driver_major, api);
  decltype(&cuptiGetVersion) get_version = nullptr;
  if (!Bind(api.library, "cuptiGetVersion", get_version) ||
      get_version(&api.version) != CUPTI_SUCCESS) {
    return Fail(
        "CUPTI was not found, or could not be copied into memory; set {} to the path of "
        "libcupti.so, and check `ulimit -f`.",
        kCuptiVariable);
  }
  const bool usable =
      CanRead(api.version) && Bind(api.library, "cuptiSubscribe", api.subscribe) &&
      Bind(api.library, "cuptiUnsubscribe", api.unsubscribe) &&
      Bind(api.library, "cuptiEnableCallback", api.enable_callback) &&
      Bind(api.library, "cuptiGetCallbackName", api.callback_name) &&
      Bind(api.library, "cuptiActivityRegisterCallbacks", api.register_buffers) &&
      Bind(api.library, "cuptiActivityRegisterTimestampCallback", api.register_clock) &&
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

}  // namespace sadvise::inject::cupti
