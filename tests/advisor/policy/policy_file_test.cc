#include "advisor/policy/policy_file.h"

#include <gmock/gmock.h>

#include "advisor/job_end/work_done.h"
#include "advisor/policy/hardware.h"
#include "tests/support/errors.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

Result<policy::Policy> Loaded(std::string_view text) {
  return policy::LoadPolicy(Scratch().Write("p.yaml", text));
}

TEST(PolicyFile, ReadsAFileAsPeopleSaveIt) {
  const policy::Policy policy = Loaded(
                                    "\xEF\xBB\xBF"
                                    "Version: 1\r\n\r\nOBJECTIVE: Cost\r\nmin_saving: 30 %\r\n"
                                    "routes:\r\n  - From: gpu\r\n    to: cpu\r\n    cores: 8")
                                    .value();
  EXPECT_EQ(policy.criteria.objective, model::Objective::kCost);
  EXPECT_DOUBLE_EQ(policy.criteria.min_saving, 0.3);
  EXPECT_EQ(policy.RouteFrom("gpu")->cores, 8);
}

TEST(PolicyFile, AMistakeGetsItsLineAndARemedy) {
  for (const auto& [rest, error] : std::vector<std::pair<std::string, std::string>>{
           {"objective: speed", ":2: objective is 'speed'; use time, cost or energy"},
           {"\nrouts: []", ":3: unknown key 'routs'; use one of"},
           {"min_saving: 20", ":2: min_saving is '20'; use a number from 0 to 0.99"},
           {"objective: time\nObjective: cost", ":3: Objective is given twice"},
           {"routes:\n  - {from: gpu, cores: 4}", ":3: an item of routes has no to"},
           {"routes:\n  - {from: gpu, to: gpu, cores: 4}",
            ":3: the route leads from gpu to itself"},
           {"rules:\n  - {name: a, match: {users: ada}}", ":3: unknown key 'users'"},
           {"rules:\n  - name: a\n    match:\n      user: ada, bob",
            ":5: user is 'ada, bob'; write a list"},
           {"rules:\n  - {name: a}\n  - {name: b}", ":4: rule a takes every job that b would"},
           {"default: cpu", ":2: default is 'cpu'; use off, advise or auto"},
           {"paths: [cpu]", ":2: paths has 'cpu'; use batch or shared"},
           {"drop_unused_gpus: maybe", ":2: drop_unused_gpus is 'maybe'; use true or false"},
           {"shared: [{from: gpu, memory_gb: 8}]", "give one of mig, shards and mps"},
           {"identities: [{name: a, pattern: 'a+'}]", ":2: pattern has no group"},
           {"identities: [{name: a, pattern: '(a'}]", "write a POSIX extended"},
           {R"(identities: [{name: a, pattern: '(\d+)'}])", "use a class such as [0-9]"},
           {"applications: [{name: a, commands: a, batch_variables: {A=B: 1}}]", "cannot be set"},
           {R"(report: {text: "\e[2J"})", "holds a control character"},
           {"include: p.yaml", "p.yaml:2: unknown key 'include'"},
           {"machines: {gpu: absent.yaml}", "absent.yaml: No such file"},
           {"traffic: [mpi, ucx]", ":2: traffic has 'ucx'; use mpi, nccl or none"},
           {"interconnect: {fabric: {shape: 'ring:4', nodes: 'n[1-5]'}}", ":2: nodes names 5"},
           {"interconnect: {fabric: {regions: []}}", ":2: regions need a topology"},
           {"interconnect: {fabric_file: absent.conf}", "absent.conf: No such file"},
           {"routes: [", "mend the YAML"},
           {"routes: " + std::string(100'000, '['), "nested over"},
           {std::string(1 << 20, '#'), "larger than the limit"}}) {
    EXPECT_THAT(ErrorOf(Loaded("version: 1\n" + rest)), HasSubstr(error));
  }
  EXPECT_THAT(ErrorOf(Loaded("")), HasSubstr(":1: no version"));
}

TEST(PolicyFile, TheShippedOnesAreValidAndHoldToTheSchema) {
  const Ran ran = Scratch().Shell(Format(R"(cd {}/policies && for file in *.yaml; do
    sadvise policy check $file >/dev/null || exit; done && /usr/bin/python3 -c '
import glob, json, jsonschema, yaml
schema = jsonschema.Draft7Validator(json.load(open("../docs/policy.schema.json")))
for name in glob.glob("*.yaml"): schema.validate(yaml.safe_load(open(name)))
print(set(schema.schema["properties"]) ^ set(yaml.safe_load(open("example.yaml"))))
print(schema.is_valid(dict(version=1, rules=[dict(name="a", stag="off")])))')",
                                         Quoted(SourceFolder())));
  EXPECT_EQ(ran.out, "set()\nFalse\n") << ran;
}

TEST(PolicyFile, TheShippedPatternsCountTheStepsOfGromacsAndNamd) {
  const policy::Policy policy =
      policy::LoadPolicy(SourceFolder() / "policies/cautious.yaml").value();
  const Scratch stage;
  stage.Write("stdout",
              "TIMING: 500  CPU: 9, 0.01/step\nENERGY: 900\nTIMING: 2000  CPU: 30, 0.01/step\n");
  stage.Write("stderr",
              "\rstep 100, will finish Mon\rstep 700, remaining wall clock time:     9 s");
  EXPECT_EQ(job_end::CountedWork(stage.path() / "progress",
                                 {{stage.path() / "stdout"}, {stage.path() / "stderr"}},
                                 policy.ApplicationNamed("namd")->progress),
            1500);
  EXPECT_EQ(job_end::CountedWork(stage.path() / "progress",
                                 {{stage.path() / "stdout"}, {stage.path() / "stderr"}},
                                 policy.ApplicationNamed("gromacs")->progress),
            600);
  EXPECT_EQ(
      job_end::CountedWork(stage.path() / "progress",
                           {{stage.path() / "stdout"}, {stage.path() / "stderr"}}, std::nullopt),
      0);
  stage.Write("progress", "\xEF\xBB\xBF 1\r\n2.5e3\r\n\r\n");
  EXPECT_EQ(
      job_end::CountedWork(stage.path() / "progress",
                           {{stage.path() / "stdout"}, {stage.path() / "stderr"}}, std::nullopt),
      2500);
}

TEST(PolicyFile, AReportSaysWhenItRestsOnAnotherMachinesProfile) {
  const policy::Policy policy =
      policy::LoadPolicy(SourceFolder() / "policies/example.yaml").value();
  const std::string own = policy.machines.at("gpu").gpu.value().name;
  const auto caveat = [](const policy::Policy& site, const std::string& device) {
    return policy::ChooseHardware({.device = Device{.name = device}}, "gpu", site, std::nullopt)
        .caveat;
  };
  EXPECT_EQ(caveat(policy, own), "");
  EXPECT_THAT(caveat(policy, "Tesla T4"), HasSubstr("another machine's profile"));
  EXPECT_THAT(caveat({}, own), HasSubstr("another machine's profile"));
}

}  // namespace
}  // namespace sadvise
