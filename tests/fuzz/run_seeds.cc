// Each target must accept its seed, or fuzzing would start from its first refusal.
#include <cstdio>

#include "common/base/files.h"
#include "tests/fuzz/targets.h"

int main() {
  const sadvise::Path seeds =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "seeds";
  int failures = 0;
  for (const auto& [name, target] : sadvise::FuzzTargets()) {
    if (target(sadvise::ReadFile(seeds / name, 1 << 20).value_or("missing"))) continue;
    std::printf("The fuzz target %s refuses its seed.\n", name.c_str());
    ++failures;
  }
  return failures;
}
