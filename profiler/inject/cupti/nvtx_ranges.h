// Follows NVTX's push and pop, so that a call site can be named by its range. CUPTI could record
// ranges too, but then it could never detach: NVTX keeps pointers into it.
#pragma once

#include <string>

namespace sadvise::inject::cupti {

using NvtxExportTableGetter = const void* (*)(std::uint32_t table);

// Puts our handlers into the tables of one copy of NVTX. A process has a copy for each library.
bool InstallNvtxHandlers(NvtxExportTableGetter get_table);

// The innermost range of this thread, cut to 63 bytes; empty if there is none.
std::string CurrentNvtxRange();

}  // namespace sadvise::inject::cupti
