#include "advisor/policy/policy_file.h"

#include <gmock/gmock.h>

#include "advisor/policy/hardware.h"
#include "tests/support/errors.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

Result<Policy> Loaded(std::string_view text) { return LoadPolicy(Scratch().Write("p.yaml", text)); }

TEST(PolicyFile, ReadsAFileAsPeopleSaveIt) {
  const Policy policy = Loaded(
                            "\xEF\xBB\xBF"
                            "Version: 1\r\n\r\nOBJECTIVE: Cost\r\nmin_saving: 30 %\r\n"
                            "routes:\r\n  - From: gpu\r\n    to: cpu\r\n    cores: 8")
                            .value();
  EXPECT_EQ(policy.criteria.objective, Objective::kCost);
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
           {"machines: {gpu: absent.yaml}", "absent.yaml: No such file"},
           {"routes: [", "mend the YAML"},
           {"routes: " + std::string(100'000, '['), "nested over"},
           {std::string(1 << 20, '#'), "larger than the limit"}}) {
    EXPECT_THAT(ErrorOf(Loaded("version: 1\n" + rest)), HasSubstr(error));
  }
  EXPECT_THAT(ErrorOf(Loaded("")), HasSubstr(":1: no version"));
}

TEST(PolicyFile, AReportSaysWhenItRestsOnAnotherMachinesProfile) {
  const Policy policy = LoadPolicy(SourceFolder() / "policies/example.yaml").value();
  const std::string own = policy.machines.at("gpu").gpu.value().name;
  const auto caveat = [](const Policy& site, const std::string& device) {
    return ChooseHardware({.device = Device{.name = device}}, "gpu", site, std::nullopt).caveat;
  };
  EXPECT_EQ(caveat(policy, own), "");
  EXPECT_THAT(caveat(policy, "Tesla T4"), HasSubstr("another machine's profile"));
  EXPECT_THAT(caveat({}, own), HasSubstr("another machine's profile"));
}

}  // namespace
}  // namespace sadvise
