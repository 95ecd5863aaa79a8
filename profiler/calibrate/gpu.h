#pragma once

#include "common/profile/machine.h"

namespace sadvise::calibrate {

// Measures the first visible GPU and its link. Throws std::runtime_error where there is none: nvcc
// cannot compile the fmt that Result needs.
GpuProfile MeasureGpu();

}  // namespace sadvise::calibrate
