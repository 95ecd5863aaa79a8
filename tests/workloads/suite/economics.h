// Models of how people choose.
#pragma once

#include <queue>

#include "tests/workloads/suite/suite.h"

inline constexpr std::size_t kIncomes = 16;

// A household picks the savings that serve it best. Its income then moves one rung up or down.
struct Bellman {
  const double* later;
  double* now;
  std::size_t levels;
  ANYWHERE void operator()(std::size_t i) const {
    const std::size_t rung = i / levels;
    const double* up = later + (rung + 1 < kIncomes ? rung + 1 : rung) * levels;
    const double* down = later + (rung > 0 ? rung - 1 : rung) * levels;
    const double cash = 1.03 * (i % levels) + 0.02 * levels * (rung + 1);
    double best = 0;
    for (int saved = 0; saved < static_cast<int>(levels); ++saved) {
      const double value = sqrt(fabs(cash - saved)) + 0.475 * (up[saved] + down[saved]);
      best = saved < cash && value > best ? value : best;
    }
    now[i] = best;
  }
};

// Value iteration, on tables that stay on the device. There is nothing to mend.
inline double Savings(unsigned levels, unsigned periods) {
  Field<double> later(kIncomes * levels);
  Field<double> now(later.count);
  later.Randomise().Up();
  for (unsigned period = 0; period < periods; ++period, std::swap(now, later))
    ForEach(now.count, Bellman{later.data, now.data, levels});
  return later.Down().Sum();
}

// In whole numbers, so that no rounding parts the routes of the modes.
struct Congest {
  const int* trips;
  int* delays;
  ANYWHERE void operator()(std::size_t i) const {
    delays[i] = (3 * delays[i] + 40 + static_cast<int>(64 * Uniform(i)) + trips[i] / 64) / 4;
  }
};

// Dijkstra's method on a grid of streets. Adds a trip from `origin` to every junction.
inline void Route(int origin, int width, const int* delays, std::vector<int>& trips) {
  const int junctions = width * width;
  std::vector<int> from(junctions, -1);
  std::vector<int> order;
  std::priority_queue<std::pair<int, int>> open;  // by negated time
  open.emplace(0, from[origin] = origin);
  while (!open.empty()) {
    const auto [time, at] = open.top();
    open.pop();
    order.push_back(at);
    for (const int next : {at - 1, at + 1, at - width, at + width}) {
      if (next < 0 || next >= junctions || from[next] >= 0) continue;
      from[next] = at;
      open.emplace(time - delays[next], next);
    }
  }
  std::vector<int> through(junctions, 1);
  for (int i = junctions - 1; i > 0; --i) through[from[order[i]]] += through[order[i]];
#pragma omp critical
  for (int i = 0; i < junctions; ++i) trips[i] += through[i];
}

// Traffic assignment. All cores search routes, and the GPU only updates the delays. No change to
// the copies or launches helps.
inline double Traffic(unsigned width, unsigned rounds) {
  Field<int> delays(std::size_t{width} * width, Pinned::kYes);
  Field<int> trips(delays.count, Pinned::kYes);
  std::fill_n(delays.host, delays.count, 50);
  delays.Up();
  for (unsigned round = 0; round < rounds; ++round) {
    std::vector<int> counted(trips.count);
#pragma omp parallel for schedule(dynamic)
    for (int zone = 0; zone < 64; ++zone)
      Route(static_cast<int>(Uniform(zone) * delays.count), static_cast<int>(width), delays.host,
            counted);
    std::copy(counted.begin(), counted.end(), trips.host);
    ForEach(delays.count, Congest{trips.Up().data, delays.data});
    delays.Down();
  }
  return delays.Sum();
}
