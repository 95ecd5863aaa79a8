// The three ways to run a job, each with its time and its price.
#pragma once

#include <optional>

#include "common/profile/estimate.h"

namespace sadvise::model {

struct Options {
  std::optional<Estimate> gpu;
  std::optional<Estimate> batch;
  std::optional<Estimate> cpu;
};

}  // namespace sadvise::model
