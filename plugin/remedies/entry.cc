// The entry point of the library that speeds up a job's driver calls.
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <tuple>

#include "common/base/barrier.h"
#include "common/base/child.h"
#include "common/protocol/speedups.h"
#include "plugin/remedies/remedies.h"

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise::remedies {
namespace {

constexpr std::size_t kMaxHooks = 192;  // the driver of CUDA 13.0 needs about 120

struct Hooked {
  interpose::DriverCall original = nullptr;
  CallRole role;
};

// None has a destructor: the job's threads may call CUDA to the very end.
std::array<Hooked, kMaxHooks> hooked;
// Null until every hook is in place, and in a forked child, which has neither our threads nor CUDA.
std::atomic<Remedies*> the_remedies = nullptr;
const Path* the_staging = nullptr;

int CallThroughRemedies(std::size_t index, const interpose::Arguments& arguments,
                        const void* /*from*/) {
  const Hooked& call = hooked[index];
  Remedies* remedies = the_remedies;
  return remedies != nullptr ? remedies->Call(call.role, call.original, arguments)
                             : std::apply(call.original, arguments);
}

constexpr auto kHooks =
    interpose::NumberedHooks<CallThroughRemedies>(std::make_index_sequence<kMaxHooks>());

void LeaveCounts() noexcept {
  Contained([] {
    if (const Remedies* remedies = the_remedies; remedies != nullptr && !the_staging->empty())
      LeaveRemedyCounts(*the_staging, remedies->Counts());
  });
}

void Start() {
  if (the_staging != nullptr) return;
  the_staging = new Path(Variable(kStagingVariable));
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  const auto driver = Driver::Of(library);
  const auto module = driver ? interpose::LoadedModule::Opened(library) : std::nullopt;
  if (!module) return;
  auto remedies = std::make_unique<Remedies>(*driver, SpeedupsIn(Variable(kApplyVariable)));
  interpose::Replacements hooks;
  for (const auto& symbol : module->Exports()) {
    const auto role = RoleOf(module->NameOf(symbol));
    const interpose::Word address = module->base() + symbol.st_value;
    if (!role || !remedies->Needs(*role) || hooks.contains(address)) continue;
    const std::size_t index = hooks.size();
    if (index == kMaxHooks) return;
    hooked[index] = {reinterpret_cast<interpose::DriverCall>(address), *role};
    hooks[address] = reinterpret_cast<interpose::Word>(kHooks[index]);
  }
  if (pthread_atfork(nullptr, nullptr, [] { the_remedies = nullptr; }) != 0 ||
      !interpose::RedirectDriver(*module, std::move(hooks)))
    return;
  the_remedies = remedies.release();
  std::atexit(LeaveCounts);
}

}  // namespace
}  // namespace sadvise::remedies
// NOLINTEND(performance-no-int-to-ptr)

// Called by the CUDA driver inside cuInit. Anything but 1 would be a failure.
extern "C" int InitializeInjection() noexcept {
  sadvise::Contained(sadvise::remedies::Start);
  return 1;
}
