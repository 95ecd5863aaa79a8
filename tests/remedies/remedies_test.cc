// The remedies on a simulated driver. tests/gpu compares them with the real one.
#include "plugin/remedies/remedies.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/remedies/simulated_driver.h"

namespace sadvise::remedies {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;

Address AddressOf(const std::vector<char>& bytes) {
  return reinterpret_cast<Address>(bytes.data());
}

class Copier : public testing::Test {
 protected:
  Copier() { driver_.allocate(&device_, kBytes); }
  std::vector<char>& DeviceBytes() const { return gpu.buffers.at(device_).bytes; }

  static constexpr std::size_t kBytes = 5 * kMiB;
  const Driver driver_ = SimulatedDriver();
  StagedCopier copier_{driver_, {3, kMiB / 4, 4}};
  Address device_ = 0;
  std::vector<char> host_ = std::vector<char>(kBytes, 1);
};

TEST_F(Copier, MovesExactlyTheBytesAskedForAtAnySizeAndAlignment) {
  std::mt19937 random(1);
  for (std::size_t at = 0; at < kBytes; at += 61) host_[at] = static_cast<char>(random());
  for (unsigned round = 0; round < 24; ++round) {
    const std::size_t bytes = round < 2 ? 1 : 1 + random() % (kBytes - 200);
    const std::size_t on_host = random() % 100;
    const std::size_t on_device = random() % 100;
    const bool uploads = round % 2 == 0;
    std::vector<char> expected = uploads ? DeviceBytes() : host_;
    std::memcpy(expected.data() + (uploads ? on_device : on_host),
                uploads ? host_.data() + on_host : DeviceBytes().data() + on_device, bytes);
    const CopyRequest copy{uploads, AddressOf(host_) + on_host, device_ + on_device, bytes};
    ASSERT_TRUE(copier_.Suits(copy) && copier_.Copy(copy, round % 3));
    ASSERT_TRUE(expected == (uploads ? DeviceBytes() : host_)) << round;
  }
}

TEST_F(Copier, ReadsItsSourceOnlyAfterTheStreamsEarlierWork) {
  gpu.queue.emplace_back([&] { host_.assign(kBytes, 9); });
  ASSERT_TRUE(copier_.Copy({true, AddressOf(host_), device_, kBytes}, 1));
  EXPECT_EQ(DeviceBytes().front(), 9);
}

TEST_F(Copier, LeavesToTheDriverWhatItIsUnsureOf) {
  Address pinned = 0;
  driver_.allocate_pinned(&pinned, kBytes, 0);
  const CopyRequest plain{true, AddressOf(host_), device_, kBytes};
  EXPECT_TRUE(copier_.Suits(plain));
  EXPECT_FALSE(copier_.Suits({true, pinned, device_, kBytes}));
  EXPECT_FALSE(copier_.Suits({true, 0, device_, kBytes}));
  EXPECT_FALSE(copier_.Suits({true, plain.host, device_ + 1, kBytes}));
  EXPECT_FALSE(copier_.Suits({true, plain.host, pinned, kBytes}));
  gpu.capturing = 1;
  EXPECT_FALSE(copier_.Suits(plain));
  gpu.capturing = 0;
  gpu.context = 8;
  EXPECT_FALSE(copier_.Suits(plain));
}

TEST_F(Copier, HasNothingUnderWayAfterAnErrorAndOutlastsAReset) {
  const CopyRequest copy{true, AddressOf(host_), device_, kBytes};
  gpu.copies_until_error = 5;
  EXPECT_FALSE(copier_.Copy(copy, 2));
  EXPECT_THAT(gpu.queue, testing::IsEmpty());
  std::erase_if(gpu.buffers, [&](const auto& buffer) { return buffer.first != device_; });
  ASSERT_TRUE(copier_.Copy(copy, 2));
  EXPECT_TRUE(DeviceBytes() == host_);
}

// Goes through the calls that the hooks make.
class Cache : public testing::Test {
 protected:
  Cache() { MakeContext(7); }

  template <typename... Words>
  static int Succeed(Words... /*words*/) {
    return kSuccess;
  }
  template <typename... Words>
  static int AllocateManaged(interpose::Word address, interpose::Word bytes, Words... /*rest*/) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return gpu.Allocate(reinterpret_cast<Address*>(address), bytes, MemoryKind::kDevice);
  }

  Status Call(const char* name, interpose::Arguments arguments = {},
              interpose::DriverCall original = Succeed) {
    return remedies_.Call(RoleOf(name).value(), original, arguments);
  }
  void MakeContext(Handle context) {
    Call("cuCtxCreate_v4", {reinterpret_cast<Address>(&context)});
  }
  Address Allocate(std::size_t bytes) {
    Address address = 0;
    return Call("cuMemAlloc_v2", {reinterpret_cast<Address>(&address), bytes}) == kSuccess ? address
                                                                                           : 0;
  }
  Address Churn(std::size_t bytes = kMiB) {
    Address address = 0;
    for (int round = 0; round < 3; ++round) Call("cuMemFree_v2", {address = Allocate(bytes)});
    return address;
  }
  static std::size_t KeptBytes() { return SimulatedGpu::kBytes - gpu.FreeBytes(); }

