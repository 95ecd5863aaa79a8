// A time that was measured or predicted, with its interval and its price.
#pragma once

#include <cstdint>

#include "common/base/names.h"

namespace sadvise::inline profile {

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

}  // namespace sadvise::inline profile
