#include "advisor/report/html/blocks.h"
#include "advisor/report/report.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"

namespace sadvise::report {

std::string ReportHtml(const assess::Assessment& assessment) {
  const std::string& name = assessment.conclusion.record.submission.name;
  const std::string title =
      Format("sadvise: {}{}", name.empty() ? "" : name + ", ", DescribeRun(assessment.run));
  Html body = Tag("p class=soft", title);
  for (const Section* section : kSections) body += HtmlOf(section->content(assessment));
  return Page(title, body);
}

}  // namespace sadvise::report
