#include "profiler/inject/cupti/call_site.h"

#include <link.h>
#include <pthread.h>
#include <unwind.h>

#include <algorithm>
#include <mutex>
#include <span>

#include "common/interpose/loaded_module.h"
#include "common/interpose/private_copy.h"
#include "common/profile/build_id.h"
#include "common/profile/staging_folder.h"
#include "profiler/inject/cupti/nvtx_ranges.h"

namespace sadvise::inject::cupti {
namespace {

constexpr std::size_t kMaxUnwound = 40;
constexpr std::size_t kMaxKept = 10;  // a statically linked CUDA runtime takes up to five

// A child that is forked while we hold the loader's lock would hang at its next dlopen.
std::timed_mutex unwinding;
thread_local bool holds_for_fork = false;

void HoldForFork() { holds_for_fork = unwinding.try_lock_for(std::chrono::seconds(1)); }

void ReleaseAfterFork() {
  if (holds_for_fork) unwinding.unlock();
}

std::vector<Frame> Unwind() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(HoldForFork, ReleaseAfterFork, ReleaseAfterFork);
  const std::unique_lock lock(unwinding, std::chrono::milliseconds(10));
  if (!lock) return {};
  struct Stack {
    std::array<std::uintptr_t, kMaxUnwound> addresses{};
    std::size_t size = 0;
  } stack;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* argument) {
        Stack& found = *static_cast<Stack*>(argument);
        found.addresses[found.size++] = _Unwind_GetIP(context);
        return found.size < kMaxUnwound ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &stack);

  // dladdr would search each module's symbols, which takes milliseconds in PyTorch's.
  struct Search {
    const Stack& stack;
    std::vector<Frame> frames;
  } search{stack, std::vector<Frame>(stack.size)};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* argument) {
        auto& [callers, frames] = *static_cast<Search*>(argument);
        for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          for (std::size_t i = 0; segment.p_type == PT_LOAD && i < callers.size; ++i) {
            // One less than the return address lies inside the call.
            const std::uintptr_t offset = callers.addresses[i] - 1 - module->dlpi_addr;
            if (offset - segment.p_vaddr >= segment.p_memsz) continue;
            const std::string_view id = interpose::LoadedModule(*module).BuildId();
            frames[i] = {module->dlpi_name, offset, ShortBuildId(id.data(), std::ssize(id))};
          }
        }
        return 0;
      },
      &search);
  return search.frames;
}

bool IsIn(const Frame& frame, std::string_view library) {
  return Path(frame.module).filename().string().starts_with(library);
}

}  // namespace

CallSite CurrentCallSite() {
  CallSite site;
  for (Frame& frame : Unwind()) {
    if (frame.offset == 0 || site.frames.size() == kMaxKept || IsIn(frame, "libcuda") ||
        IsIn(frame, "libcupti") || IsIn(frame, kInjectionLibrary) ||
        interpose::IsPrivateCopy(frame.module)) {
      continue;
    }
    std::error_code ignored;
    if (frame.module.empty())
      frame.module = std::filesystem::read_symlink("/proc/self/exe", ignored);
    site.frames.push_back(std::move(frame));
  }
  site.range = CurrentNvtxRange();
  return site;
}

bool CalledFromCupti() {
  return std::ranges::any_of(Unwind(), [](const Frame& frame) { return IsIn(frame, "libcupti"); });
}

}  // namespace sadvise::inject::cupti
