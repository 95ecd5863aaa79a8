// Tells us when the job starts a client of its own, such as torch.profiler, on a CUPTI that it had
// loaded before CUDA started.
//
// CUPTI takes one client, and says nothing when a second displaces the first. So the calls with
// which a client starts are redirected. A CUPTI that is loaded later is noticed by driver_hooks.h.
#pragma once

namespace sadvise::inject::cupti {

// From now on `before_call` runs ahead of each such call. False if memory could not be changed.
bool InterceptLaterClients(void* cupti_library, void (*before_call)() noexcept);

}  // namespace sadvise::inject::cupti
