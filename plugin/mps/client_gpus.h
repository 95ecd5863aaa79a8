// How the clients of an MPS daemon must name its GPUs.
#pragma once

#include <string>
#include <string_view>

#include "common/base/result.h"

namespace sadvise::mps {

// MPS numbers the daemon's GPUs from 0, whatever their numbers were. Whether `visible`, a value of
// CUDA_VISIBLE_DEVICES, means the same either way.
bool MeansTheSameUnderMps(std::string_view visible);

// The UUIDs of the GPUs that this process sees. They mean the same under MPS and without it, so a
// client whose daemon has died still gets its own GPU. This starts the driver.
Result<std::string> VisibleUuids();

}  // namespace sadvise::mps
