// What must not leave the controller, or be read by other users.
#include <gmock/gmock.h>

#include "common/protocol/comment.h"
#include "common/protocol/job_variables.h"

namespace sadvise {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(ExportedValues, AreBlankedInTheCommandLineAndTheScript) {
  Request request{.script = "#!/bin/sh\n#SBATCH -n1 --export=\"A=x y\" -t5\nrun --export=k=v $C\n",
                  .submit_line = "sbatch --export ALL,A=two words,B=1,2 --exclude=n1 job.sh"};
  DigestVariables({"A=two words", "B=1", "C=c", "D=d", "SLURM_EXPORT_ENV=ALL,A=two words,B=1,2"},
                  request);
  EXPECT_EQ(request.submit_line, "sbatch --export ALL,A=...,B=... --exclude=n1 job.sh");
  EXPECT_EQ(request.script, "#!/bin/sh\n#SBATCH -n1 --export=\"A=... -t5\nrun --export=k=v $C\n");
  EXPECT_THAT(request.variables,
              testing::ElementsAre(testing::Key("A"), testing::Key("B"), testing::Key("C")));
  EXPECT_THAT(Serialise(request), Not(HasSubstr("words")));
}

TEST(ExportedValues, StillTellTheJobsOfSrunApart) {
  Request small{.submit_line = "srun --export=IN=small run"};
  Request large{.submit_line = "srun --export=IN=large run"};
  DigestVariables({}, small);
  DigestVariables({}, large);
  EXPECT_EQ(small.submit_line, large.submit_line);
  EXPECT_NE(small.variables, large.variables);
}

TEST(Comment, IsReadOnlyWithItsPad) {
  const std::map<std::string, std::string> variables{{kTicketVariable, "{\"trial\":true,\"é\":1}"},
                                                     {kMovedToVariable, "cpu"}};
  const std::string pad = NewPad();
  const std::string comment = VariablesAsComment(variables, pad);
  EXPECT_EQ(VariablesInComment(comment, pad), variables);
  EXPECT_THAT(comment, Not(HasSubstr("trial")));
  EXPECT_THAT(VariablesInComment(comment, NewPad()), testing::IsEmpty());
  EXPECT_THAT(VariablesInComment(VariablesAsComment({{"LD_PRELOAD", "x"}}, pad), pad),
              testing::IsEmpty());
}

}  // namespace
}  // namespace sadvise
