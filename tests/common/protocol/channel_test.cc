#include "common/protocol/channel.h"

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <thread>

#include "tests/support/errors.h"
#include "tests/support/golden.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Channel, AHungServiceCostsOneDeadlineAndThenNothing) {
  const Scratch scratch;
  const auto hung = Listen(scratch.path() / "socket");
  ServiceClient client(scratch.path() / "socket", 200ms);
  EXPECT_THAT(ErrorOf(client.Ask({})), IsGolden("channel/late"));
  EXPECT_THAT(ErrorOf(client.Ask({})), IsGolden("channel/late just before"));
}

TEST(Channel, JobsWithoutOptionsNeedNoQuestionJustAfterWordThatThereIsNoDefault) {
  const Scratch scratch;
  auto listener = Listen(scratch.path() / "socket");
  const std::jthread service([&] {
    Descriptor end;
    while (!end) end = Descriptor(accept(listener->get(), nullptr, nullptr));
    *listener = Descriptor();
    const Deadline deadline = std::chrono::steady_clock::now() + 1min;
    EXPECT_TRUE(ReceiveAll(end, kMaxMessageBytes, deadline));
    EXPECT_TRUE(SendAll(end, Serialise(Edit{.no_default = true}), deadline));
  });
  ServiceClient client(scratch.path() / "socket", 1min);
  const auto start = std::chrono::steady_clock::now();
  ASSERT_TRUE(client.Ask({}));
  EXPECT_TRUE(client.Ask({}) || std::chrono::steady_clock::now() - start >= 1s);
  EXPECT_FALSE(client.Ask({.options = {{"offload", "auto"}}}));
  EXPECT_TRUE(Eventually([&] { return !client.Ask({}); }));
}

TEST(Channel, AScriptPastTheLimitIsNotSent) {
  ServiceClient client("/nowhere", 20ms);
  EXPECT_THAT(ErrorOf(client.Ask({.script = std::string(kMaxMessageBytes, '#')})),
              HasSubstr("1 MiB"));
}

TEST(Channel, TheSocketOfADeadServiceIsTakenOverAndNothingElseIs) {
  const Scratch scratch;
  const Path socket = scratch.path() / "socket";
  {
    const auto running = Listen(socket);
    EXPECT_THAT(ErrorOf(Listen(socket)), IsGolden("channel/socket in use"));
  }
  EXPECT_TRUE(Listen(socket));
  const Path file = scratch.Write("notes", "mine");
  EXPECT_FALSE(Listen(file));
  EXPECT_EQ(TextOf(file), "mine");
}

}  // namespace
}  // namespace sadvise
