#include "common/base/child.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "common/base/text.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Child StartScript(const std::string& script) {
  return Child::Start({"sh", "-c", script}, CurrentEnvironment()).value();
}

std::string FailureOf(const Result<std::string>& result) {
  return result ? "no failure" : result.error().message;
}

void ExpectExitCodesToCount() {
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(StartScript("cat").Finish(1min, "words"), "words");
    EXPECT_THAT(FailureOf(StartScript("echo half; exit 37").Finish(1min)), HasSubstr(" 37"));
    EXPECT_THAT(FailureOf(StartScript("kill -TERM $$").Finish(1min)), HasSubstr(" 143"));
  }
}

bool HasEnded(const std::string& pid) {
  const std::string status = TextOf(Format("/proc/{}/stat", Trim(pid)));
  return status.empty() || status.find(") Z ") != std::string::npos;
}

TEST(Child, ExitCodesCountInAHostThatIgnoresSigchld) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  ExpectExitCodesToCount();
  std::signal(SIGCHLD, before);
}

TEST(Child, ExitCodesCountInAHostThatReapsEveryChild) {
  const std::jthread reaper([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      EXPECT_LE(wait(nullptr), 0);
      std::this_thread::sleep_for(100us);
    }
  });
  ExpectExitCodesToCount();
}

TEST(Child, AFailureEndsWithTheLastOfStandardErrorHoweverMuchCame) {
  const std::string failure = FailureOf(
      StartScript(R"(seq 100000 >&2; printf 'disk \033gone\n' >&2; exit 1)").Finish(1min));
  EXPECT_THAT(failure, testing::EndsWith("100000; disk ?gone"));
  EXPECT_LT(failure.size(), 1000);
  EXPECT_EQ(StartScript("seq 100000 >&2; echo fine").Finish(1min), "fine\n");
}

TEST(Child, OneThatFailsWithoutReadingItsInputGivesItsOwnReason) {
  EXPECT_THAT(
      FailureOf(StartScript("echo no relay >&2; exit 75").Finish(1min, std::string(1 << 22, 'x'))),
      testing::EndsWith("75: no relay"));
  EXPECT_FALSE(Child::Start({"/nonexistent"}, {}).value().Finish(1min));
}

TEST(Child, ClosingItsOutputIsNoSuccessAndItsGroupIsKilledAtTheDeadline) {
  const Scratch scratch;
  const Path pids = scratch.path() / "pids";
  Child child = StartScript(Format("exec <&- >&-; sleep 600 & echo $$ $! >{}; wait", Quoted(pids)));
  ASSERT_TRUE(Eventually([&] { return TextOf(pids).ends_with('\n'); }));
  EXPECT_FALSE(std::move(child).Finish(20ms));
  const std::string both = TextOf(pids);
  for (const std::string_view pid : Split(both, " "))
    EXPECT_TRUE(Eventually([&] { return HasEnded(std::string(pid)); })) << pid;
}

TEST(Child, AForkedCopyTouchesNeitherTheHelperNorADescriptor) {
  std::optional<Child> child = StartScript("cat");
  const pid_t copy = fork();
  if (copy == 0) {
    const std::size_t open_files = ListFolder("/proc/self/fd").size();
    const bool finished = std::move(*child).Finish(0ms, "from the copy").has_value();
    child.reset();
    _exit(!finished && ListFolder("/proc/self/fd").size() == open_files ? 0 : 1);
  }
  int status = -1;
  waitpid(copy, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(std::move(*child).Finish(1min, "from the owner"), "from the owner");
}

TEST(Child, LeavesNoProcessBehindFinishedOrNot) {
  const std::string supervisor = StartScript("echo $PPID").Finish(1min).value();
  EXPECT_FALSE(std::filesystem::exists(Format("/proc/{}", Trim(supervisor))));
  const Scratch scratch;
  const Path note = scratch.path() / "note";
  {
    const Child dropped = StartScript(Format("echo $PPID >{0}; cat; echo end >>{0}", Quoted(note)));
    ASSERT_TRUE(Eventually([&] { return TextOf(note).ends_with('\n'); }));
  }
  ASSERT_TRUE(Eventually([&] { return TextOf(note).ends_with("end\n"); }));
  const std::string text = TextOf(note);
  EXPECT_FALSE(std::filesystem::exists(Format("/proc/{}", Split(text, "\n").front())));
}

TEST(Child, DoesNotRunOutsideTheMountNamespaceThatItWasGiven) {
  const Descriptor no_namespace(open("/dev/null", O_RDONLY | O_CLOEXEC));
  EXPECT_FALSE(Child::Start({"true"}, {}, std::nullopt, no_namespace.get()).value().Finish(1min));
}

TEST(Child, EntersAMountNamespaceAndThenBecomesTheUser) {
  Descriptor mounts;
  std::thread([&] {
    if (unshare(CLONE_NEWNS) == 0 && mount("", "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0)
      mounts = Descriptor(open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC));
  }).join();
  if (!mounts) GTEST_SKIP() << "it takes the right to make a mount namespace";
  const std::string name = std::filesystem::read_symlink(Format("/proc/self/fd/{}", mounts.get()));
  ASSERT_EQ(seteuid(4321), 0);  // as in slurmstepd's user_init hook
  auto child =
      Child::Start({"sh", "-c", "readlink /proc/self/ns/mnt; id -ru; id -u; id -G; ls /proc/$$/fd"},
                   CurrentEnvironment(), Identity{4321, 55, {66}}, mounts.get());
  ASSERT_EQ(seteuid(0), 0);
  EXPECT_EQ(std::move(child).value().Finish(1min), name + "\n4321\n4321\n55 66\n0\n1\n2\n");
}

}  // namespace
}  // namespace sadvise
