// Where in the job the current thread is.
#pragma once

#include "common/profile/trace.h"

namespace sadvise::inject::cupti {

// The frames outside CUDA's libraries and our own, and the innermost NVTX range.
CallSite CurrentCallSite();

// Whether CUPTI is among our callers: someone else is then just starting it.
bool CalledFromCupti();

}  // namespace sadvise::inject::cupti
