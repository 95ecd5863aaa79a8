// What the steps of a job share on its first node, through the staging folder of its batch step.
#pragma once

#include <optional>

#include "common/base/files.h"

namespace sadvise::inline protocol {

// The file that $SADVISE_PROGRESS names.
inline constexpr const char* kProgressFile = "progress";
// A line for each step that has ended, with its signs of work.
inline constexpr const char* kStepsFile = "steps";
// A line for each srun, with the bytes that it wrote. They are not the job's.
inline constexpr const char* kLaunchersFile = "launchers";
// A link whose target is the variables that a step needs in order to be profiled.
inline constexpr const char* kVariablesLink = "variables";

// Ends the name under which an output file outlasts a second start.
inline constexpr const char* kFirstStartSuffix = ".first-start";

// The link in `parent` by which the batch staging folder is found without any variable.
Path BatchStagingLink(const Path& parent, std::uint32_t job);

// Where that link leads, if it belongs to the calling user.
std::optional<Path> FindBatchStagingFolder(const Path& parent, std::uint32_t job);

// Writing past such a limit would raise a signal.
bool HasFileSizeLimit();

// For a file that several processes add to. A line that is lost makes a sign of work less exact.
void AppendLine(const Path& file, const std::string& line);

}  // namespace sadvise::inline protocol
