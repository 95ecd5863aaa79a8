// Loads a library so that the job never gets it in place of its own.
//
// The loader gives whoever asks for a soname, or for a file, the library that it has loaded under
// that name or from that file. So we load a copy, from memory, and take its soname away.
#pragma once

#include <string>
#include <string_view>

namespace sadvise::interpose {

// As dlopen does, but `path` is not searched for. Null on any failure.
void* OpenPrivateCopy(const std::string& path);

// By the name that the loader has for it.
bool IsPrivateCopy(std::string_view module_path);

}  // namespace sadvise::interpose
