#include "advisor/report/symbols.h"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "profiler/format/files.h"

namespace sadvise {
namespace {

// Debug information is taken from the binary alone: libdw's own search may go to the network.
constexpr Dwfl_Callbacks kCallbacks{
    .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                         GElf_Word, char**) { return -1; },
    .section_address = dwfl_offline_section_address};

struct Location {
  std::string function;
  std::string line;  // "file:number"
};

// A statically linked CUDA runtime, or the wrappers in its headers.
bool IsCudaRuntime(const Location& location) {
  return location.function.starts_with("cuda") || location.function.starts_with("__cuda") ||
         location.function.starts_with("libcudart") || location.line.starts_with("cuda_runtime");
}

class Symboliser {
 public:
  // The innermost frame with a source line; failing that, the innermost with a name.
  std::string PlaceOf(const std::vector<Frame>& frames) {
    std::string named;
    for (const Frame& frame : frames) {
      const Location& location = Locate(frame);
      if (location.function.empty() || IsCudaRuntime(location)) continue;
      if (!location.line.empty()) return Format("{}(), {}", location.function, location.line);
      if (named.empty())
        named = Format("{}() in {}", location.function, Path(frame.module).filename().string());
    }
    return named;
  }

 private:
  Dwfl_Module* Open(const std::string& file) {
    const auto [entry, is_new] = modules_.try_emplace(file, nullptr);
    if (std::error_code ignored; is_new && std::filesystem::is_regular_file(file, ignored)) {
      Dwfl* session = sessions_.emplace_back(dwfl_begin(&kCallbacks), dwfl_end).get();
      entry->second = dwfl_report_elf(session, file.c_str(), file.c_str(), -1, 0, true);
      dwfl_report_end(session, nullptr, nullptr);
    }
    return entry->second;
  }

  const Location& Locate(const Frame& frame) {
    const auto [entry, is_new] = locations_.try_emplace(frame);
    Location& location = entry->second;
    Dwfl_Module* module = is_new ? Open(frame.module) : nullptr;
    if (module == nullptr) return location;
    if (const char* name = dwfl_module_addrname(module, frame.offset))
      location.function = FunctionName(name);
    int number = 0;
    Dwfl_Line* line = dwfl_module_getsrc(module, frame.offset);
    if (const char* file = dwfl_lineinfo(line, nullptr, &number, nullptr, nullptr, nullptr)) {
      location.line = Format("{}:{}", Path(file).filename().string(), number);
    }
    return location;
  }

  std::vector<std::shared_ptr<Dwfl>> sessions_;
  std::map<std::string, Dwfl_Module*> modules_;
  std::map<Frame, Location> locations_;
};

}  // namespace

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
  return name.starts_with("void ") ? name.substr(name.find(' ') + 1) : name;
}

void Symbolise(NodeSummary& summary) {
  Symboliser symboliser;
  const auto fill = [&](Trace& trace) {
    for (RepeatGroup& group : trace.repeats) {
      if (group.site.place.empty()) group.site.place = symboliser.PlaceOf(group.site.frames);
    }
  };
  for (ProcessSummary& process : summary.processes) {
    fill(process.observed);
    if (process.estimated) fill(*process.estimated);
  }
}

}  // namespace sadvise
