#include "advisor/service/plugin_checks.h"

#include <glob.h>
#include <unistd.h>

#include <algorithm>

#include "advisor/service/plugin_file.h"
#include "advisor/slurm/commands.h"

namespace sadvise::service {
namespace {

constexpr std::size_t kMaxSlurmFileBytes = std::size_t{1} << 20;
constexpr int kMaxIncludeDepth = 4;

std::optional<Path> InPluginDir(const slurm::SlurmFields& config, const Path& name) {
  for (const Path folder : Split(config.Text("PluginDir"), ":")) {
    if (access((folder / name).c_str(), F_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

struct StackEntry {
  Path plugin;
  bool required = false;
};

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
void FindInPlugstack(const Path& file, std::optional<StackEntry>& entry, int depth = 0) {
  const std::string text = ReadFile(file, kMaxSlurmFileBytes).value_or("");
  for (const std::string_view line : Split(text, "\n")) {
    const auto words = Split(line.substr(0, line.find('#')), " \t");
    if (words.size() < 2 || entry) continue;
    if (words[1].ends_with("spank_sadvise.so")) entry = {words[1], words[0] == "required"};
    if (words[0] != "include" || depth == kMaxIncludeDepth) continue;
    glob_t found{};
    if (glob((file.parent_path() / words[1]).c_str(), 0, nullptr, &found) != 0) continue;
    for (std::size_t i = 0; i < found.gl_pathc; ++i)
      FindInPlugstack(found.gl_pathv[i], entry, depth + 1);
    globfree(&found);
  }
}

void CheckLoading(const Path& plugin, const std::vector<std::string>& programs, Checks& checks) {
  std::string checked;
  for (const std::string& name : programs) {
    const auto program = FindSlurmProgram(name);
    if (!program) continue;
    if (const Result<> bound = CheckSymbols(plugin, *program); !bound) {
      checks.push_back({"symbols", Health::kFault,
                        Format("{} cannot use {}: {}; build sadvise against this Slurm's headers",
                               name, plugin.string(), bound.error().message)});
      return;
    }
    checked += Format("{}{}", checked.empty() ? "" : ", ", name);
  }
  checks.Expect(
      "symbols", !checked.empty(),
      Format("{} finds every symbol that it needs in {}", plugin.filename().string(), checked),
      Format("{} was not checked; run this on a host with {} on its PATH",
             plugin.filename().string(), programs.back()),
      Health::kWarning);
}

void CheckVersion(const Path& plugin, const slurm::SlurmFields& config, bool to_the_patch,
                  Checks& checks) {
  const std::string running = config.String("SLURM_VERSION");
  const std::string built = SlurmVersionOf(plugin);
  const std::size_t compared = to_the_patch ? std::string::npos : std::string_view("22.05").size();
  checks.Expect(
      "versions", built.substr(0, compared) == running.substr(0, compared),
      Format("Slurm is {}, and {} is built for {}", running, plugin.filename().string(), built),
      Format("Slurm is {}, but {} is built for {}; build it again{}", running, plugin.string(),
             built, to_the_patch ? " before slurmctld restarts" : ""));
}

void CheckSubmission(const slurm::SlurmFields& config, const Installation& installation,
                     Checks& checks) {
  const std::vector<std::string> plugins = config.List("JobSubmitPlugins");
  const auto lists = [&](const std::string& name) {
    return std::ranges::count(plugins, name) + std::ranges::count(plugins, "job_submit/" + name) >
           0;
  };
  const bool native = lists("sadvise");
  const Path script = Path(config.String("SLURM_CONF")).replace_filename("job_submit.lua");
  const bool by_lua =
      lists("lua") &&
      ReadFile(script, kMaxSlurmFileBytes).value_or("").find("sadvise.lua") != std::string::npos;
  const std::string example = installation.prefix / "share/sadvise/job_submit.lua";
  if (native && by_lua) {
    checks.push_back({"job_submit", Health::kFault,
                      "both the plugin and job_submit.lua call sadvise; take sadvise out of "
                      "JobSubmitPlugins"});
  } else if (native) {
    checks.push_back({"job_submit", Health::kWarning,
                      Format("the plugin is in use, and slurmctld will not start with it after any "
                             "upgrade of Slurm; call sadvise as {} does instead",
                             example)});
  } else {
    checks.Expect("job_submit", by_lua, "job_submit.lua calls sadvise",
                  InPluginDir(config, "job_submit_lua.so")
                      ? Format("slurmctld does not call sadvise; make {} do what {} does, and then "
                               "add lua to JobSubmitPlugins",
                               script.string(), example)
                      : "slurmctld does not call sadvise, and this Slurm has no Lua plugin; build "
                        "Slurm with Lua before you add lua to JobSubmitPlugins");
  }
  if (const auto plugin = native ? InPluginDir(config, "job_submit_sadvise.so") : std::nullopt) {
    CheckVersion(*plugin, config, true, checks);
    CheckLoading(*plugin, {"slurmctld"}, checks);
  }
}

void CheckSpank(const slurm::SlurmFields& config, const Installation& installation,
                Checks& checks) {
  const std::string named = config.String("PlugStackConfig");
  std::optional<StackEntry> entry;
  FindInPlugstack(Path(config.String("SLURM_CONF")).parent_path() /
                      (named.empty() || named == "(null)" ? "plugstack.conf" : named),
                  entry);
  const Path own = installation.prefix / "lib/slurm/spank_sadvise.so";
  const Path plugin = entry ? InPluginDir(config, entry->plugin).value_or(entry->plugin) : own;
  CheckVersion(plugin, config, false, checks);
  CheckLoading(plugin, {"sbatch", "srun", "salloc", "slurmd", "slurmstepd"}, checks);
  checks.Expect(
      "spank",
      slurm::RunSlurm({"sbatch", "--help"}).value_or("").find("--offload") != std::string::npos,
      "sbatch offers --offload",
      entry ? Format("sbatch does not load {}; `sbatch --help` says why", plugin.string())
            : Format("sbatch does not offer --offload; add `optional {}` to plugstack.conf",
                     own.string()));
  if (entry && entry->required) {
    checks.push_back({"spank", Health::kFault,
                      "plugstack.conf has the plugin as `required`, so jobs fail whenever it "
                      "cannot be loaded; write `optional`"});
  }
}

}  // namespace

void CheckPlugins(const slurm::SlurmFields& config, const Installation& installation,
                  Checks& checks) {
  CheckSubmission(config, installation, checks);
  CheckSpank(config, installation, checks);
}

}  // namespace sadvise::service
