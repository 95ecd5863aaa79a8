// One table. Its first column tells what a row is, and cells that do not apply are empty.
#include <algorithm>

#include "advisor/fleet/figures.h"

namespace sadvise::fleet {
namespace {

using CsvRow = std::map<std::string_view, std::string>;

// A spreadsheet would run a text that starts like a formula, quoted or not.
std::string TextCell(std::string_view raw) {
  const std::string text = Printable(raw);
  std::string cell = Trim(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + "\"";
}

class CsvTable {
 public:
  CsvTable() {
    for (const FleetFigures& kind : {FiguresOf(FleetTotals{}), FiguresOf(Gains{})}) {
      for (const FleetFigure& figure : kind) {
        if (std::ranges::count(columns_, figure.name) == 0) columns_.push_back(figure.name);
      }
    }
    // So that the released columns keep their places.
    std::ranges::stable_partition(columns_, [](std::string_view column) {
      return column != "read_gpu_hours" && column != "busy_gpu_hours";
    });
    columns_.emplace_back("unused_gpu_hours");
    CsvRow heading;
    for (const std::string_view column : columns_) heading[column] = column;
    Write(std::move(heading));
  }

  void Add(std::string_view by, std::string_view name, const FleetFigures& figures,
           CsvRow row = {}) {
    row.insert({{"by", std::string(by)}, {"name", TextCell(name)}});
    for (const FleetFigure& figure : figures)
      row[figure.name] = Format("{:.{}f}", figure.value, figure.IsCount() ? 0 : 6);
    Write(std::move(row));
  }

  const std::string& text() const { return text_; }

 private:
  void Write(CsvRow row) {
    for (const std::string_view column : columns_)
      text_ += row[column] + (column == columns_.back() ? "\r\n" : ",");
  }

  std::vector<std::string_view> columns_{"by", "name", "user", "account", "last_job", "cause"};
  std::string text_;
};

}  // namespace

std::string FleetCsv(const Fleet& fleet) {
  CsvTable table;
  table.Add("total", fleet.gaps.None() ? "complete" : "incomplete", FiguresOf(fleet.total));
  table.Add("unjudged", "", FiguresOf(fleet.unjudged));
  for (const Breakdown& breakdown : fleet.breakdowns) {
    for (const auto& [name, totals] : breakdown.groups)
      table.Add(breakdown.by, name, FiguresOf(totals));
    if (breakdown.other_groups > 0)
      table.Add(breakdown.by, kOtherGroups, FiguresOf(breakdown.others));
  }
  for (const auto& [day, totals] : fleet.days) table.Add("day", day, FiguresOf(totals));
  for (const CostlyJob& job : fleet.jobs) {
    table.Add("job", job.name, FiguresOf(job.totals),
              {{"user", TextCell(job.user)},
               {"account", TextCell(job.account)},
               {"last_job", std::to_string(job.last_job)},
               {"cause", TextCell(job.cause)}});
  }
  for (const auto& [change, gains] : fleet.changes)
    table.Add("change", Name(change), FiguresOf(gains));
  if (const std::optional<Accounting>& slurm = fleet.accounting) {
    table.Add("slurm", "", FiguresOf(slurm->total));
    for (const auto& [name, totals] : slurm->users)
      table.Add("slurm_user", name, FiguresOf(totals));
  }
  return table.text();
}

}  // namespace sadvise::fleet
