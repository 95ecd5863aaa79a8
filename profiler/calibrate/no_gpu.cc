// Stands in for gpu.cu where there is no CUDA toolkit.
#include <stdexcept>

#include "profiler/calibrate/gpu.h"

namespace sadvise::calibrate {

GpuProfile MeasureGpu() {
  throw std::runtime_error("this sadvise was built without a CUDA toolkit");
}

}  // namespace sadvise::calibrate
