// A report's content as lines for a terminal.
#pragma once

#include "advisor/report/content.h"

namespace sadvise::report {

using Lines = std::vector<std::string>;

// Indented. Only a long doubt goes past 80 columns.
Lines LinesOf(const VerdictTable& table);
// Without the heading, indented, in 80 columns.
Lines LinesOf(const Content& content);

// One text, in which whatever came from the job is printable.
std::string Join(const Lines& lines);

}  // namespace sadvise::report