  Remedies remedies_{SimulatedDriver(), {Speedup::kAllocations}};
};

TEST_F(Cache, ReusesOnlyASizeThatRecursAfterWaitingForItAndZeroingIt) {
  Call("cuMemFree_v2", {Allocate(kMiB)});
  EXPECT_EQ(KeptBytes(), 0);
  const Address block = Allocate(kMiB);
  gpu.queue.emplace_back([&] { gpu.buffers.at(block).bytes[5] = 1; });
  Call("cuMemFree_v2", {block});
  EXPECT_THAT(gpu.queue, testing::IsEmpty());
  EXPECT_EQ(Allocate(kMiB), block);
  EXPECT_EQ(gpu.buffers.at(block).bytes[5], 0);
  EXPECT_EQ(gpu.allocations, 2);
  EXPECT_EQ(remedies_.Counts(), "0 0 1");
}

TEST_F(Cache, IsBoundedAndKeepsNothingWhileMemoryIsShort) {
  for (std::size_t size = 1; size < 10; ++size) Churn(kMiB + size);
  EXPECT_THAT(KeptBytes(), testing::AllOf(testing::Gt(3 * kMiB), testing::Le(4 * kMiB)));
  for (std::size_t size = 1; size < 100; ++size) Churn(size);
  EXPECT_EQ(gpu.buffers.size(), AllocationCache::kMostBlocks);
  Allocate(40 * kMiB);
  Churn();
  EXPECT_EQ(KeptBytes(), 40 * kMiB);
}

TEST_F(Cache, IsEmptiedBeforeTheJobCouldMissItsMemory) {
  Churn();
  Call("cuMemGetInfo_v2");
  EXPECT_EQ(KeptBytes(), 0);
  Churn();
  EXPECT_EQ(Call("cuMemFree_v2", {Allocate(SimulatedGpu::kBytes)}), kSuccess);
  Churn();
  Address all = 0;
  EXPECT_EQ(Call("cuMemAllocManaged", {reinterpret_cast<Address>(&all), SimulatedGpu::kBytes},
                 AllocateManaged),
            kSuccess);
  EXPECT_EQ(Allocate(1), 0);
}

TEST_F(Cache, LetsTheDriverRefuseWhatWasFreed) {
  EXPECT_EQ(Call("cuMemFree_v2", {Churn()}), kInvalidValue);
  for (const char* name : {"cuMemsetD8_v2", "cuMemcpyHtoDAsync_v2_ptsz", "cuMemcpy"}) {
    Call(name, {Churn() + 100});
    EXPECT_EQ(KeptBytes(), 0) << name;
  }
  Churn();
  gpu.fault = 700;
  EXPECT_EQ(Allocate(kMiB), 0);
}

TEST_F(Cache, ForgetsBlocksThatAResetHasFreed) {
  Churn();
  gpu.buffers.clear();
  EXPECT_TRUE(gpu.buffers.contains(Allocate(kMiB)));
}

TEST_F(Cache, StandsAsideForCapturesOtherContextsAndSharedMemory) {
  Call("cuStreamBeginCapture_v2");
  Churn();
  EXPECT_EQ(KeptBytes(), 0);
  Call("cuStreamEndCapture");
  MakeContext(8);
  Churn();
  EXPECT_EQ(KeptBytes(), 0);
  Call("cuCtxDestroy_v2", {8});
  Churn();
  EXPECT_EQ(KeptBytes(), kMiB);
  Call("cuIpcGetMemHandle");
  Churn();
  EXPECT_EQ(KeptBytes(), 0);
}

TEST(CallRoles, TellStreamsApartAndLeaveOtherFormsOfCopiesAlone) {
  EXPECT_TRUE(RoleOf("cuMemcpyDtoH_v2_ptds")->per_thread);
  EXPECT_FALSE(RoleOf("cuMemcpyDtoH_v2_ptds")->has_stream);
  EXPECT_TRUE(RoleOf("cuMemcpyAsync")->has_stream);
  EXPECT_FALSE(RoleOf("cuMemcpyAsync")->per_thread);
  for (const char* name : {"cuMemcpyHtoD", "cuMemcpy2D_v2", "cuMemcpyPeer", "cuMemcpyBatchAsync"})
    EXPECT_FALSE(RoleOf(name)) << name;
}

TEST(IdleSeconds, AreThoseOfEachCpuWithItsWaitsForDisks) {
  EXPECT_THAT(
      IdleSecondsIn("cpu  9 9 9 900 9\ncpu0 1 2 3 400 100 6\ncpu7 1 2 3 50 0\nintr 1 2 3 4 5\n"),
      testing::ElementsAre(std::pair(0U, 5.0), std::pair(7U, 0.5)));
}

}  // namespace
}  // namespace sadvise::remedies
