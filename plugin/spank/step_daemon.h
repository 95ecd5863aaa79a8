// The slurmstepd that runs a step, as each of our hooks can reach it. Under contain_spank a hook
// runs in a process of its own, whose descriptors and children are gone by the next hook.
#pragma once

#include "plugin/spank/io_counts.h"
#include "plugin/spank/mailbox.h"
#include "plugin/spank/spank_job.h"

namespace sadvise::spank {

// How the batch script began, as its own process saw it.
struct ScriptStart {
  bool taken_back = false;  // it runs as submitted, whatever was decided
  std::string restarts;
  std::string folder;
  std::string unix_ns;
  std::vector<std::string> outputs;       // the files of standard output and error, each once
  std::vector<std::string> output_bytes;  // that each held already
  bool under_mps = false;
};

// Made in the first hook, which runs in slurmstepd itself.
class StepDaemon {
 public:
  explicit StepDaemon(const SpankJob& job);

  std::uint32_t job() const { return job_; }
  std::uint32_t step() const { return step_; }
  bool is_batch() const;
  uid_t owner() const { return user_.uid; }
  pid_t pid() const { return pid_; }

  // In user_init.
  void PrepareHelpers(const SpankJob& job, std::vector<std::string> environment);
  // Starts a program of ours as the user, among the files that the tasks see. Each of `variables`
  // (NAME=value) overrides the job's.
  Result<Child> StartHelper(std::vector<std::string> command,
                            std::vector<std::string> variables = {}) const;
  Result<std::string> RunHelper(std::vector<std::string> command,
                                std::chrono::milliseconds patience,
                                std::vector<std::string> variables = {}) const;

  // In the first task, as root, once Slurm has put it into the job's namespace. Where the job has a
  // /tmp of its own, this moves `paths` from the node's into that.
  void ShareFilesOfTask(const std::vector<Path>& paths) const;
  // In task_post_fork: waits for that, and starts to count what the tasks write.
  void AwaitFirstTask();

  void Tell(const ScriptStart& start) const;
  std::optional<ScriptStart> script_start() const;

  void KeepSampler(Child sampler) const;
  void StopSampler(std::chrono::milliseconds patience) const;

  // Of the tasks that have ended, and of the children that they waited for.
  double CpuSeconds() const;
  IoCounts Io() const;

 private:
  std::uint32_t job_;
  std::uint32_t step_;
  pid_t pid_;
  Identity user_;
  std::vector<std::string> environment_;
  Descriptor root_;     // of the node's own files
  Descriptor process_;  // its folder in /proc
  ino_t namespace_;
  IoCounts io_before_;
  Mailbox task_namespace_;
  Mailbox script_start_;
  Mailbox sampler_;
};

}  // namespace sadvise::spank
