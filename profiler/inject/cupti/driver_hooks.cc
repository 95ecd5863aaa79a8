#include "profiler/inject/cupti/driver_hooks.h"

#include <cstring>
#include <tuple>
#include <utility>

#include "profiler/inject/interpose/redirect.h"

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise::inject::cupti {
namespace {

constexpr std::size_t kMaxHooks = 384;  // the driver of CUDA 13.2 needs about 240

// The id of the driver's table of callbacks, which CUPTI 11.8 to 13.0 ask for at their first call.
constexpr std::array<unsigned char, 16> kCallbackTable{
    0x2c, 0x8e, 0x0a, 0xd8, 0x07, 0x10, 0xab, 0x4e, 0x90, 0xdd, 0x54, 0x71, 0x9f, 0xe5, 0xf7, 0x4b};

using DriverCall = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
using GetAddress = int (*)(const char*, Word*, Word, Word, Word);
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
std::array<GetAddress, 2> original_get_address;
GetTable original_get_table = nullptr;
DriverListener* the_listener = nullptr;
const interpose::Replacements* the_hooks = nullptr;
Word cupti_start = 0;
Word cupti_end = 0;

bool IsInCupti(const void* code) {
  const auto address = reinterpret_cast<Word>(code);
  return address >= cupti_start && address < cupti_end;
}

[[gnu::noinline]] int CallThroughListener(const Hooked& call, const Arguments& arguments,
                                          const void* from) {
  if (IsInCupti(from)) return std::apply(call.original, arguments);
  CallingThread& thread = ThisThread();
  the_listener->BeforeCall(thread, call.traits, arguments);
  const int result = std::apply(call.original, arguments);
  the_listener->AfterCall(thread, call.traits, arguments, result);
  return result;
}

template <std::size_t kIndex, typename... Words>
int Hook(Words... words) {
  return CallThroughListener(hooked[kIndex], {words...}, __builtin_return_address(0));
}

template <std::size_t... kIndices>
constexpr std::array<DriverCall, kMaxHooks> Hooks(std::index_sequence<kIndices...> /*all*/) {
  return {static_cast<DriverCall>(Hook<kIndices>)...};
}
constexpr auto kHooks = Hooks(std::make_index_sequence<kMaxHooks>());

// cuGetProcAddress gives the addresses that the driver exports, but not from its symbol table.
template <std::size_t kVersion>
int HookGetAddress(const char* name, Word* address, Word version, Word flags, Word status) {
  const int result = original_get_address[kVersion](name, address, version, flags, status);
  if (result != 0) return result;
  if (const auto hook = the_hooks->find(*address); hook != the_hooks->end())
    *address = hook->second;
  return result;
}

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
  interpose::Replacements& hooks = *new interpose::Replacements;
  the_hooks = &hooks;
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
    if (name == "cuGetProcAddress") replace(original_get_address[0], &HookGetAddress<0>);
    if (name == "cuGetProcAddress_v2") replace(original_get_address[1], &HookGetAddress<1>);
    if (name == "cuGetExportTable") replace(original_get_table, &HookGetTable);
    const CallTraits traits = TraitsOf(name);
    if (!traits.Gated()) continue;
    if (used == kMaxHooks) return false;
    hooked[used].traits = traits;
    replace(hooked[used].original, kHooks[used]);
    ++used;
  }
  return used > 0 && interpose::Redirect(*driver, hooks) &&
         interpose::RedirectStoredAddresses(*driver, hooks);
}

void FreeDriverCallbacks() {
  const CallbackTable* table = nullptr;
  if (original_get_table(static_cast<void*>(&table), kCallbackTable.data()) == 0 &&
      table != nullptr && table->bytes >= sizeof *table)
    table->unsubscribe(kOnlyHandle);
}

}  // namespace sadvise::inject::cupti
// NOLINTEND(performance-no-int-to-ptr)
