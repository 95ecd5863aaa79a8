#include "profiler/format/stage.h"

#include <algorithm>
#include <cstdlib>

#include "profiler/format/summary_io.h"

namespace sadvise {

Result<Path> MakeStage(const Path& parent) {
  std::string name = (parent / "sadvise.XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    return Fail("{}: cannot make a folder there: {}; check its permissions and free space",
                parent.string(), LastSystemError());
  }
  return name;
}

Arming Arm(const Installation& installation, const Path& stage, TraceMode mode,
           const EnvironmentLookup& job_environment) {
  Arming arming;
  arming.variables = {{kStageVariable, stage}, {kTraceVariable, std::string(Name(mode))}};
  const auto is_foreign = [&](const char* variable) {
    const Path library = job_environment(variable);
    return !library.empty() && library.filename() != kInjectionLibrary;
  };
  const Path library = installation.InjectionLibrary();
  std::error_code ignored;
  if (mode == TraceMode::kNone) return arming;
  if (is_foreign(kInjectionVariable)) {
    arming.note = Format("{} names another tool, so sadvise stepped aside.", kInjectionVariable);
  } else if (!std::filesystem::exists(library, ignored)) {
    arming.note = "This sadvise was built without a CUDA toolkit, and cannot trace CUDA.";
  } else {
    arming.variables.emplace_back(kInjectionVariable, library);
    if (!is_foreign(kNvtxInjectionVariable)) {
      arming.variables.emplace_back(kNvtxInjectionVariable, library);
    }
  }
  return arming;
}

void CollectStage(const Path& stage, NodeSummary& summary) {
  const auto read = [](const Path& file, auto parse) {
    return ReadFile(file, kMaxSummaryBytes).and_then([&](const std::string& text) {
      return parse(text, file.string());
    });
  };
  if (const auto usage = read(stage / kUsageFile, ParseNodeUsage)) {
    // The sampler sees processes that nobody waited for; the caller, those too short to sample.
    summary.usage.cpu_seconds = std::max(summary.usage.cpu_seconds, usage->cpu_seconds);
    summary.usage.peak_memory_bytes =
        std::max(summary.usage.peak_memory_bytes, usage->peak_memory_bytes);
    summary.usage.gpus = usage->gpus;
  } else {
    summary.notes.emplace_back("The node sampler left no readings.");
  }
  for (const Path& file : ListFolder(stage, kProcessFilePrefix)) {
    if (auto process = read(file, ParseProcessSummary)) {
      summary.processes.push_back(std::move(*process));
    } else {
      summary.notes.push_back(process.error().message);
    }
  }
}

}  // namespace sadvise
