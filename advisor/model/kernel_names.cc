#include "advisor/model/kernel_names.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace sadvise::model {

std::string Demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;  // a plain "f" would become "float"
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

std::string FunctionName(const std::string& symbol) {
  std::string name;
  int depth = 0;
  for (const char letter : Demangled(symbol)) {
    if (letter == '<' || letter == '(') ++depth;
    // The colons that follow "(anonymous namespace)" go with it.
    const bool stray_colon =
        letter == ':' && (name.empty() || name.ends_with("::") || name.ends_with(' '));
    if (depth == 0 && !stray_colon) name += letter;
    if (letter == '>' || letter == ')') --depth;
  }
  name = name.substr(0, name.find(" [clone"));
  return name.starts_with("void ") ? name.substr(name.find(' ') + 1) : name;
}

}  // namespace sadvise::model
