#pragma once

#include "common/profile/machine.h"

namespace sadvise::calibrate {

// Adds the rates of OpenBLAS's matrix products to each point. False if it is not installed.
bool MeasureBlas(CpuProfile& cpu);

}  // namespace sadvise::calibrate
