// The shipped catalogue of applications. tests/cluster runs two of them for real.
#include <gmock/gmock.h>

#include "advisor/assess/run_record.h"
#include "advisor/job_end/own_rate.h"
#include "tests/advisor/site.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

class Applications : public testing::Test, protected Scene {
 protected:
  Applications() {
    policy = PolicyWith(
        Format("include: '{}'", (SourceFolder() / "policies/applications.yaml").string()));
  }

  record::OwnRate RateIn(const std::string& output) const {
    return job_end::ReadOwnRate(policy.ApplicationNamed("lammps")->rate.value(),
                                {{scratch_.Write("out", output)}}, {scratch_.path()});
  }

  Scratch scratch_;
};

TEST_F(Applications, ACommandThatDemandsAGpuIsNeverTriedOnCpus) {
  for (const auto& [command, name, demand] :
       {std::tuple{"gmx mdrun -nb gpu", "gromacs", "`-nb gpu`"},
        {"gmx mdrun -nb auto", "gromacs", ""},
        {"srun /opt/lmp_mpi -in in.lj \\\n -sf gpu", "lammps-gpu", "`-sf gpu`"},
        {"lmp -k on g 1 -sf kk", "lammps-kokkos", "`-k on g`"},
        {"lmp -k on t 8 -sf kk", "lammps-kokkos", ""},
        {"lmp -in in.lj # -sf gpu", "lammps", ""},
        {"$AMBERHOME/bin/pmemd.cuda_SPFP -O", "amber", "pmemd.cuda_SPFP`"},
        {"[ $SADVISE_MODE = cpu ] && lmp || lmp -sf gpu", "lammps-gpu", ""}}) {
    request.script = Format("#!/bin/sh\n{}\n", command);
    EXPECT_EQ(Job().application->name, name);
    EXPECT_EQ(Decided().change == record::Change::kCpu, *demand == 0) << command;
    EXPECT_THAT(Told().cpu_obstacle, testing::HasSubstr(demand));
  }
}

TEST_F(Applications, ARateIsTheMeanOfTheOutputsReportsAndALogCountsAsNoWork) {
  const auto report = [](double seconds, double rate) {
    return Format(
        "Loop time of {} on 1 procs\r\n\nPerformance: 1 ns/day, 24 hours/ns, {} timesteps/s\n",
        seconds, rate);
  };
  const std::string both = report(1, 100) + "Loop time of 50 on 1 procs\n" + report(3, 20);
  EXPECT_THAT(RateIn(both), testing::FieldsAre(40, "timesteps/s", 4, ""));
  scratch_.Write("run/log.lammps", both);
  EXPECT_THAT(RateIn("nothing"), testing::FieldsAre(40, "timesteps/s", 4, "run/log.lammps"));
  EXPECT_EQ(RateIn("nothing").Work(), 0);
  scratch_.Write("another.log", both);
  EXPECT_EQ(RateIn("nothing").value, 0);
}

TEST_F(Applications, ATablesLastRowCountsUnlessAnotherTableIsMixedIn) {
  const auto rate = [&](const std::string& output) {
    return job_end::ReadOwnRate(policy.ApplicationNamed("openmm")->rate_table.value(),
                                {{scratch_.Write("out", output)}});
  };
  std::string table =
      "#\"Progress (%)\",\"Speed (ns/day)\",\"Elapsed Time (s)\",\"Time Remaining\"\n"
      "10.0%,0,0.0004,--\n20.0%,1.9e+03,0.7,0:06\r\n30.0%,2.08e+03,1.33,0:05\nDone!\n";
  EXPECT_THAT(rate(table), testing::FieldsAre(2080, "ns/day", 1.33, ""));
  EXPECT_EQ(rate(table + table).value, 0);
  std::ranges::replace(table, ',', '\t');
  EXPECT_EQ(rate(table).value, 2080);
  EXPECT_EQ(rate("#\"Step\",\"Speed (ns/day)\"\n10,5\n").value, 0);
}

TEST_F(Applications, TheirOwnAccountCanFailAChangedRunButNotClearIt) {
  now.records[0].ending.rate = {100, "ns/day", 60};
  now.records[0].ending.signs->output_bytes = 5000;
  record::Ticket ticket = Told();
  ticket.ending = now.records[0].ending;
  ticket.ending.rate = {200, "ns/day", 30};
  EXPECT_EQ(assess::CheckWork(ticket).result, record::Proof::kSame);
  ticket.ending.rate.seconds = 15;
  EXPECT_EQ(assess::CheckWork(ticket).result, record::Proof::kLess);
  ticket.ending.rate.seconds = 30;
  ticket.ending.signs->output_bytes = 100;
  EXPECT_EQ(assess::CheckWork(ticket).result, record::Proof::kLess);
}

}  // namespace
}  // namespace sadvise
