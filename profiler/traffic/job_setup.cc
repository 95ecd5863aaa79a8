#include <unistd.h>

#include <map>
#include <set>

#include "profiler/traffic/library_setup.h"

namespace sadvise::traffic {
namespace {

constexpr std::size_t kMaxScriptBytes = std::size_t{256} << 10;

// The program that exec would find for `word`. Empty if there is none.
Path ProgramNamed(const std::string& word, const std::string& search_path) {
  std::vector<Path> places{word};
  if (word.find('/') == std::string::npos) {
    for (const std::string_view folder : Split(search_path, ":"))
      places.push_back(Path(folder) / word);
  }
  for (const Path& place : places) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(place, ignored) && access(place.c_str(), X_OK) == 0)
      return place;
  }
  return {};
}

// The words of the command, and of the scripts that it names. Nothing is expanded as a shell would.
std::vector<std::string> WordsOf(const std::vector<std::string>& command,
                                 const std::string& search_path) {
  std::vector<std::string> words;
  const auto add = [&](std::string_view text) {
    for (const std::string_view line : Split(text, "\n")) {
      if (line.starts_with('#')) continue;
      for (const std::string_view word : Split(line, " \t;&|()\"'\\")) words.emplace_back(word);
    }
  };
  for (const std::string& argument : command) {
    add(argument);
    const Path program = ProgramNamed(argument, search_path);
    const std::string text =
        ReadFile(program.empty() ? Path(argument) : program, kMaxScriptBytes).value_or("");
    if (text.starts_with("#!")) add(text);
  }
  return words;
}

ProfilingSetup SetUpOpenMpiFor(const Path& staging, const std::vector<std::string>& command,
                               const EnvironmentLookup& job_environment) {
  const std::string search_path = job_environment("PATH");
  const std::vector<std::string> words = WordsOf(command, search_path);
  std::map<std::string, std::string> settings;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::size_t equals = word.find('=');
    if ((word == "--mca" || word == "-mca") && i + 2 < words.size()) {
      settings["OMPI_MCA_" + words[i + 1]] = words[i + 2];
    } else if (word.starts_with("OMPI_MCA_") && equals != std::string::npos) {
      const bool quoted = word.ends_with('=') && i + 1 < words.size();
      settings[word.substr(0, equals)] = quoted ? words[i + 1] : word.substr(equals + 1);
    }
  }
  std::vector<Path> programs;
  for (const std::string& word : std::set(words.begin(), words.end())) {
    if (Path program = ProgramNamed(word, search_path); !program.empty())
      programs.push_back(std::move(program));
  }
  return SetUpOpenMpi(staging, programs, [&](const char* name) {
    return settings.contains(name) ? settings.at(name) : job_environment(name);
  });
}

// mpirun hands the batch step's file name to the ranks on every node, over that of the step in
// which its daemons run. Where that staging folder does not exist, its name comes to mean this one.
void StandInForEnclosingFolder(const Path& staging, const EnvironmentLookup& job_environment) {
  if (InheritedOpenMpiVariables(job_environment).empty()) return;
  const Path enclosing = Path(job_environment(kMpiFileVariable)).parent_path();
  std::error_code ignored;  // on the batch step's own node it exists
  if (enclosing.parent_path() == staging.parent_path() && enclosing.stem() == staging.stem())
    std::filesystem::create_directory_symlink(staging, enclosing, ignored);
}

}  // namespace

ProfilingSetup SetUpTrafficSources(const Installation& installation, const Path& staging,
                                   const std::vector<std::string>& command,
                                   const EnvironmentLookup& job_environment) {
  ProfilingSetup all;
  const auto add = [&](const ProfilingSetup& one) {
    all.variables.insert(all.variables.end(), one.variables.begin(), one.variables.end());
    all.note = Trim(Format("{} {}", all.note, one.note));
  };
  const std::string list = job_environment(kTrafficVariable);
  std::set<TrafficSource> sources;
  for (const std::string_view word : Split(list, ",: ")) {
    const auto source = ParseName<TrafficSource>(word);
    sources.insert(source.value_or(TrafficSource::kNone));
    if (source) continue;
    add({.note = Format("{}: '{}' is unknown; use {}.", kTrafficVariable, word.substr(0, 40),
                        ListNames<TrafficSource>())});
  }
  if (sources.contains(TrafficSource::kMpi)) {
    StandInForEnclosingFolder(staging, job_environment);
    add(SetUpOpenMpiFor(staging, command, job_environment));
  }
  if (sources.contains(TrafficSource::kNccl))
    add(SetUpNccl(installation, staging, job_environment));
  return all;
}

}  // namespace sadvise::traffic
