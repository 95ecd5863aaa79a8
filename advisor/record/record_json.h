// The JSON form of the types that records and reports share.
#pragma once

#include "advisor/model/finding.h"
#include "advisor/model/options.h"
#include "common/base/json.h"
#include "common/base/json_reader.h"

namespace sadvise::inline profile {
SADVISE_JSON(Estimate, seconds, low, high, basis, cost, joules, cores, correction)
}

namespace sadvise::model {

inline Json JsonOf(const FindingKind& kind) { return kind.name(); }

inline void ReadJson(JsonReader& reader, FindingKind& kind) {
  std::string name;
  reader.Read(name);
  kind = FindingKind(name);
}

SADVISE_JSON(Finding, kind, saving_seconds, evidence, place, remedy)

}  // namespace sadvise::model

namespace sadvise::record {
struct RunRecord;
// What ToJson writes, to be placed inside another document.
Json DocumentOf(const RunRecord& record);
}  // namespace sadvise::record
