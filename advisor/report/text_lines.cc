#include "advisor/report/text_lines.h"

#include "advisor/report/wrap.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::report {
namespace {

std::string VerdictRow(std::string_view label, std::string_view time, std::string_view basis,
                       std::string_view price) {
  return Format("  {:<31}{:<9}{:<25}{}", label, time, basis, price);
}

void Add(Lines& lines, const Subheading& subheading) {
  if (!lines.empty()) lines.emplace_back();
  Wrap(lines, "  ", subheading.text + ":");
}

void Add(Lines& lines, const Paragraph& paragraph) {
  Wrap(lines, paragraph.is_aside ? "    " : "  ", paragraph.text);
}

void Add(Lines& lines, const List& list) {
  int number = 0;
  for (const List::Item& item : list.items) {
    if (item.text.empty()) continue;
    Wrap(lines, list.numbered ? Format("  {}. ", ++number) : "  - ",
         item.text + " " + item.stressed);
  }
}

void Add(Lines& lines, const Table& table) {
  for (const Table::Row& row : table.rows) {
    if (row.is_detail) continue;
    std::string& line = lines.emplace_back("  ");
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const Table::Column& column = table.columns.at(i);
      if (column.width == 0) continue;
      const std::string cell = (row.is_part && i == 0 ? "  " : "") + row.cells[i];
      line += column.is_figure ? Format("{:>{}}", cell, column.width)
                               : Format("{:<{}.{}}", cell, column.width, column.width - 1);
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
}

void Add(Lines& lines, const VerdictTable& table) {
  for (const std::string& line : LinesOf(table))
    line.size() > kColumns ? Wrap(lines, "  ", line) : lines.push_back(line);
}

void Add(Lines& /*lines*/, const Chart& /*chart*/) {}

}  // namespace

Lines LinesOf(const VerdictTable& table) {
  const std::string verdict = Format("Verdict: {}.", table.verdict);
  if (table.options.empty()) return {Format("  {} {}", verdict, table.doubt)};
  Lines lines{VerdictRow(verdict, "time", "", table.price_unit)};
  for (const VerdictTable::Option& option : table.options) {
    const Estimate& time = option.time;
    std::string basis(Name(time.basis));
    if (time.basis != Basis::kMeasured)
      basis += Format(", {}-{}", FormatDuration(time.low), FormatDuration(time.high));
    lines.push_back(VerdictRow(Format("  {:<9}{:.19}", option.name, option.description),
                               FormatDuration(time.seconds), basis, option.price));
  }
  return lines;
}

Lines LinesOf(const Content& content) {
  Lines lines;
  for (const Block& block : content.blocks)
    std::visit([&](const auto& one) { Add(lines, one); }, block);
  return lines;
}

std::string Join(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(Printable(line)).push_back('\n');
  return text;
}

}  // namespace sadvise::report
