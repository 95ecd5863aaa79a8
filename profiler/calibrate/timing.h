#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace sadvise::calibrate {

template <typename Work>
double SecondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The median time of `work` after one warm-up, over at least five runs and about `budget_seconds`.
template <typename Work>
double MedianSeconds(Work work, double budget_seconds = 0.1) {
  work();
  std::vector<double> times;
  for (double spent = 0; times.size() < 5 || spent < budget_seconds; spent += times.back()) {
    times.push_back(SecondsOf(work));
  }
  const auto middle = times.begin() + static_cast<std::ptrdiff_t>(times.size() / 2);
  std::nth_element(times.begin(), middle, times.end());
  return *middle;
}

}  // namespace sadvise::calibrate
