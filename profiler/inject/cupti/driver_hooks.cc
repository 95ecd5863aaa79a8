#include "profiler/inject/cupti/driver_hooks.h"

#include <cstring>
#include <tuple>
#include <utility>

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise::inject::cupti {
namespace {

constexpr std::size_t kMaxHooks = 384;  // the driver of CUDA 13.2 needs about 240

// The id of the driver's table of callbacks, which CUPTI 11.8 to 13.0 ask for at their first call.
constexpr std::array<unsigned char, 16> kCallbackTable{
    0x2c, 0x8e, 0x0a, 0xd8, 0x07, 0x10, 0xab, 0x4e, 0x90, 0xdd, 0x54, 0x71, 0x9f, 0xe5, 0xf7, 0x4b};

using interpose::DriverCall;
using GetTable = int (*)(void*, const void*);

// How that table begins. Its id would change if this did.
struct CallbackTable {
  std::size_t bytes;
  std::array<void*, 3> others;
  int (*unsubscribe)(std::uint32_t handle);
};
constexpr std::uint32_t kOnlyHandle = 1;

struct Hooked {
  DriverCall original = nullptr;
  CallTraits traits;
};

// None has a destructor: the job's threads may call CUDA to the very end.
std::array<Hooked, kMaxHooks> hooked;
GetTable original_get_table = nullptr;
DriverListener* the_listener = nullptr;
Word cupti_start = 0;
Word cupti_end = 0;

bool IsInCupti(const void* code) {
  const auto address = reinterpret_cast<Word>(code);
  return address >= cupti_start && address < cupti_end;
}

[[gnu::noinline]] int CallThroughListener(std::size_t index, const Arguments& arguments,
                                          const void* from) {
  const Hooked& call = hooked[index];
  if (IsInCupti(from)) return std::apply(call.original, arguments);
  CallingThread& thread = ThisThread();
  the_listener->BeforeCall(thread, call.traits, arguments);
  const int result = std::apply(call.original, arguments);
  the_listener->AfterCall(thread, call.traits, arguments, result);
  return result;
}

constexpr auto kHooks =
    interpose::NumberedHooks<CallThroughListener>(std::make_index_sequence<kMaxHooks>());

int HookGetTable(void* table, const void* id) {
  if (id != nullptr && std::memcmp(id, kCallbackTable.data(), kCallbackTable.size()) == 0 &&
      !IsInCupti(__builtin_return_address(0))) {
    the_listener->BeforeOtherProfiler();
  }
  return original_get_table(table, id);
}

}  // namespace

// Inlined, the look-up would be repeated at each use.
[[gnu::noinline]] CallingThread& ThisThread() {
  thread_local CallingThread thread;
  return thread;
}

bool HookDriver(void* driver_library, const interpose::LoadedModule& our_cupti,
                DriverListener& listener) {
  const auto driver = interpose::LoadedModule::Opened(driver_library);
  if (!driver) return false;
  interpose::Replacements hooks;
  the_listener = &listener;
  cupti_start = our_cupti.base();
  cupti_end = our_cupti.End();
  std::size_t used = 0;
  for (const auto& symbol : driver->Exports()) {
    const std::string_view name = driver->NameOf(symbol);
    const Word address = driver->base() + symbol.st_value;
    const auto replace = [&]<typename Function>(Function& original, Function hook) {
      original = reinterpret_cast<Function>(address);
      hooks[address] = reinterpret_cast<Word>(hook);
    };
    if (name == "cuGetExportTable") replace(original_get_table, &HookGetTable);
    const CallTraits traits = TraitsOf(name);
    if (!traits.Gated()) continue;
    if (used == kMaxHooks) return false;
    hooked[used].traits = traits;
    replace(hooked[used].original, kHooks[used]);
    ++used;
  }
  return used > 0 && interpose::RedirectDriver(*driver, std::move(hooks));
}

void FreeDriverCallbacks() {
  const CallbackTable* table = nullptr;
  if (original_get_table(static_cast<void*>(&table), kCallbackTable.data()) == 0 &&
      table != nullptr && table->bytes >= sizeof *table)
    table->unsubscribe(kOnlyHandle);
}

}  // namespace sadvise::inject::cupti
// NOLINTEND(performance-no-int-to-ptr)
