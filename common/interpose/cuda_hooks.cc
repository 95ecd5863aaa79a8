#include "common/interpose/cuda_hooks.h"

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise::interpose {
namespace {

using GetAddress = int (*)(const char*, Word*, Word, Word, Word);

// Neither has a destructor: the job's threads may call CUDA to the very end.
std::array<GetAddress, 2> original_get_address;
Replacements* the_hooks = nullptr;

// cuGetProcAddress gives the addresses that the driver exports, but not from its symbol table.
template <std::size_t kVersion>
int HookGetAddress(const char* name, Word* address, Word version, Word flags, Word status) {
  const int result = original_get_address[kVersion](name, address, version, flags, status);
  if (result != 0) return result;
  if (const auto hook = the_hooks->find(*address); hook != the_hooks->end())
    *address = hook->second;
  return result;
}

}  // namespace

bool RedirectDriver(const LoadedModule& driver, Replacements hooks) {
  the_hooks = new Replacements(std::move(hooks));
  for (const auto& symbol : driver.Exports()) {
    const std::string_view name = driver.NameOf(symbol);
    const bool first = name == "cuGetProcAddress";
    if (!first && name != "cuGetProcAddress_v2") continue;
    const Word address = driver.base() + symbol.st_value;
    original_get_address[first ? 0 : 1] = reinterpret_cast<GetAddress>(address);
    (*the_hooks)[address] = reinterpret_cast<Word>(first ? &HookGetAddress<0> : &HookGetAddress<1>);
  }
  return Redirect(driver, *the_hooks) && RedirectStoredAddresses(driver, *the_hooks);
}

}  // namespace sadvise::interpose
// NOLINTEND(performance-no-int-to-ptr)
