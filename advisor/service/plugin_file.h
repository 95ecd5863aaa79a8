// What can be told of a Slurm plugin without running it.
#pragma once

#include "common/base/files.h"

namespace sadvise::service {

// The Slurm that it was built for, such as "22.05.8"; "no version" if it states none.
std::string SlurmVersionOf(const Path& plugin);

// Asks the dynamic loader whether `plugin` finds all that it needs inside `program`, which does not
// start. The error names what is missing.
Result<> CheckSymbols(const Path& plugin, const Path& program);

// One of Slurm's programs: on the PATH, or in the sbin beside one of its folders. Nothing if this
// host lacks it, or has only a script of that name.
std::optional<Path> FindSlurmProgram(const std::string& name);

}  // namespace sadvise::service
