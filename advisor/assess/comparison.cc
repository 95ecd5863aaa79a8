#include "advisor/assess/comparison.h"

#include <algorithm>

namespace sadvise::assess {

std::vector<model::Finding> FindingsOnlyIn(const std::vector<model::Finding>& these,
                                           const std::vector<model::Finding>& those) {
  std::vector<model::Finding> only = these;
  std::erase_if(only, [&](const model::Finding& finding) {
    return std::ranges::count(those, finding.kind, &model::Finding::kind) > 0;
  });
  return only;
}

}  // namespace sadvise::assess
