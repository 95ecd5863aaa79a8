#include "advisor/slurm/output_files.h"

#include <algorithm>

namespace sadvise::slurm {
namespace {

bool IsShared(const std::string& pattern) {
  if (pattern.empty() || pattern == "none" || pattern.starts_with("/dev/")) return false;
  if (pattern.find('\\') != pattern.npos) return true;  // Slurm then replaces nothing
  for (std::size_t at = pattern.find('%'); at != pattern.npos; at = pattern.find('%', at + 1)) {
    at = pattern.find_first_not_of("0123456789", at + 1);  // a width, as in %4a
    if (at == pattern.npos) break;
    if (pattern[at] == 'a' || pattern[at] == 'j' || pattern[at] == 'J') return false;
  }
  return true;
}

}  // namespace

bool TasksShareAFile(const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, IsShared);
}

}  // namespace sadvise::slurm
