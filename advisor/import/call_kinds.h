#pragma once

#include <optional>
#include <string_view>

#include "common/profile/trace.h"

namespace sadvise::importer {

// Of a function of CUDA's runtime or driver, or of HIP, with or without a suffix such as "_v7000".
// Nothing for those that our own profiler does not time either.
std::optional<CallKind> KindOfCall(std::string_view function);

// Nothing unless such a function begins or ends the capture of a graph.
std::optional<bool> BeginsCapture(std::string_view function);

// Whether such a function gives memory back.
bool Releases(std::string_view function);

}  // namespace sadvise::importer
