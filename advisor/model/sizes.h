// What runs of one job at several problem sizes show.
#pragma once

#include <vector>

#include "advisor/model/options.h"

namespace sadvise::model {

// Seconds.
struct SizePoint {
  double size = 0;
  std::optional<double> gpu;  // measured
  std::optional<double> cpu;  // measured
  std::optional<double> cpu_predicted;
};

// Corrects a prediction by the model's error at the nearest sizes that have run on CPUs. The
// interval is 25 % there, and widens with the distance, but never past the model's own.
Estimate NarrowBySizes(const Estimate& cpu, double size, const std::vector<SizePoint>& points);

struct BreakEven {
  double least = 0;  // of the sizes that have run
  double most = 0;
  std::optional<double> size;      // at which GPU and CPUs take equally long; none in that range
  bool gpu_wins_large = false;     // at `most`
  Basis basis = Basis::kModelled;  // measured, if all the CPU times that it rests on are
};

// Between the last two sizes with different winners, on a straight line through the logarithms.
// Nothing with fewer than two sizes.
std::optional<BreakEven> FindBreakEven(std::vector<SizePoint> points);

}  // namespace sadvise::model
