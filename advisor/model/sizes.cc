#include "advisor/model/sizes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace sadvise::model {
namespace {

// Assumed.
constexpr double kSpreadAtOneSize = 1.25;
constexpr double kSpreadExponent = 0.15;  // of the ratio of the sizes

struct Correction {
  double factor = 1;
  double distance = 1;  // the ratio to the nearest size
};

std::optional<Correction> CorrectionAt(double size, const std::vector<SizePoint>& points) {
  std::map<double, double> errors;  // by size, as logarithms
  for (const SizePoint& point : points) {
    if (point.size > 0 && point.cpu > 0.0 && point.cpu_predicted > 0.0)
      errors[std::log(point.size)] = std::log(*point.cpu / *point.cpu_predicted);
  }
  if (errors.empty() || size <= 0) return std::nullopt;
  const double at = std::log(size);
  auto above = errors.lower_bound(at);
  const auto below = above == errors.begin() ? above : std::prev(above);
  if (above == errors.end()) above = below;
  const double fraction = above == below ? 0 : (at - below->first) / (above->first - below->first);
  return Correction{std::exp(std::lerp(below->second, above->second, fraction)),
                    std::exp(std::min(std::abs(at - below->first), std::abs(at - above->first)))};
}

}  // namespace

Estimate NarrowBySizes(const Estimate& cpu, double size, const std::vector<SizePoint>& points) {
  const auto correction = CorrectionAt(size, points);
  if (!correction || cpu.basis == Basis::kMeasured || cpu.seconds <= 0) return cpu;
  const double spread = kSpreadAtOneSize * std::pow(correction->distance, kSpreadExponent);
  Estimate narrowed = cpu;
  narrowed.low = std::max(cpu.low, cpu.seconds / spread);
  narrowed.high = std::min(cpu.high, cpu.seconds * spread);
  for (const auto member :
       {&Estimate::seconds, &Estimate::low, &Estimate::high, &Estimate::cost, &Estimate::joules}) {
    narrowed.*member *= correction->factor;
  }
  narrowed.correction = correction->factor;
  return narrowed;
}

std::optional<BreakEven> FindBreakEven(std::vector<SizePoint> points) {
  const std::vector<SizePoint> all = points;
  std::erase_if(points, [](const SizePoint& point) {
    return !(point.size > 0 && point.gpu > 0.0 && (point.cpu > 0.0 || point.cpu_predicted > 0.0));
  });
  if (points.size() < 2) return std::nullopt;
  std::ranges::sort(points, {}, &SizePoint::size);
  const auto gpu_lead = [&](const SizePoint& point) {
    const double predicted = point.cpu_predicted.value_or(0) *
                             CorrectionAt(point.size, all).value_or(Correction{}).factor;
    return std::log((point.cpu > 0.0 ? *point.cpu : predicted) / *point.gpu);
  };
  BreakEven found{.least = points.front().size,
                  .most = points.back().size,
                  .gpu_wins_large = gpu_lead(points.back()) > 0};
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    const double before = gpu_lead(points[i - 1]);
    if ((before > 0) == found.gpu_wins_large) continue;
    const double fraction = before / (before - gpu_lead(points[i]));
    found.size = points[i - 1].size * std::pow(points[i].size / points[i - 1].size, fraction);
    points = {points[i - 1], points[i]};
    break;
  }
  if (std::ranges::all_of(points, [](const SizePoint& point) { return point.cpu > 0.0; }))
    found.basis = Basis::kMeasured;
  return found;
}

}  // namespace sadvise::model
