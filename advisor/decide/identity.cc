#include "advisor/decide/identity.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace sadvise {
namespace {

// Stored with every run: a change here would orphan users' history.
std::string Digest(const std::vector<std::string>& parts) {
  std::string joined;
  for (const std::string& part : parts) joined.append(part).push_back('\0');
  return Format("{:016x}", XXH3_64bits(joined.data(), joined.size()));
}

void FindKey(const Request& request, const JobOptions& options, const Words& words,
             const std::vector<IdentityPattern>& patterns, Recognition& job) {
  if (!options.tag.empty()) {
    job = {.identity = {Digest({"tag", options.tag})}, .basis = "its tag"};
    return;
  }
  job.basis = request.script.empty() ? "its command line" : "its script";
  for (const IdentityPattern& one : patterns) {
    const auto found =
        one.pattern.Find(one.field == IdentityField::kName ? request.name : request.comment);
    if (!found || (!one.commands.empty() && !NamesCommand(words, one.commands))) continue;
    job.basis = Format("pattern {}{}{}", one.name, found->empty() ? "" : ": ", *found);
    job.anonymous = one.anonymous || found->empty();
    if (job.anonymous) break;
    job.identity.key = Digest({"pattern", one.name, *found, one.per_folder ? request.folder : ""});
    return;
  }
  Words what = words;
  what.emplace_back();
  what.insert(what.end(), request.arguments.begin(), request.arguments.end());
  job.identity.key = Digest(what);
}

}  // namespace

Recognition Recognise(const Request& request, const JobOptions& options, const Words& words,
                      const std::vector<IdentityPattern>& patterns) {
  const auto shape = [&](double size) {
    return Digest(
        {request.partition, request.tres_per_job, request.tres_per_node, request.tres_per_socket,
         request.tres_per_task, request.cpus_per_tres,
         Format("{} {} {} {}", request.nodes, request.tasks, request.cpus_per_task, size)});
  };
  Recognition job;
  FindKey(request, options, words, patterns, job);
  job.identity.shape = shape(options.size.value_or(0));
  job.family = Digest({job.identity.key, shape(0)});
  return job;
}

}  // namespace sadvise
