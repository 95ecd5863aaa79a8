// The sentences and tables that the text, the HTML and the digest share.
#pragma once

#include "advisor/fleet/fleet.h"

namespace sadvise::fleet {

struct FleetTable {
  std::string title;
  // The headings come first. One that starts with '>' is that of a column of figures.
  std::vector<std::vector<std::string>> rows;
};

std::string FormatHours(double hours);  // "0.061", "12", "24,000"
std::string DescribePeriod(Period period);
std::vector<std::string> DescribeTotals(const Fleet& fleet);
// One sentence for each kind of gap, with its remedy.
std::vector<std::string> DescribeGaps(const Gaps& gaps);

// The breakdowns, the jobs, the savings and the predictions. Those with no rows are left out.
std::vector<FleetTable> FleetTables(const Fleet& fleet);

}  // namespace sadvise::fleet
