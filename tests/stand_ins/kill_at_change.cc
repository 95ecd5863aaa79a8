// Preloaded, it kills its process before the $KILL_AT_CHANGE-th call that renames or removes a
// file.
#include <dlfcn.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

namespace {

int CountAndCall(const char* name, std::intptr_t first, std::intptr_t second, std::intptr_t third) {
  static int left = static_cast<int>(std::strtol(std::getenv("KILL_AT_CHANGE"), nullptr, 10));
  if (--left == 0) std::raise(SIGKILL);
  using Call = int (*)(std::intptr_t, std::intptr_t, std::intptr_t);
  return reinterpret_cast<Call>(dlsym(RTLD_NEXT, name))(first, second, third);
}

}  // namespace

#define COUNTED(name)                                                                 \
  int Counted##name(std::intptr_t, std::intptr_t, std::intptr_t) __asm__(#name);      \
  int Counted##name(std::intptr_t first, std::intptr_t second, std::intptr_t third) { \
    return CountAndCall(#name, first, second, third);                                 \
  }
// NOLINTBEGIN(readability-identifier-naming)
COUNTED(remove)
COUNTED(rename)
COUNTED(unlink)
COUNTED(unlinkat)
// NOLINTEND(readability-identifier-naming)
