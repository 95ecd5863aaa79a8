// Traffic between ranks, for those who own a staging folder. sadvise-node does the work, with a
// deadline: it reads the user's files, which may lie on a hung mount.
#pragma once

#include "common/base/child.h"
#include "common/profile/staging_folder.h"

namespace sadvise::inline profile {

// A list of these in the job's kTrafficVariable opts in.
enum class TrafficSource : std::uint8_t { kMpi, kNccl, kNone };
constexpr auto NamesOf(TrafficSource /*tag*/) { return Names("mpi", "nccl", "none"); }

inline constexpr const char* kMpiEnableVariable = "OMPI_MCA_pml_monitoring_enable";
inline constexpr const char* kMpiOutputVariable = "OMPI_MCA_pml_monitoring_enable_output";
inline constexpr const char* kMpiFileVariable = "OMPI_MCA_pml_monitoring_filename";

// The variables that were set for an enclosing job or step, which a new one must not keep.
std::vector<std::string> InheritedOpenMpiVariables(const EnvironmentLookup& job_environment);

// `environment` is the job's as it came, with what it inherited. Nothing runs unless it opts in.
ProfilingSetup SetUpTraffic(const Installation& installation, const Path& staging,
                            const std::vector<std::string>& command,
                            std::vector<std::string> environment,
                            const std::optional<Identity>& user = std::nullopt);

// Sets `summary.traffic` from what the staging folder holds. `node` is the name that its ranks get.
void GatherTraffic(const Installation& installation, const Path& staging, const std::string& node,
                   NodeSummary& summary);

}  // namespace sadvise::inline profile
