#include "profiler/format/stage.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "profiler/format/summary_io.h"

namespace sadvise {

namespace {

// Apptainer sets the rest of such a name inside the container, even under --cleanenv.
constexpr std::string_view kApptainerPrefix = "APPTAINERENV_";

bool IsForeign(const Path& library) {
  return !library.empty() && library.filename() != kInjectionLibrary;
}

// Apptainer binds /tmp, and so the stage, unasked. Asking it for a further bind could fail a job.
void PassIntoApptainer(const Path& library, const Path& stage,
                       const EnvironmentLookup& job_environment, Arming& arming) {
  const Path copy = stage / kInjectionLibrary;
  std::error_code ignored;
  rlimit largest_file{};  // writing past it raises a signal
  getrlimit(RLIMIT_FSIZE, &largest_file);
  if (std::filesystem::file_size(library, ignored) > largest_file.rlim_cur ||
      !std::filesystem::copy_file(library, copy, ignored))
    return;
  for (const auto& [name, value] : std::vector(arming.variables)) {
    const std::string inside = Format("{}{}", kApptainerPrefix, name);
    const bool names_library = value == library;
    if (names_library && (IsForeign(job_environment(inside.c_str())) ||
                          IsForeign(job_environment(("SINGULARITYENV_" + name).c_str()))))
      continue;
    arming.variables.emplace_back(inside, names_library ? copy.string() : value);
  }
}

}  // namespace

std::vector<Path> StagesOf(const Path& parent, std::string_view owner) {
  return ListFolder(parent, Format("sadvise.{}.", owner));
}

void AwaitOtherSteps(const Path& stage, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const std::string prefix = stage.stem().string() + ".";
  while (std::ranges::any_of(ListFolder(stage.parent_path(), prefix),
                             [&](const Path& other) { return other != stage; }) &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Result<Path> MakeStage(const Path& parent, std::string_view owner) {
  std::string name = (parent / Format("sadvise.{}.XXXXXX", owner)).string();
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
  const Path library = installation.InjectionLibrary();
  std::error_code ignored;
  if (mode == TraceMode::kNone) return arming;
  if (IsForeign(job_environment(kInjectionVariable))) {
    arming.note = Format("{} names another tool, so sadvise stepped aside.", kInjectionVariable);
  } else if (!std::filesystem::exists(library, ignored)) {
    arming.note = "This sadvise was built without a CUDA toolkit, and cannot trace CUDA.";
  } else {
    arming.variables.emplace_back(kInjectionVariable, library);
    if (!IsForeign(job_environment(kNvtxInjectionVariable))) {
      arming.variables.emplace_back(kNvtxInjectionVariable, library);
    }
    PassIntoApptainer(library, stage, job_environment, arming);
  }
  return arming;
}

std::vector<std::string> InheritedArming(const EnvironmentLookup& job_environment) {
  std::vector<std::string> names;
  for (const std::string_view prefix : {std::string_view(), kApptainerPrefix}) {
    for (const char* name : {kStageVariable, kTraceVariable})
      names.push_back(Format("{}{}", prefix, name));
    for (const char* name : {kInjectionVariable, kNvtxInjectionVariable}) {
      const std::string full = Format("{}{}", prefix, name);
      if (!IsForeign(job_environment(full.c_str()))) names.push_back(full);
    }
  }
  return names;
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
    summary.usage.seats = usage->seats;
    summary.usage.programs = usage->programs;
    summary.usage.told_to_stop = usage->told_to_stop;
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
