// Machine profiles as versioned YAML.
#pragma once

#include "common/base/files.h"
#include "common/profile/machine.h"

namespace sadvise::inline profile {

std::string ToYaml(const Machine& machine);
Result<Machine> ParseMachine(const std::string& text, const std::string& place);
Result<Machine> LoadMachine(const Path& path);

}  // namespace sadvise::inline profile
