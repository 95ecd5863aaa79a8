// One target for each parser that we wrote. A target may refuse its input, and aborts on a fault.
#pragma once

#include <map>
#include <string>

namespace sadvise {

// Returns whether the input was accepted.
using FuzzTarget = bool (*)(const std::string& input);

const std::map<std::string, FuzzTarget>& FuzzTargets();

}  // namespace sadvise
