// sadvise-calibrate: prints this node's machine profile, as YAML. A program of its own, so that
// nothing else links CUDA. Run by `sadvise calibrate`.
#include <cstdio>
#include <stdexcept>

#include "common/profile/machine_io.h"
#include "profiler/calibrate/blas.h"
#include "profiler/calibrate/cpu.h"
#include "profiler/calibrate/gpu.h"

int main() {
  sadvise::Machine machine;
  machine.cpu = sadvise::calibrate::MeasureCpu();
  std::string remark;
  try {
    machine.gpu = sadvise::calibrate::MeasureGpu();
  } catch (const std::runtime_error& error) {
    remark += sadvise::Format("# No GPU was measured: {}\n", error.what());
  }
  // Last, since its threads go on spinning.
  if (!sadvise::calibrate::MeasureBlas(machine.cpu)) {
    remark += "# No matrix products were measured: libopenblas.so.0 is not installed.\n";
  }
  return std::fputs((sadvise::ToYaml(machine) + remark).c_str(), stdout) < 0 ? 1 : 0;
}
