// The three ways to run a job, each with its time and its price.
#pragma once

#include <cstdint>
#include <optional>

#include "profiler/format/names.h"

namespace sadvise {

enum class Basis : std::uint8_t { kMeasured, kModelled, kAssumed };
constexpr auto NamesOf(Basis /*tag*/) { return Names("measured", "modelled", "assumed"); }

// Of the whole run. `low` and `high` are meant to hold the truth nine times in ten.
struct Estimate {
  double seconds = 0;
  double low = 0;
  double high = 0;
  Basis basis = Basis::kModelled;
  double cost = 0;  // billing x hours
  double joules = 0;
  std::uint32_t cores = 0;
  double correction = 1;  // by which runs at other sizes have scaled the model's time
};

struct Options {
  std::optional<Estimate> gpu;
  std::optional<Estimate> batch;
  std::optional<Estimate> cpu;
};

}  // namespace sadvise
