#include "advisor/report/report.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"
#include "advisor/report/text_lines.h"
#include "advisor/report/wrap.h"

namespace sadvise::report {

std::string FullText(const assess::Assessment& assessment) {
  Lines lines;
  Wrap(lines, "sadvise: ", DescribeRun(assessment.run));
  for (const Section* section : kSections) {
    const Content content = section->content(assessment);
    const Lines body = LinesOf(content);
    if (content.is_detail || body.empty()) continue;
    lines.emplace_back();
    if (!content.heading.empty()) lines.push_back(content.heading);
    lines.insert(lines.end(), body.begin(), body.end());
  }
  return Join(lines);
}

std::string Emphasised(const std::string& text) {
  std::string bold;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != text.npos;
       start = end + 1) {
    const std::string line = text.substr(start, end - start);
    const bool heading =
        start > 0 && !line.empty() &&
        (line[0] != ' ' || line.starts_with("  Verdict") || line.starts_with("  Save "));
    bold += heading ? Format("\x1b[1m{}\x1b[0m\n", line) : line + '\n';
  }
  return bold;
}

}  // namespace sadvise::report
