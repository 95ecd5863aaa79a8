#pragma once

#include <slurm/slurm_version.h>

#include <string>
#include <vector>

#include "common/base/result.h"

namespace sadvise::slurm_api {

// From "gpu:a100:1" and the like to a job's tres_per_node. Each spelling is rejected by the other
// versions of Slurm.
inline std::string TresOf(const std::vector<std::string>& gres) {
  constexpr const char* kPrefix =
      SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 11, 0) ? "gres/" : "gres:";
  std::string tres;
  for (const std::string& one : gres)
    tres += Format("{}{}{}", tres.empty() ? "" : ",", kPrefix, one);
  return tres;
}

}  // namespace sadvise::slurm_api
