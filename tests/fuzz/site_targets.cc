// What the service reads.
#include <algorithm>

#include "advisor/assess/conclusion.h"
#include "advisor/slurm/queue.h"
#include "common/protocol/comment.h"
#include "common/protocol/job_variables.h"
#include "common/protocol/site_config.h"
#include "tests/advisor/site.h"
#include "tests/fuzz/targets.h"

namespace sadvise {
namespace {

// What is read is also decided on, as the service would.
void Use(const Scene& scene) {
  const auto job =
      placement::MakeJobContext(scene.request, {scene.policy, scene.cluster, scene.user_info});
  if (!job) return;
  const Edit edit = placement::Decide(*job, scene.now).edit;
  Require(edit.message == Printable(edit.message) && edit.comment.size() <= kMaxCommentBytes);
  Require(ParseEdit(Serialise(edit)).has_value());
}

Scene RichScene() {
  static const Scene scene{.policy = PolicyWith(R"(  - {from: cpu, to: gpu, gpus: 1}
shared: [{from: gpu, shards: 4, memory_gb: 80}]
drop_unused_gpus: true
requeue_failed_trials: true
gpu_features: a100
identities: [{name: a, field: comment, pattern: '^rule_(.+)'}]
applications: [{name: a, commands: gmx}])")};
  return scene;
}

// Seeds are text, with ~ for a zero byte. It covers options, scripts, GRES and array ranges too.
bool Message(const std::string& input) {
  std::string text = input;
  std::ranges::replace(text, '~', '\0');
  if (const auto edit = ParseEdit(text)) VariablesInComment(edit->comment, edit->token);
  const auto request = ParseRequest(text);
  if (!request) return false;
  Require(ParseRequest(Serialise(*request)).value() == *request);
  Scene scene = RichScene();
  scene.request = *request;
  DigestVariables({request->arguments.begin(), request->arguments.end()}, scene.request);
  Use(scene);
  return true;
}

bool PolicyFile(const std::string& input) {
  // These would have the fuzzer open files.
  const std::string lower = Lowercase(input);
  for (const char* key : {"include", "machines", "file"}) {
    if (lower.find(key) != lower.npos) return false;
  }
  const auto policy = policy::ParsePolicy(input, "/nonexistent/policy.yaml");
  if (policy) Use({.policy = *policy});
  return policy.has_value();
}

bool Settings(const std::string& input) {
  return ParseSiteConfig(input, "sadvise.conf").has_value();
}

// The one text stands for the output of every command.
bool SlurmText(const std::string& input) {
  Scene scene = RichScene();
  scene.cluster = slurm::ParseCluster(input, input, input, input);
  scene.cluster.accounts =
      std::make_shared<slurm::Accounts>(slurm::ParseAccounts(input, input, input));
  slurm::EstimateWaits(slurm::ParseQueue(input), 1000, scene.cluster);
  Use(scene);
  return scene.Decided().change == record::Change::kCpu;
}

// Users write these, and the service reads them.
bool Records(const std::string& input) {
  Scene scene = RichScene();
  scene.request.options["offload-paths"] = "cpu,batch,shared";
  for (const std::string_view line : Split(input, "\n")) {
    if (const auto record = record::ParseRunRecord(line, "")) scene.now.records.push_back(*record);
    if (const auto ticket = record::ParseTicket(line, ""))
      assess::Conclude({}, {}, *ticket, scene.policy);
  }
  Use(scene);
  return scene.now.records.size() > 1;
}

}  // namespace

FuzzTargetList SiteTargets() {
  return {{"message", Message},
          {"policy", PolicyFile},
          {"records", Records},
          {"settings", Settings},
          {"slurm", SlurmText}};
}

}  // namespace sadvise
