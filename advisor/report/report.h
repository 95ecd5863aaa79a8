// The formats of a report.
#pragma once

#include "advisor/assess/assessment.h"

namespace sadvise::report {

inline constexpr std::size_t kBriefColumns = 100;
inline constexpr std::size_t kMostBriefLines = 24;

// For the end of a job's output, the largest saving first.
std::string BriefText(const assess::Assessment& assessment);
// In 80 columns.
std::string FullText(const assess::Assessment& assessment);
// Either text with its headings in bold, for a terminal.
std::string Emphasised(const std::string& text);
// docs/report.schema.json describes it.
std::string ReportJson(const assess::Assessment& assessment);
// One file that needs no other.
std::string ReportHtml(const assess::Assessment& assessment);
// The recorded timelines, in the JSON that Perfetto opens.
std::string ReportPerfetto(const assess::Assessment& assessment);
// Bytes from rank to rank as Matrix Market, which `sadvise map` reads.
std::string ReportMatrix(const assess::Assessment& assessment);

}  // namespace sadvise::report
