// The files that sbatch's --output and --error name.
#pragma once

#include <string>
#include <vector>

namespace sadvise::slurm {

// Whether all tasks of an array write to one file, as with "all.out" or "%x-%A.out". Only %a, %j
// and %J give each task a file of its own.
bool TasksShareAFile(const std::vector<std::string>& patterns);

}  // namespace sadvise::slurm
