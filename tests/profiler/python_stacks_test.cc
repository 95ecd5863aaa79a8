#include "profiler/node/python_stacks.h"

#include <gmock/gmock.h>

namespace sadvise::node {
namespace {

using testing::ElementsAre;

TEST(PythonStacks, ATornOneGetsItsLineFromTheNearestThatEnteredItsFolder) {
  const auto line = [](std::uint32_t number) { return StackFrame{"<module>", "/u/a.py", number}; };
  const StackFrame apply{"apply", "/lib/tables/groups.py", 1};
  const StackFrame split{"split", "/lib/tables/splits.py", 1};
  const StackFrame sleep{"sleep", "/lib/timers/sleep.py", 1};
  const StackFrame other{"read", "/lib/files/read.py", 1};
  std::vector<TimedStack> stacks{{0, {line(3), apply}},
                                 {5, {line(7), apply}},
                                 {6, {line(8), sleep}},
                                 {7, {split}},
                                 {8, {other}}};
  MendTornStacks(stacks);
  EXPECT_THAT(stacks[3].frames, ElementsAre(line(7), split));
  EXPECT_THAT(stacks[4].frames, ElementsAre(other));
  EXPECT_THAT(stacks[0].frames, ElementsAre(line(3), apply));
}

}  // namespace
}  // namespace sadvise::node
