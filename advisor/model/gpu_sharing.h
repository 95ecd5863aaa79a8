// Several processes on one GPU. Without MPS they take turns, and under it their kernels run side by
// side.
#pragma once

#include "common/profile/machine.h"
#include "common/profile/run.h"

namespace sadvise::model {

// Assumed: the share of a GPU's memory that advice may fill.
inline constexpr double kUsableMemory = 0.8;

// Of a job whose n processes took turns on its one GPU. Their kernels' time shrinks to
// fill + (1 - fill) / n of it, where `fill` is the share of the GPU that a kernel keeps busy.
// Too hopeful where the processes wait for each other.
double MpsSavingSeconds(const Run& run, const GpuProfile& gpu);

// So many copies of a light job on one GPU, under MPS and with their own cores.
struct Packing {
  std::uint32_t copies = 0;
  std::uint32_t cores = 0;  // for them all
  double throughput = 0;    // against one at a time, while they use the GPU
};

// throughput = copies / (1 + (copies - 1) x load), where `load` is the share of the GPU that one
// copy keeps busy. Nothing unless it was one process, and that at least doubles.
std::optional<Packing> PackingOf(const Run& run, const GpuProfile& gpu);

}  // namespace sadvise::model
