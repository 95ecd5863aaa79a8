#include "advisor/job_end/symbols.h"

#include <elfutils/libdwfl.h>

#include <map>
#include <memory>
#include <utility>

#include "advisor/job_end/source_lines.h"
#include "advisor/model/kernel_names.h"
#include "common/base/files.h"
#include "common/profile/build_id.h"

namespace sadvise::job_end {
namespace {

// Debug information is taken from the binary alone: libdw's own search may go to the network.
constexpr Dwfl_Callbacks kCallbacks{
    .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                         GElf_Word, char**) { return -1; },
    .section_address = dwfl_offline_section_address};

// Of a site that has its place: enough to tell the libraries through which the job called.
constexpr std::size_t kFramesKept = 3;

// A statically linked CUDA runtime, nvcc's stubs, the C library's start, or Python's interpreter.
bool IsPlumbing(std::string_view function) {
  return function.starts_with("cuda") || function.starts_with("__") || function == "_start" ||
         function.starts_with("Py") || function.starts_with("_Py") ||
         function.starts_with("libcudart");
}

class Symboliser {
 public:
  // The innermost frame with a source line; failing that, the innermost with a name.
  std::string PlaceOf(const std::vector<Frame>& frames) {
    for (const Frame& frame : frames) {
      const std::string line = LineOf(frame);
      if (line.empty() || line.starts_with("cuda_runtime")) continue;
      if (const std::string& name = NameOf(frame); !name.empty())
        return Format("{}(), {}", name, line);
    }
    for (const Frame& frame : frames) {
      if (const std::string& name = NameOf(frame); !name.empty())
        return Format("{}() in {}", name, Path(frame.module).filename().string());
    }
    return "";
  }

  void AddLine(StackFrame& frame) {
    if (frame.offset == 0) return;
    std::tie(frame.file, frame.line) =
        SourceOf({frame.module, frame.offset, std::exchange(frame.build_id, 0)});
  }

 private:
  // Nothing if the file at the frame's path is not the one that ran.
  Dwfl_Module* Open(const Frame& frame) {
    const std::string& file = frame.module;
    const auto [entry, is_new] = modules_.try_emplace(file, nullptr);
    if (std::error_code ignored; is_new && std::filesystem::is_regular_file(file, ignored)) {
      Dwfl* session = sessions_.emplace_back(dwfl_begin(&kCallbacks), dwfl_end).get();
      entry->second = dwfl_report_elf(session, file.c_str(), file.c_str(), -1, 0, true);
      dwfl_report_end(session, nullptr, nullptr);
    }
    if (entry->second == nullptr) return nullptr;
    const unsigned char* id = nullptr;
    GElf_Addr address = 0;
    const int bytes = dwfl_module_build_id(entry->second, &id, &address);
    return ShortBuildId(id, bytes) == frame.build_id ? entry->second : nullptr;
  }

  std::pair<std::string, std::uint32_t> SourceOf(const Frame& frame) {
    Dwfl_Module* module = Open(frame);
    Dwfl_Line* line = module != nullptr ? dwfl_module_getsrc(module, frame.offset) : nullptr;
    int number = 0;
    const char* file = dwfl_lineinfo(line, nullptr, &number, nullptr, nullptr, nullptr);
    if (file == nullptr) return {};
    const char* folder = dwfl_line_comp_dir(line);
    return {Path(folder != nullptr ? folder : "") / file, number};
  }

  std::string LineOf(const Frame& frame) {
    const auto [file, line] = SourceOf(frame);
    return file.empty() ? "" : Format("{}:{}", Path(file).filename().string(), line);
  }

  // Remembered, as it searches all of a module's symbols.
  const std::string& NameOf(const Frame& frame) {
    const auto [entry, is_new] = names_.try_emplace(frame);
    Dwfl_Module* module = is_new ? Open(frame) : nullptr;
    const char* symbol = module != nullptr ? dwfl_module_addrname(module, frame.offset) : nullptr;
    if (symbol != nullptr && !IsPlumbing(model::FunctionName(symbol)))
      entry->second = model::FunctionName(symbol);
    return entry->second;
  }

  std::vector<std::shared_ptr<Dwfl>> sessions_;
  std::map<std::string, Dwfl_Module*> modules_;
  std::map<Frame, std::string> names_;
};

}  // namespace

void Symbolise(NodeSummary& summary) {
  Symboliser symboliser;
  const auto name = [&](CallSite& site) {
    if (site.place.empty()) site.place = symboliser.PlaceOf(site.frames);
    if (site.frames.size() > kFramesKept) site.frames.resize(kFramesKept);
    for (Frame& frame : site.frames) frame.build_id = 0;
  };
  const auto fill = [&](Trace& trace) {
    for (RepeatGroup& group : trace.repeats) name(group.site);
    for (SiteGroup& group : trace.sites) name(group.site);
  };
  for (ProcessSummary& process : summary.processes) {
    fill(process.observed);
    if (process.estimated) fill(*process.estimated);
  }
  SymboliseStacks(summary);
}

void SymboliseStacks(NodeSummary& summary) {
  if (!summary.host_profile) return;
  Symboliser symboliser;
  for (StackFrame& frame : summary.host_profile->frames) symboliser.AddLine(frame);
  MarkGpuCalls(*summary.host_profile);
}

}  // namespace sadvise::job_end
