#include "advisor/report/html/blocks.h"

#include <algorithm>

#include "advisor/report/html/svg.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::report {
namespace {

// A browser would break a line after an option's dashes.
Html Prose(std::string_view text) {
  Html prose;
  for (const std::string_view word : Split(text, " ")) {
    if (!prose.markup.empty()) prose += Text(" ");
    prose += word.starts_with("--") ? Tag("span class=whole", word) : Text(word);
  }
  return prose;
}

Html BlockHtml(const Subheading& subheading) { return Tag("h3", subheading.text); }

Html BlockHtml(const Paragraph& paragraph) {
  if (paragraph.text.empty()) return {};
  return Tag(paragraph.is_aside ? "p class=\"soft part\"" : "p", Prose(paragraph.text));
}

Html BlockHtml(const List& list) {
  Html items;
  for (const List::Item& item : list.items) {
    if (item.text.empty()) continue;
    Html html = Prose(item.text);
    if (!item.stressed.empty()) (html += Text(" ")) += Tag("b", Prose(item.stressed));
    items += Tag("li", html);
  }
  return items.markup.empty() ? items : Tag(list.numbered ? "ol" : "ul", items);
}

Html BlockHtml(const Table& table) {
  if (table.rows.empty()) return {};
  Html headings;
  for (const Table::Column& column : table.columns)
    headings += Tag(column.is_figure ? "th class=n" : "th", column.heading);
  Html rows = Tag("tr", headings);
  for (const Table::Row& row : table.rows) {
    Html cells;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const char* plain = row.is_part && i == 0 ? "td class=part" : "td";
      cells += Tag(table.columns.at(i).is_figure ? "td class=n" : plain, row.cells[i]);
    }
    rows += Tag("tr", cells);
  }
  return Tag("table", rows);
}

Html BlockHtml(const Chart& chart) { return Draw(chart); }

Chart IntervalsChart(const std::vector<VerdictTable::Option>& options) {
  std::vector<double> ends;
  for (const VerdictTable::Option& option : options)
    ends.insert(ends.end(), {option.time.low, option.time.high});
  const auto [least, most] = std::ranges::minmax(ends);
  const auto count = static_cast<double>(options.size());
  Chart chart{
      .title = "The time of each option, with its interval",
      .x = most < 20 * least ? Axis{0, most * 1.05, FormatDuration} : LogAxis(ends, FormatDuration),
      .y = {0, count},
      .height = 26 * static_cast<int>(options.size())};
  double y = count + 0.5;
  for (const VerdictTable::Option& option : options) {
    const Estimate& time = option.time;
    chart.Add(LeftLabel{--y, option.name});
    chart.Add(Box{{time.low, y - 0.2},
                  {time.high, y + 0.2},
                  0,
                  Format("{} to {}", FormatDuration(time.low), FormatDuration(time.high)),
                  0.3});
    chart.Add(Dot{{time.seconds, y}, 6, 0, FormatDuration(time.seconds)});
  }
  return chart;
}

Html VerdictHtml(const VerdictTable& verdict, bool is_headline) {
  const std::string words = "Verdict: " + verdict.verdict;
  Html html = is_headline ? Tag("h1", words) : Tag("p", Tag("b", words));
  if (verdict.options.empty()) return html += BlockHtml(Paragraph{verdict.doubt});
  Table table{{{"option"},
               {""},
               {"time", 0, true},
               {"90 % interval", 0, true},
               {"basis"},
               {verdict.price_unit, 0, true}}};
  for (const auto& [name, description, time, price] : verdict.options) {
    const std::string interval =
        time.basis == Basis::kMeasured
            ? ""
            : Format("{} to {}", FormatDuration(time.low), FormatDuration(time.high));
    table.rows.push_back({{name, description, FormatDuration(time.seconds), interval,
                           std::string(Name(time.basis)), price}});
  }
  return (html += BlockHtml(table)) += Draw(IntervalsChart(verdict.options));
}

}  // namespace

Html HtmlOf(const Content& content) {
  const auto render = [&]<typename Kind>(const Kind& block) {
    if constexpr (std::same_as<Kind, VerdictTable>) {
      return VerdictHtml(block, content.heading.empty());
    } else {
      return BlockHtml(block);
    }
  };
  Html body;
  for (const Block& block : content.blocks) body += std::visit(render, block);
  if (content.heading.empty() || body.markup.empty()) return body;
  return {Tag("h2", content.heading).markup + body.markup + "\n"};
}

}  // namespace sadvise::report
