// The figures that the formats for programs give, each named once.
#pragma once

#include "advisor/fleet/fleet.h"

namespace sadvise::fleet {

struct FleetFigure {
  std::string_view name;  // ends in "_hours", or else it is a count
  double value = 0;
  std::string_view meaning;

  bool IsCount() const { return !name.ends_with("_hours"); }
};

using FleetFigures = std::vector<FleetFigure>;

FleetFigures FiguresOf(const FleetTotals& totals);
FleetFigures FiguresOf(const Gains& gains);
FleetFigures FiguresOf(const Gaps& gaps);
FleetFigures FiguresOf(const AccountedTotals& totals);

// The name of the group that stands for those left out.
inline constexpr const char* kOtherGroups = "(others)";

}  // namespace sadvise::fleet
