#include "tests/support/slurm_test.h"

#include <optional>

#include "tests/support/golden.h"

namespace sadvise {
namespace {

std::optional<Scratch> home;
std::string cluster_kind;
std::string first_policy;

std::string ClusterCommand(const std::string& arguments) {
  return Format(
      "SADVISE_PREFIX=${{SADVISE_PREFIX:-{}}} SADVISE_CLUSTER_KIND={} SADVISE_CLUSTER={}/cluster "
      "{} {}",
      Quoted(BuildFolder()), cluster_kind, home.value().path().string(),
      Quoted(SourceFolder() / "scripts/cluster"), arguments);
}

void Control(const std::string& arguments) {
  const Ran ran = home.value().Shell(ClusterCommand(arguments));
  if (ran.exit_code != 0) throw std::runtime_error(testing::PrintToString(ran));
}

// Each line is unlike all others, by its token.
std::string LastLineOfAuditLog(const Path& cluster) {
  for (const char* folder : {"audit", "state/audit"}) {
    const std::vector<Path> days = ListFolder(cluster / folder);
    const std::string text = days.empty() ? "" : TextOf(days.back());
    if (!text.empty()) return std::string(Split(text, "\n").back());
  }
  return "";
}

}  // namespace

std::string Job::Told() const {
  const std::size_t start = message.find("sadvise: ");
  return start == std::string::npos ? "" : WithoutNumbers(message.substr(start));
}

std::string Job::Field(const std::string& name) const {
  const std::size_t found = record.find(Format(" {}=", name));
  if (found == std::string::npos) return "";
  const std::size_t start = found + name.size() + 2;
  return record.substr(start, record.find_first_of(" \n", start) - start);
}

void SlurmTest::Start(const std::string& kind) {
  home.emplace();
  cluster_kind = kind;
  Control("start");
  first_policy = TextOf(SiteFile("policy.yaml"));
}

void SlurmTest::TearDownTestSuite() {
  Control("stop");
  home.reset();
}

void SlurmTest::SetUp() {
  const Ran reset = InCluster(Format(
      "squeue -ho %F | xargs -r scancel -Q; until [ -z \"$(squeue -h)\" ]; do sleep 0.05; done; "
      "mv {0} {0}.old; "  // out of reach of the service, which writes the topology there
      "rm -rf {0}.old {2} && mkdir -m 3773 {0} && chown --reference={1} {0}",
      SiteFile("spool").string(), SiteFile("state").string(), SiteFile("sadvise.off").string()));
  ASSERT_EQ(reset.exit_code, 0) << reset;
  Service("start");
  SetPolicy(first_policy);
}

void SlurmTest::SetPolicy(const std::string& text) const {
  ASSERT_TRUE(WriteFile(SiteFile("policy.yaml"), text, 0644));
  ASSERT_TRUE(Eventually(
      [&] { return InCluster("sadvise policy explain -- --wrap true").exit_code == 0; }));
}

Path SlurmTest::SiteFile(const std::string& name) {
  return std::filesystem::canonical(home.value().path() / "cluster") / name;
}

void SlurmTest::Service(const std::string& start_or_stop) {
  Control(Format("service {}", start_or_stop));
}

Ran SlurmTest::InCluster(const std::string& command) const {
  return scratch_.Shell(ClusterCommand(Format("run bash -c {}", Quoted(command))));
}

Job SlurmTest::Submit(const std::string& options, const std::string& script) const {
  scratch_.Write("job.sh", Format("#!/bin/bash\n{}\n", script));
  const std::string entry_before = LastLineOfAuditLog(SiteFile(""));
  const Ran ran = InCluster(Format("sbatch {} job.sh", options));
  if (ran.exit_code != 0) throw std::runtime_error(testing::PrintToString(ran));
  Job job{.id = std::string(Split(ran.out, " \n").back()), .message = ran.err};

  // The service writes the entry before it answers. A half-written one is of a job that this one
  // submits.
  const std::string entry = LastLineOfAuditLog(SiteFile(""));
  if (entry == entry_before || !Json::accept(entry)) return job;
  const Json decision = Json::parse(entry).at("ruling");
  job.choice =
      decision.at("change").get<std::string>() + (decision.at("trial") == true ? " trial" : "");
  job.reason = decision.at("reason");
  return job;
}

Job SlurmTest::Await(Job job) const {
  const Ran ended = InCluster(
      Format("until [ -z \"$(squeue -h -j {0})\" ]; do sleep 0.05; done; scontrol -o show job {0}",
             job.id));
  if (ended.exit_code != 0) throw std::runtime_error(testing::PrintToString(ended));
  job.record = ended.out;
  job.output = TextOf(scratch_.path() / Format("slurm-{}.out", job.id));
  return job;
}

Job SlurmTest::RunJob(const std::string& options, const std::string& script) const {
  return Await(Submit(options, script));
}

Json SlurmTest::ReportOn(const Job& job) const { return Sadvise("report " + job.id); }

void SlurmTest::ExpectNoStagingFolder() {
  Eventually([] { return ListFolder(SiteFile("stage")).empty(); });
  EXPECT_THAT(ListFolder(SiteFile("stage")), testing::IsEmpty());
}

Json SlurmTest::Sadvise(const std::string& arguments) const {
  const Ran ran = InCluster(Format("sadvise {} --format json", arguments));
  if (ran.exit_code != 0) throw std::runtime_error(testing::PrintToString(ran));
  return Json::parse(ran.out);
}

}  // namespace sadvise
