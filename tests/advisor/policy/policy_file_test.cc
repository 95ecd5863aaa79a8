#include "advisor/policy/policy_file.h"

#include <gmock/gmock.h>

#include "advisor/job_end/work_done.h"
#include "advisor/policy/hardware.h"
#include "tests/support/errors.h"
#include "tests/support/golden.h"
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
  for (const auto& [rest, place] : std::vector<std::pair<std::string, std::string>>{
           {"objective: speed", ":2: "},
           {"\nrouts: []", ":3: "},
           {"min_saving: 20", ":2: "},
           {"objective: time\nObjective: cost", ":3: "},
           {"routes:\n  - {from: gpu, cores: 4}", ":3: "},
           {"routes:\n  - {from: gpu, to: gpu, cores: 4}", ":3: "},
           {"rules:\n  - {name: a, match: {users: ada}}", ":3: "},
           {"rules:\n  - name: a\n    match:\n      user: ada, bob", ":5: "},
           {"rules:\n  - {name: a}\n  - {name: b}", ":4: "},
           {"default: cpu", ":2: "},
           {"paths: [cpu]", ":2: "},
           {"drop_unused_gpus: maybe", ":2: "},
           {"shared: [{from: gpu, memory_gb: 8}]", "p.yaml:"},
           {"identities: [{name: a, pattern: 'a+'}]", ":2: "},
           {"identities: [{name: a, pattern: '(a'}]", "p.yaml:"},
           {R"(identities: [{name: a, pattern: '(\d+)'}])", "p.yaml:"},
           {"applications: [{name: a, commands: a, batch_variables: {A=B: 1}}]", "p.yaml:"},
           {R"(report: {text: "\e[2J"})", "p.yaml:"},
           {"include: p.yaml", ":2: "},
           {"machines: {gpu: absent.yaml}", "absent.yaml: "},
           {"traffic: [mpi, ucx]", ":2: "},
           {"interconnect: {fabric: {shape: 'ring:4', nodes: 'n[1-5]'}}", ":2: "},
           {"interconnect: {fabric: {regions: []}}", ":2: "},
           {"interconnect: {fabric_file: absent.conf}", "absent.conf: "},
           {"routes: [", "p.yaml:"},
           {"routes: " + std::string(100'000, '['), "p.yaml:"},
           {std::string(1 << 20, '#'), "p.yaml:"}}) {
    EXPECT_THAT(ErrorOf(Loaded("version: 1\n" + rest)),
                testing::AllOf(HasSubstr(place), IsGolden("policy/" + rest)));
  }
  EXPECT_THAT(ErrorOf(Loaded("")), IsGolden("policy/an empty file"));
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
  const Scratch staging;
  staging.Write("stdout",
                "TIMING: 500  CPU: 9, 0.01/step\nENERGY: 900\nTIMING: 2000  CPU: 30, 0.01/step\n");
  staging.Write("stderr",
                "\rstep 100, will finish Mon\rstep 700, remaining wall clock time:     9 s");
  EXPECT_EQ(job_end::CountedWork(staging.path() / "progress",
                                 {{staging.path() / "stdout"}, {staging.path() / "stderr"}},
                                 policy.ApplicationNamed("namd")->progress),
            1500);
  EXPECT_EQ(job_end::CountedWork(staging.path() / "progress",
                                 {{staging.path() / "stdout"}, {staging.path() / "stderr"}},
                                 policy.ApplicationNamed("gromacs")->progress),
            600);
  EXPECT_EQ(job_end::CountedWork(staging.path() / "progress",
                                 {{staging.path() / "stdout"}, {staging.path() / "stderr"}},
                                 std::nullopt),
            0);
  staging.Write("progress", "\xEF\xBB\xBF 1\r\n2.5e3\r\n\r\n");
  EXPECT_EQ(job_end::CountedWork(staging.path() / "progress",
                                 {{staging.path() / "stdout"}, {staging.path() / "stderr"}},
                                 std::nullopt),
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
  EXPECT_THAT(caveat(policy, "Tesla T4"), IsGolden("policy/profile of another GPU"));
  EXPECT_THAT(caveat({}, own), IsGolden("policy/no profile"));
}

}  // namespace
}  // namespace sadvise
