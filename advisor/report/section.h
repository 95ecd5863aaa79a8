// A section of the full report is one file in sections/, and one line in sections/list.inc.
#pragma once

#include <array>

#include "advisor/assess/assessment.h"
#include "advisor/report/content.h"
#include "common/base/json.h"

namespace sadvise::report {

struct Section {
  // For people: the text and the HTML page both render this.
  Content (*content)(const assess::Assessment& assessment) = nullptr;
  // For scripts: adds its figures to the JSON report, as docs/report.schema.json describes them.
  void (*add_json)(const assess::Assessment& assessment, Json& document) = nullptr;
};

#define SADVISE_SECTION(section) extern const Section section;
#include "advisor/report/sections/list.inc"
#undef SADVISE_SECTION

inline constexpr std::array kSections{
#define SADVISE_SECTION(section) &(section),
#include "advisor/report/sections/list.inc"
#undef SADVISE_SECTION
};

}  // namespace sadvise::report
