#include "common/interpose/private_copy.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/interpose/loaded_module.h"

namespace sadvise::interpose {
namespace {

// The loader also knows a library by its path. This odd spelling keeps ours apart from any that the
// job loads from a file descriptor.
constexpr std::string_view kDescriptors = "/fd/../fd/./";

// Through a mapping, so that it does not count among the bytes that the job wrote.
bool CopyInto(int copy, const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  rlimit limit{};
  // A file that grows past the limit brings a signal that ends the process.
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
      limit.rlim_cur < static_cast<rlim_t>(status.st_size) ||
      ftruncate(copy, status.st_size) != 0) {
    return false;
  }
  const auto bytes = static_cast<std::size_t>(status.st_size);
  void* memory = mmap(nullptr, bytes, PROT_WRITE, MAP_SHARED, copy, 0);
  if (memory == MAP_FAILED) return false;
  const bool copied = read(file.get(), memory, bytes) == status.st_size;
  munmap(memory, bytes);
  return copied;
}

}  // namespace

void* OpenPrivateCopy(const std::string& path) {
  const Descriptor copy(memfd_create("sadvise-cupti", MFD_CLOEXEC));
  if (!copy || !CopyInto(copy.get(), path)) return nullptr;
  // A debugger would take /proc/self for its own.
  std::error_code ignored;
  const std::string name =
      Format("/proc/{}{}{}", std::filesystem::read_symlink("/proc/self", ignored).string(),
             kDescriptors, copy.get());
  void* library = dlopen(name.c_str(), RTLD_NOW);
  const auto module = LoadedModule::Opened(library);
  if (!module || module->DropSoname()) return library;
  dlclose(library);
  return nullptr;
}

bool IsPrivateCopy(std::string_view module_path) {
  return module_path.find(kDescriptors) != std::string_view::npos;
}

}  // namespace sadvise::interpose
