// Machine profiles as versioned YAML.
#pragma once

#include "profiler/format/files.h"
#include "profiler/format/machine.h"

namespace sadvise {

std::string ToYaml(const Machine& machine);
Result<Machine> ParseMachine(const std::string& text, const std::string& place);
Result<Machine> LoadMachine(const Path& path);

}  // namespace sadvise
