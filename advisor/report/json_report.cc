#include "advisor/report/report.h"
#include "advisor/report/section.h"

namespace sadvise::report {

std::string ReportJson(const assess::Assessment& assessment) {
  constexpr int kSchemaVersion = 1;
  Json document{{"schema_version", kSchemaVersion}};
  for (const Section* section : kSections) {
    if (section->add_json != nullptr) section->add_json(assessment, document);
  }
  return Dump(document, 2) + "\n";
}

}  // namespace sadvise::report
