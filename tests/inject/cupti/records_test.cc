// Synthetic records of what one GPU cannot produce.
#include "profiler/inject/cupti/records.h"

#include <gtest/gtest.h>

namespace sadvise {
namespace {

template <typename Record>
void Reduce(Record record, reduce::Reducer& reducer, inject::core::RecordFacts& facts) {
  record.start = 10;
  record.end = 30;
  inject::cupti::ReduceRecord(reinterpret_cast<const CUpti_Activity&>(record), reducer, facts);
}

TEST(Records, APeerCopyIsCountedAsOne) {
  reduce::Reducer reducer;
  inject::core::RecordFacts facts;
  Reduce(CUpti_ActivityMemcpyPtoP4{.kind = CUPTI_ACTIVITY_KIND_MEMCPY2,
                                   .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP,
                                   .bytes = 4096},
         reducer, facts);
  EXPECT_EQ(CopyTotal(reducer.Snapshot(100), Direction::kP2p), (EventTotals{1, 4096, 20}));
}

// As an H100 gave a copy of 16 MiB.
TEST(Records, AGraphsCopyThatComesAsAKernelIsACopy) {
  reduce::Reducer reducer;
  inject::core::RecordFacts facts;
  CUpti_ActivityKernel9 record{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .name = "memcpy128"};
  record.gridX = 4096;
  record.blockX = 256;
  record.gridY = record.gridZ = record.blockY = record.blockZ = 1;
  record.graphId = 2;
  Reduce(record, reducer, facts);
  EXPECT_EQ(CopyTotal(reducer.Snapshot(100), Direction::kD2d), (EventTotals{1, 16 << 20, 20}));
  EXPECT_EQ(reducer.Snapshot(100).kernels.count, 0);
}

TEST(Records, TellsCollectivesAndSeveralDevices) {
  reduce::Reducer reducer;
  inject::core::RecordFacts facts;
  for (const std::uint32_t device : {0, 1}) {
    Reduce(CUpti_ActivityKernel9{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                 .deviceId = device,
                                 .contextId = device + 1,
                                 .name = "_Z38ncclDevKernel_AllReduce_Sum_f32_RING_LL"},
           reducer, facts);
  }
  EXPECT_EQ(reducer.Snapshot(100).devices.size(), 2);
  EXPECT_TRUE(facts.several_devices);
  EXPECT_EQ(reducer.Snapshot(100).collectives.count, 2);
}

}  // namespace
}  // namespace sadvise
