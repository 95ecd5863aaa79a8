// The NCCL plugin under the events that each release of NCCL raises for a collective.
#include <gmock/gmock.h>

#include "common/base/dynamic_symbol.h"
#include "common/profile/staging_folder.h"
#include "common/profile/traffic.h"
#include "profiler/traffic/nccl_interface.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

// The first of three ranks calls `function` on 300 floats. NCCL then raises `tasks` more events.
[[noreturn]] void PlayCall(const Path& staging, const nccl::CollectiveCall& call, int tasks) {
  setenv(kStagingVariable, staging.c_str(), 1);
  nccl::ProfilerV5* plugin = nullptr;
  const Path library = BuildFolder() / "lib/nccl/libnccl-profiler.so";
  if (!Bind(dlopen(library.c_str(), RTLD_NOW), "ncclProfiler_v5", plugin)) std::exit(1);
  void* context = nullptr;
  void* parent = nullptr;
  void* handle = nullptr;
  int mask = 0;
  int errors = plugin->init(&context, 77, &mask, nullptr, 1, 3, 0, nullptr);
  nccl::Event<std::uint64_t> event{.type = nccl::kCallEvent, .call = call};
  if ((mask & nccl::kCallEvent) != 0) errors += plugin->start_event(context, &parent, &event);
  event = {.type = nccl::kCollectiveEvent,
           .parent = parent,
           .collective = {.function = call.function,
                          .count = call.count,
                          .root = call.root,
                          .datatype = call.datatype}};
  for (int i = 0; i < tasks; ++i) errors += plugin->start_event(context, &handle, &event);
  std::exit(errors);
}

std::uint64_t BytesToOthers(const char* function, int root, int tasks, bool captured = false) {
  const Scratch scratch;
  const nccl::CollectiveCall call{function, 300, "ncclFloat32", root, nullptr, captured};
  EXPECT_EXIT(PlayCall(scratch.path(), call, tasks), testing::ExitedWithCode(0), "^$");
  const Path file = ListFolder(scratch.path(), kTrafficFilePrefix).at(0);
  const Traffic traffic = ParseTraffic(TextOf(file), file).value();
  std::uint64_t bytes = 0;
  for (const PeerTraffic& peer : traffic.senders.at(0).peers)
    bytes += peer.member > 0 ? peer.bytes : 0;
  return bytes;
}

TEST(NcclCalls, ABroadcastCountsOnceInEveryRelease) {
  EXPECT_EQ(BytesToOthers("Broadcast", 0, 1), 1200);  // 2.28
  EXPECT_EQ(BytesToOthers("Broadcast", 0, 0), 1200);  // from 2.29 it has no task
  EXPECT_EQ(BytesToOthers("Broadcast", 0, 0, true), 1200);
  EXPECT_EQ(BytesToOthers("Broadcast", 1, 0), 0);  // the ring ends here
}

TEST(NcclCalls, OtherCollectivesCountOnceAndAtEachReplayThatIsTold) {
  EXPECT_EQ(BytesToOthers("AllReduce", 0, 1), 1600);
  EXPECT_EQ(BytesToOthers("AllReduce", 0, 3, true), 3 * 1600);
}

TEST(NcclCalls, WhatTheCopyEnginesCarryOutCounts) {
  EXPECT_EQ(BytesToOthers("AllGather", 0, 0), 2400);
  EXPECT_EQ(BytesToOthers("AlltoAll", 0, 0), 2400);
  EXPECT_EQ(BytesToOthers("Scatter", 0, 0), 2400);
  EXPECT_EQ(BytesToOthers("Scatter", 1, 0), 0);
  EXPECT_EQ(BytesToOthers("Gather", 2, 0), 1200);
  EXPECT_EQ(BytesToOthers("Gather", 0, 0), 0);
}

}  // namespace
}  // namespace sadvise
