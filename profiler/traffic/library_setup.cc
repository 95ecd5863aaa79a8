#include "profiler/traffic/library_setup.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace sadvise::traffic {
namespace {

constexpr std::string_view kNcclLibrary = "libnccl-profiler.so";

// In lower case. The names that an ELF file imports and exports come near its start.
std::string StartOf(const Path& file) {
  constexpr std::size_t kBytes = std::size_t{16} << 20;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) return "";
  std::string start(std::min<std::uintmax_t>(size, kBytes), '\0');
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  start.resize(std::max<ssize_t>(0, read(descriptor.get(), start.data(), start.size())));
  return Lowercase(start);
}

bool MayMakeIntercommunicator(const Path& program) {
  const std::string imports = StartOf(program);
  return std::ranges::any_of(std::array{"mpi_intercomm_create", "mpi_comm_spawn", "mpi_comm_accept",
                                        "mpi_comm_connect", "mpi_comm_join"},
                             [&](const char* call) { return imports.find(call) != imports.npos; });
}

// Open MPI takes a parameter from the environment, or else from the first file that gives it.
class McaParameters {
 public:
  explicit McaParameters(const EnvironmentLookup& job_environment) : environment_(job_environment) {
    std::vector<Path> files;
    for (const char* list : {"OMPI_MCA_mca_base_param_files", "OMPI_MCA_mca_param_files"}) {
      const std::string paths = job_environment(list);
      for (const std::string_view path : Split(paths, ",:")) files.emplace_back(path);
    }
    files.emplace_back(job_environment("HOME") + "/.openmpi/mca-params.conf");
    // The job's Open MPI is most likely the first on its PATH.
    const std::string folders = job_environment("PATH");
    for (const std::string_view folder : Split(folders, ":")) {
      files.push_back(Path(folder) / "../etc/openmpi-mca-params.conf");
    }
    files.emplace_back("/etc/openmpi/openmpi-mca-params.conf");
    for (const Path& file : files) texts_.push_back(ReadFile(file, 1 << 20).value_or(""));
  }

  std::string Get(const std::string& name) const {
    std::string value = environment_(("OMPI_MCA_" + name).c_str());
    for (auto text = texts_.begin(); value.empty() && text != texts_.end(); ++text) {
      for (const std::string_view line : Split(*text, "\n")) {
        const std::size_t equals = line.find('=');
        if (equals != line.npos && Trim(line.substr(0, equals)) == name)
          value = Trim(line.substr(equals + 1));
      }
    }
    return value;
  }

 private:
  const EnvironmentLookup& environment_;
  std::vector<std::string> texts_;
};

// A list names the components to use or, after a ^, those to leave out.
bool LeavesOutMonitoring(std::string_view list) {
  const auto names = Split(list, "^,\"");
  return !names.empty() &&
         (std::ranges::count(names, "monitoring") > 0) == (list.find('^') != list.npos);
}

// Where the loader would find `name`, of the places that can be known before the job starts.
std::vector<Path> PlacesOf(std::string_view name, const std::string& library_path) {
  if (name.find('/') != name.npos) return {name};
  std::vector<Path> places;
  const std::string folders =
      library_path +
      ":/usr/local/lib:/usr/lib64:/usr/lib:/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu";
  for (const std::string_view folder : Split(folders, ":")) places.push_back(Path(folder) / name);
  return places;
}

// NCCL takes the profiler from the variable, else by its usual name, else from the network plugin.
std::string OtherNcclProfiler(const Path& ours, const EnvironmentLookup& job_environment) {
  if (!job_environment("NCCL_PROFILER_PLUGIN").empty()) return "NCCL_PROFILER_PLUGIN";
  const std::string library_path = job_environment("LD_LIBRARY_PATH");
  std::error_code ignored;
  for (const Path& place : PlacesOf(kNcclLibrary, library_path)) {
    if (place != ours && std::filesystem::exists(place, ignored)) return place;
  }
  if (StartOf("/etc/ld.so.cache").find(kNcclLibrary) != std::string::npos)
    return std::string(kNcclLibrary);
  const std::string chosen = job_environment("NCCL_NET_PLUGIN");
  std::vector<std::string> names{"libnccl-net.so"};
  for (const std::string_view name : Split(chosen, ",")) {
    names.insert(names.end(), {std::string(name), Format("libnccl-net-{}.so", name)});
  }
  for (const std::string& name : names) {
    for (const Path& place : PlacesOf(name, library_path)) {
      if (StartOf(place).find("ncclprofiler_v") != std::string::npos) return place;
    }
  }
  return "";
}

}  // namespace

ProfilingSetup SetUpOpenMpi(const Path& staging, const std::vector<Path>& programs,
                            const EnvironmentLookup& job_environment) {
  const auto aside = [](const std::string& reason) {
    return ProfilingSetup{.note = Format("MPI traffic was not recorded: {}.", reason)};
  };
  const McaParameters parameters(job_environment);
  const bool inherited = !InheritedOpenMpiVariables(job_environment).empty();
  for (const char* name : {kMpiEnableVariable, kMpiOutputVariable, kMpiFileVariable}) {
    if (!inherited && !parameters.Get(std::string(name).substr(std::size("OMPI_MCA"))).empty()) {
      return aside("the job sets Open MPI's monitoring itself");
    }
  }
  // With pml's component and not coll's, every program crashes in MPI_Finalize. Adding to a list is
  // no way out: naming a component that an installation lacks is fatal.
  for (const char* framework : {"pml", "coll"}) {
    if (LeavesOutMonitoring(parameters.Get(framework))) {
      return aside(Format("Open MPI's {} list leaves out `monitoring`", framework));
    }
  }
  // A component that outranks it causes the same crash, in four runs of ten.
  for (const char* component : {"adapt", "basic", "cuda", "han", "hcoll", "sm", "tuned", "ucc"}) {
    if (!parameters.Get(Format("coll_{}_priority", component)).empty()) {
      return aside(Format("the priority of Open MPI's component `{}` is set", component));
    }
  }
  if (const auto found = std::ranges::find_if(programs, MayMakeIntercommunicator);
      found != programs.end()) {
    return aside(Format("{} may make an intercommunicator, which Open MPI's monitoring cannot take",
                        found->filename().string()));
  }
  // 2 tells collectives from point-to-point; 3 writes a file for each rank, and adds the dot
  // itself.
  const std::string_view stem = kOpenMpiFilePrefix.substr(0, kOpenMpiFilePrefix.size() - 1);
  return {
      {{kMpiEnableVariable, "2"}, {kMpiOutputVariable, "3"}, {kMpiFileVariable, staging / stem}}};
}

ProfilingSetup SetUpNccl(const Installation& installation, const Path& staging,
                         const EnvironmentLookup& job_environment) {
  const Path library = installation.prefix / "lib/nccl" / kNcclLibrary;
  if (const std::string other = OtherNcclProfiler(library, job_environment); !other.empty()) {
    return {.note =
                Format("NCCL traffic was not recorded: {} gives NCCL another profiler.", other)};
  }
  if (std::error_code ignored; !std::filesystem::exists(library, ignored)) {
    return {.note = Format("NCCL traffic was not recorded: {} is missing.", library.string())};
  }
  const std::string folder = library.parent_path();
  std::string path = job_environment("LD_LIBRARY_PATH");
  if (std::ranges::count(Split(path, ":"), folder) == 0) path += (path.empty() ? "" : ":") + folder;
  return {{{kStagingVariable, staging}, {"LD_LIBRARY_PATH", path}}};
}

}  // namespace sadvise::traffic
