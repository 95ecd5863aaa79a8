// What a section of a report says, in a form that any format can render. All of it is plain text:
// each format escapes it.
#pragma once

#include <variant>

#include "advisor/report/chart.h"
#include "common/profile/estimate.h"

namespace sadvise::report {

// A paragraph or a list item with no text is left out, and so is a table with no rows.

struct Subheading {
  std::string text;
};

struct Paragraph {
  std::string text;
  bool is_aside = false;  // it adds to the one before
};

struct List {
  struct Item {
    std::string text;
    std::string stressed;  // follows the text, in bold where a format has that
  };
  std::vector<Item> items;
  bool numbered = false;
};

// A terminal shows no headings, so each row should name what it counts.
struct Table {
  struct Column {
    std::string heading;
    std::size_t width = 0;  // in a terminal; with 0, only the HTML page has the column
    bool is_figure = false;
  };
  struct Row {
    std::vector<std::string> cells;
    bool is_part = false;    // of the row above
    bool is_detail = false;  // only the HTML page has room for it
  };
  std::vector<Column> columns;
  std::vector<Row> rows;
};

// A verdict, and the options that it was chosen from.
struct VerdictTable {
  struct Option {
    std::string name;         // "cpu"
    std::string description;  // "16 cores"
    Estimate time;
    std::string price;
  };
  std::string verdict;  // "run on CPUs"
  std::string doubt;    // why there are no options, if so
  std::string price_unit;
  std::vector<Option> options;
};

using Block = std::variant<Subheading, Paragraph, List, Table, VerdictTable, Chart>;

// A format leaves out a section of which it can show nothing.
struct Content {
  std::string heading;  // the first section has none
  std::vector<Block> blocks;
  bool is_detail = false;  // only the HTML page has room for it

  void Add(std::optional<Block> block) {
    if (block) blocks.push_back(*std::move(block));
  }
};

}  // namespace sadvise::report
