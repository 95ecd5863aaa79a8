// Tests that share one private cluster. Each starts with an empty spool and a working site.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/json.h"
#include "tests/support/shell.h"

namespace sadvise {

struct Job {
  std::string id;
  std::string message;  // from sbatch
  std::string record;   // from `scontrol show job`
  std::string output;

  // From the audit log: the change that sadvise made, such as "none", "cpu" or "cpu trial", and the
  // reason that it gave. Both are empty for a job that sadvise did not watch.
  std::string choice;
  std::string reason;

  std::string Field(const std::string& name) const;  // of the record
  // sadvise's part of the message, without its numbers, to compare with a golden message.
  std::string Told() const;
};

class SlurmTest : public testing::Test {
 protected:
  static void Start(const std::string& kind);  // as scripts/cluster-kind names it, or none
  static void SetUpTestSuite() { Start(""); }
  static void TearDownTestSuite();
  void SetUp() override;

  // Of the cluster: its policy, spool and logs.
  static Path SiteFile(const std::string& name);
  static void Service(const std::string& start_or_stop);
  // Returns once the service has read it.
  void SetPolicy(const std::string& text) const;

  Ran InCluster(const std::string& command) const;

  // `script` is what follows the #! line.
  Job Submit(const std::string& options, const std::string& script) const;
  Job Await(Job job) const;
  Job RunJob(const std::string& options, const std::string& script) const;
  Json ReportOn(const Job& job) const;
  // Runs `sadvise ARGUMENTS --format json`.
  Json Sadvise(const std::string& arguments) const;

  // Waits, since a step removes its staging folder as the last thing that it does.
  static void ExpectNoStagingFolder();

  Scratch scratch_;
};

}  // namespace sadvise
