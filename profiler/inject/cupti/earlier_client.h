// Finds a client that registered for CUPTI's records before CUDA started, and so before us.
//
// Registering is no subscription: a second client displaces the first silently, and no call
// says whether there is one. (A flush is documented to fail without one, but succeeds.) So we
// register, see which words of CUPTI's static memory took our callbacks, and look at what they held
// just before. That memory is only read.
#pragma once

#include "profiler/inject/cupti/cupti_api.h"

namespace sadvise::inject::cupti {

// False, with the earlier client's callbacks back in place, if there is one.
bool RegisterUnlessTaken(const CuptiApi& api, CUpti_BuffersCallbackRequestFunc on_requested,
                         CUpti_BuffersCallbackCompleteFunc on_completed);

}  // namespace sadvise::inject::cupti
