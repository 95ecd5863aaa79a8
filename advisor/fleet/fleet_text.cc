#include <algorithm>
#include <numeric>

#include "advisor/fleet/wording.h"
#include "advisor/report/wrap.h"

namespace sadvise::fleet {
namespace {

constexpr std::size_t kCellGap = 2;
constexpr std::size_t kLeastTextColumns = 8;

// Text gives way until the table fits, the widest column first. Figures are never cut.
std::vector<std::size_t> ColumnWidths(const FleetTable& table) {
  const auto& heading = table.rows.front();
  std::vector<std::size_t> widths(heading.size());
  std::vector<std::size_t*> yielding;
  for (std::size_t column = 0; column < heading.size(); ++column) {
    const bool figure = heading[column].starts_with('>');
    for (const auto& row : table.rows) {
      widths[column] =
          std::max(widths[column], row[column].size() - (figure && &row == &heading ? 1 : 0));
    }
    if (!figure) yielding.push_back(&widths[column]);
  }
  while (std::reduce(widths.begin(), widths.end()) + kCellGap * widths.size() > report::kColumns) {
    // Names come before the cause, which matters more.
    const auto first =
        std::ranges::find_if(yielding, [](auto* one) { return *one > kLeastTextColumns; });
    if (first == yielding.end()) break;
    --**first;
  }
  return widths;
}

void AddTable(std::vector<std::string>& lines, const FleetTable& table) {
  lines.insert(lines.end(), {"", table.title});
  const auto& heading = table.rows.front();
  const std::vector<std::size_t> widths = ColumnWidths(table);
  for (const auto& row : table.rows) {
    std::string& line = lines.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t width = widths[column];
      std::string text = Printable(row[column]);
      if (text.size() > width) text = Format("{:.{}}~", text, width - 1);
      line.append(kCellGap, ' ');
      line += heading[column].starts_with('>')
                  ? Format("{:>{}}", row[column].substr(&row == &heading ? 1 : 0), width)
                  : Format("{:<{}.{}}", text, width, width);
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
}

}  // namespace

std::string FleetText(const Fleet& fleet) {
  std::vector<std::string> lines{"sadvise fleet: " + DescribePeriod(fleet.period)};
  for (const std::string& sentence : DescribeTotals(fleet)) report::Wrap(lines, "  ", sentence);
  for (const std::string& gap : DescribeGaps(fleet.gaps))
    report::Wrap(lines, "  Incomplete. ", gap);
  for (const FleetTable& table : FleetTables(fleet)) AddTable(lines, table);
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

}  // namespace sadvise::fleet
