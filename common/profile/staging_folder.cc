#include "common/profile/staging_folder.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "common/profile/summary_io.h"

namespace sadvise::inline profile {

namespace {

// Apptainer sets the rest of such a name inside the container, even under --cleanenv.
constexpr std::string_view kApptainerPrefix = "APPTAINERENV_";

}  // namespace

bool IsAnotherTool(const Path& library) {
  return !library.empty() && library.filename() != kInjectionLibrary &&
         library.filename() != kRemediesLibrary;
}

// Apptainer binds /tmp, and so the staging folder, unasked. Asking it for a further bind could fail
// a job.
void PassIntoApptainer(const Path& library, const Path& staging,
                       const EnvironmentLookup& job_environment, ProfilingSetup& setup) {
  const Path copy = staging / library.filename();
  std::error_code ignored;
  rlimit largest_file{};  // writing past it raises a signal
  getrlimit(RLIMIT_FSIZE, &largest_file);
  if (std::filesystem::file_size(library, ignored) > largest_file.rlim_cur ||
      !std::filesystem::copy_file(library, copy, ignored))
    return;
  for (const auto& [name, value] : std::vector(setup.variables)) {
    const std::string inside = Format("{}{}", kApptainerPrefix, name);
    const bool names_library = value == library;
    if (names_library && (IsAnotherTool(job_environment(inside.c_str())) ||
                          IsAnotherTool(job_environment(("SINGULARITYENV_" + name).c_str()))))
      continue;
    setup.variables.emplace_back(inside, names_library ? copy.string() : value);
  }
}

std::vector<Path> StagingFoldersOf(const Path& parent, std::string_view owner) {
  return ListFolder(parent, Format("sadvise.{}.", owner));
}

void AwaitOtherSteps(const Path& staging, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const std::string prefix = staging.stem().string() + ".";
  while (std::ranges::any_of(ListFolder(staging.parent_path(), prefix),
                             [&](const Path& other) { return other != staging; }) &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Result<Path> MakeStagingFolder(const Path& parent, std::string_view owner) {
  std::string name = (parent / Format("sadvise.{}.XXXXXX", owner)).string();
  if (mkdtemp(name.data()) == nullptr) {
    return Fail("{}: cannot make a folder there: {}; check its permissions and free space",
                parent.string(), LastSystemError());
  }
  return name;
}

ProfilingSetup SetUpInjection(const Installation& installation, const Path& staging, TraceMode mode,
                              const EnvironmentLookup& job_environment) {
  ProfilingSetup setup;
  setup.variables = {{kStagingVariable, staging}, {kTraceVariable, std::string(Name(mode))}};
  const Path library = installation.InjectionLibrary();
  std::error_code ignored;
  if (mode == TraceMode::kNone) return setup;
  if (IsAnotherTool(job_environment(kInjectionVariable))) {
    setup.note = Format("{} names another tool, so sadvise stepped aside.", kInjectionVariable);
  } else if (!std::filesystem::exists(library, ignored)) {
    setup.note = "This sadvise was built without a CUDA toolkit, and cannot trace CUDA.";
  } else {
    setup.variables.emplace_back(kInjectionVariable, library);
    if (!IsAnotherTool(job_environment(kNvtxInjectionVariable))) {
      setup.variables.emplace_back(kNvtxInjectionVariable, library);
    }
    PassIntoApptainer(library, staging, job_environment, setup);
  }
  return setup;
}

std::vector<std::string> InheritedInjectionVariables(const EnvironmentLookup& job_environment) {
  std::vector<std::string> names;
  for (const std::string_view prefix : {std::string_view(), kApptainerPrefix}) {
    for (const char* name : {kStagingVariable, kTraceVariable, kApplyVariable})
      names.push_back(Format("{}{}", prefix, name));
    for (const char* name : {kInjectionVariable, kNvtxInjectionVariable}) {
      const std::string full = Format("{}{}", prefix, name);
      if (!IsAnotherTool(job_environment(full.c_str()))) names.push_back(full);
    }
  }
  const Path pipes = job_environment(kMpsPipesVariable);
  if (pipes.filename() == kMpsFolder &&
      pipes.parent_path().filename().string().starts_with("sadvise."))
    names.insert(names.end(), {kMpsPipesVariable, kMpsMemoryVariable});
  return names;
}

void CollectStagingFolder(const Path& staging, NodeSummary& summary) {
  const auto read = [](const Path& file, auto parse) {
    return ReadFile(file, kMaxSummaryBytes).and_then([&](const std::string& text) {
      return parse(text, file.string());
    });
  };
  if (const auto usage = read(staging / kUsageFile, ParseNodeUsage)) {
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
  if (auto profile = read(staging / kHostFile, ParseHostProfile))  // a short step has none
    summary.host_profile = *std::move(profile);
  for (const Path& file : ListFolder(staging, kProcessFilePrefix)) {
    if (auto process = read(file, ParseProcessSummary)) {
      summary.processes.push_back(std::move(*process));
    } else {
      summary.notes.push_back(process.error().message);
    }
  }
}

}  // namespace sadvise::inline profile
