#pragma once

#include "common/profile/machine.h"

namespace sadvise::calibrate {

// Rates on 1, 2, 4 ... of the cores that we may use, and on all: a STREAM triad over 768 MiB, and
// chains of multiply-adds in the widest vectors that the processor has.
CpuProfile MeasureCpu();

}  // namespace sadvise::calibrate
