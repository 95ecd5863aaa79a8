#pragma once

#include <dlfcn.h>

namespace sadvise::inline base {

// Points `function` at `name` in a library from dlopen. False if either is missing.
template <typename Function>
bool Bind(void* library, const char* name, Function*& function) {
  function = library != nullptr ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
  return function != nullptr;
}

}  // namespace sadvise::inline base
