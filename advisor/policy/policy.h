// The site policy. docs/policy.md describes its file.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "advisor/fabric/fabric.h"
#include "advisor/model/verdict.h"
#include "advisor/policy/pattern.h"
#include "common/profile/machine.h"
#include "common/protocol/options.h"

namespace sadvise::policy {

struct Route {
  std::string from;
  std::string to;
  std::uint32_t cores = 0;
  Globs accounts;  // empty: any
  Globs qos;
  std::string to_account;  // empty: the job keeps its own
  std::string to_qos;
  std::uint32_t gpus = 0;  // above 0, it leads CPU jobs to GPUs
  std::string gpu_type;
};

// A part of a GPU that a job may get in place of a whole one.
struct Slice {
  std::string from;
  std::string to;
  std::string gres;  // "gpu:1g.10gb:1", "shard:2" or "mps:25"
  std::uint64_t memory_mb = 0;
  double share = 0;  // of the GPU's compute units
};

// How far sadvise may go with a job.
enum class RolloutStage : std::uint8_t { kOff, kShadow, kAdvise, kApply };
constexpr auto NamesOf(RolloutStage /*tag*/) { return Names("off", "shadow", "advise", "apply"); }

// What rules tell jobs apart by.
enum class Trait : std::uint8_t { kUser, kGroup, kAccount, kPartition, kQos, kName };
constexpr auto NamesOf(Trait /*tag*/) {
  return Names("user", "group", "account", "partition", "qos", "name");
}
using Selector = std::map<Trait, Globs>;

struct Rule {
  std::string name = "default";
  Selector match;   // all of these
  Selector except;  // any of these
  RolloutStage stage = RolloutStage::kApply;
  bool stage_given = false;         // if not, only a job that asks is changed
  Offload offload = Offload::kOff;  // for a job that gives no --offload
  std::set<ExecutionPath> paths;    // declared on its behalf
  bool drop_unused_gpus = false;
  bool requeue_failed_trials = true;  // if not, `auto` cannot roll back, and changes nothing
  std::string traffic;                // the sources to record, as a job's own variable lists them
  bool network_hints = true;
  bool map_ranks = false;
  std::set<Speedup> also_apply;  // to jobs that did not ask
  std::set<Speedup> never_apply;
};

enum class IdentityField : std::uint8_t { kName, kComment };
constexpr auto NamesOf(IdentityField /*tag*/) { return Names("name", "comment"); }

// Recognises the jobs of a pipeline, whose scripts differ from run to run.
struct IdentityPattern {
  std::string name;
  IdentityField field = IdentityField::kName;
  Regex pattern;   // its group is the job's key
  Globs commands;  // if any, the script must name one
  bool per_folder = true;
  bool anonymous = false;  // such jobs cannot be told apart
};

// How an application reports its speed: a line with the seconds, and after it one with the rate.
struct RatePattern {
  Regex seconds;
  Regex value;
  std::string unit;
  Globs logs;  // the files in which it does, if not in the job's output
};

// Or it prints a table, whose header starts with #. The last row has the whole run's figures.
struct RateTable {
  std::string seconds;  // the names of two columns
  std::string value;
  std::string unit;
};

struct Application {
  std::string name;
  Globs commands;
  std::map<std::string, std::string> batch_variables;
  std::optional<Regex> progress;  // its group counts the work done, in a line of output
  std::string advice;             // where the verdict is to batch
  std::string link;
  // Each of these phrases is one or more words in a row, such as "-sf gpu".
  std::vector<std::string> only_with;  // if any, the script must have one
  std::vector<std::string> needs_gpu;  // with one of these, it fails without a GPU
  std::string without_gpu;             // what to change then
  std::optional<RatePattern> rate;
  std::optional<RateTable> rate_table;
  std::string threads_variable;  // without which it runs one thread, however many cores it has
};

// What is done about a running job whose GPUs are all idle.
struct IdleGpuRules {
  double warn_after_minutes = 0;
  std::optional<double> cancel_after_minutes;
  std::string mail_program;
  std::string domain;
  Selector except;
};

// The site's own words for reports.
struct SiteText {
  std::string text;
  std::string link;
  std::map<model::Verdict, std::string> verdicts;
};

struct Interconnect {
  std::shared_ptr<const fabric::Fabric> fabric =
      std::make_shared<fabric::Fabric>();  // no nodes: Slurm's topology
  double least_share = 0.05;               // of a run's time, below which it hardly communicates
  std::uint32_t wait_seconds = 300;
  bool segments = false;
  std::uint32_t switches = 0;  // for GPU jobs of several nodes whose traffic decides nothing
};

struct Policy {
  model::Criteria criteria;
  std::map<std::string, Machine> machines;  // by partition
  std::vector<Route> routes;
  std::vector<Slice> slices;
  Globs gpu_features;       // constraints that say nothing but which GPU
  std::vector<Rule> rules;  // the first that matches counts
  Rule otherwise;
  std::vector<IdentityPattern> identities;
  std::vector<Application> applications;
  SiteText report;
  std::uint32_t evidence_days = 30;
  std::uint32_t trial_tasks = 4;  // the largest array that may be a trial
  Interconnect interconnect;
  std::optional<IdleGpuRules> idle_gpus;

  // The first route to CPUs, whichever accounts it is for.
  const Route* RouteFrom(std::string_view partition) const {
    for (const Route& route : routes) {
      if (route.from == partition && route.gpus == 0) return &route;
    }
    return nullptr;
  }

  const Application* ApplicationNamed(std::string_view name) const {
    for (const Application& application : applications) {
      if (application.name == name) return &application;
    }
    return nullptr;
  }
};

}  // namespace sadvise::policy
