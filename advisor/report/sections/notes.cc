#include "advisor/report/json_parts.h"
#include "advisor/report/section.h"
#include "advisor/report/sentences.h"

namespace sadvise::report {
namespace {

Content NotesContent(const assess::Assessment& assessment) {
  List list;
  list.items.push_back({DescribeCoverage(assessment)});
  for (const std::string& caveat : assessment.Caveats()) list.items.push_back({caveat});
  list.items.push_back({assessment.pricing});
  return {"Notes", {list}};
}

void AddNotesJson(const assess::Assessment& assessment, Json& document) {
  const Run& run = assessment.run;
  document["coverage"] = run.coverage;
  document["dropped"] = run.observed.dropped;
  document["replayed"] = run.replayed;
  document["running"] = run.running;
  document["imported"] = run.imported;
  document["borrowed_profile"] = OrNull(assessment.borrowed_profile);
  document["notes"] = assessment.notes;
}

}  // namespace

const Section kNotesSection{NotesContent, AddNotesJson};

}  // namespace sadvise::report
