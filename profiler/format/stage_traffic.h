// Traffic between ranks, for those who own a stage. sadvise-node does the work, with a deadline:
// it reads the user's files, which may lie on a hung mount.
#pragma once

#include "profiler/format/child.h"
#include "profiler/format/stage.h"

namespace sadvise {

// A list of these in the job's kTrafficVariable opts in.
enum class TrafficSource : std::uint8_t { kMpi, kNccl, kNone };
constexpr auto NamesOf(TrafficSource /*tag*/) { return Names("mpi", "nccl", "none"); }

inline constexpr const char* kMpiEnableVariable = "OMPI_MCA_pml_monitoring_enable";
inline constexpr const char* kMpiOutputVariable = "OMPI_MCA_pml_monitoring_enable_output";
inline constexpr const char* kMpiFileVariable = "OMPI_MCA_pml_monitoring_filename";

// The variables that were set for an enclosing job or step, which a new one must not keep.
std::vector<std::string> InheritedOpenMpiArming(const EnvironmentLookup& job_environment);

// `environment` is the job's as it came, with what it inherited. Nothing runs unless it opts in.
Arming ArmTraffic(const Installation& installation, const Path& stage,
                  const std::vector<std::string>& command, std::vector<std::string> environment,
                  const std::optional<Identity>& user = std::nullopt);

// Sets `summary.traffic` from what the stage holds. `node` is the name that its ranks get.
void GatherTraffic(const Installation& installation, const Path& stage, const std::string& node,
                   NodeSummary& summary);

}  // namespace sadvise
