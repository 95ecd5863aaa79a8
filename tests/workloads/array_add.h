#pragma once

#include <vector>

// Adds `step` to `sum`, `steps` times, with `batch` additions between copies.
void AddOnGpu(std::vector<float>& sum, const std::vector<float>& step, int steps, int batch);
