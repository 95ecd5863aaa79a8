// Sorts the job's calls into the bins in which they are counted, so that like calls share a bin.
#pragma once

#include "profiler/inject/cupti/driver_hooks.h"

namespace sadvise::inject::cupti {

// For a call that submits work. Reads no memory that the driver would not read.
std::size_t BinOf(const CallTraits& call, const Arguments& arguments);

}  // namespace sadvise::inject::cupti
