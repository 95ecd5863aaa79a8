// Tells us when the job starts a CUPTI client of its own, such as torch.profiler.
//
// CUPTI takes one client, and says nothing when a second displaces the first. We are loaded too
// late to interpose symbols, so the calls with which a client starts are redirected in two places:
// the import tables of the loaded libraries, and CUPTI's symbol table, for dlsym and for libraries
// loaded later. No code is changed. A client with a private copy of CUPTI goes unnoticed.
#pragma once

namespace sadvise {

// From now on `before_call` runs ahead of each such call. False if memory could not be changed.
bool InterceptOtherClients(void* cupti_library, void (*before_call)() noexcept);

}  // namespace sadvise
