// Symbols as people read them.
#pragma once

#include <string>

namespace sadvise::model {

std::string Demangled(const std::string& symbol);

// Without its return type, parameters and template arguments.
std::string FunctionName(const std::string& symbol);

}  // namespace sadvise::model
