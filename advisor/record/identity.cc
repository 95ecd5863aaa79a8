#include "advisor/record/identity.h"

#include "advisor/record/seeds.h"
#include "common/protocol/digest.h"

namespace sadvise::record {
namespace {

// Nextflow gives each task a folder of its own, work/ab/cdef..., and so may other tools.
std::string ProjectFolder(std::string folder) {
  const auto drop_hash = [&](std::size_t least, std::size_t most) {
    const std::size_t slash = folder.find_last_not_of("0123456789abcdef");
    const std::size_t letters = folder.size() - slash - 1;
    const bool is_hash =
        slash != folder.npos && folder[slash] == '/' && letters >= least && letters <= most;
    if (is_hash) folder.resize(slash);
    return is_hash;
  };
  if (drop_hash(16, 128)) drop_hash(2, 2);
  return WithoutSeeds({.folder = folder}).folder;
}

std::string KeyOf(const JobInputs& inputs) {
  slurm::Words what = inputs.words;
  what.emplace_back();
  what.insert(what.end(), inputs.arguments.begin(), inputs.arguments.end());
  what.push_back(inputs.folder);
  for (const auto& [name, digest] : inputs.variables) what.push_back(digest);
  return Digest(what);
}

void FindKey(const Request& request, const JobOptions& options, const slurm::Words& words,
             const std::vector<policy::IdentityPattern>& patterns, Identification& job) {
  if (!options.tag.empty()) {
    job = {.identity = {Digest({"tag", options.tag})}, .basis = "its tag"};
    return;
  }
  job.basis = request.script.empty() ? "its command line" : "its script";
  for (const policy::IdentityPattern& one : patterns) {
    const auto found = one.pattern.Find(
        one.field == policy::IdentityField::kName ? request.name : request.comment);
    if (!found || (!one.commands.empty() && !slurm::NamesCommand(words, one.commands))) continue;
    job.basis = Format("pattern {}{}{}", one.name, found->empty() ? "" : ": ", *found);
    job.anonymous = one.anonymous || found->empty();
    if (job.anonymous) break;
    job.identity.key =
        Digest({"pattern", one.name, *found, one.per_folder ? ProjectFolder(request.folder) : ""});
    return;
  }
  slurm::Words arguments = request.arguments;
  if (!request.input.empty() && request.input != "/dev/null")
    arguments.push_back("<" + request.input);
  if (request.script.find("SLURM_JOB_NAME") != std::string::npos) arguments.push_back(request.name);
  job.identity.key = KeyOf(WithoutSeeds({words, arguments, request.folder, request.variables}));
}

}  // namespace

Identification Identify(const Request& request, const JobOptions& options,
                        const slurm::Words& words,
                        const std::vector<policy::IdentityPattern>& patterns) {
  const auto shape = [&](double size) {
    return Digest(
        {request.partition, request.tres_per_job, request.tres_per_node, request.tres_per_socket,
         request.tres_per_task, request.cpus_per_tres,
         Format("{} {} {} {}", request.nodes, request.tasks, request.cpus_per_task, size)});
  };
  Identification job;
  FindKey(request, options, words, patterns, job);
  job.identity.shape = shape(options.size.value_or(0));
  job.family = Digest({job.identity.key, shape(0)});
  return job;
}

}  // namespace sadvise::record
