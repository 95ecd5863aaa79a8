#pragma once

#include "profiler/format/machine.h"

namespace sadvise {

// Adds the rates of OpenBLAS's matrix products to each point. False if it is not installed.
bool MeasureBlas(CpuProfile& cpu);

}  // namespace sadvise
