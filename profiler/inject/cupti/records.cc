#include "profiler/inject/cupti/records.h"

namespace sadvise::inject::cupti {
namespace {

using core::RecordFacts;

// The oldest layouts of CUDA 12. Later ones begin with the same members.
using KernelRecord = CUpti_ActivityKernel9;
using CopyRecord = CUpti_ActivityMemcpy5;
using PeerCopyRecord = CUpti_ActivityMemcpyPtoP4;
using MemsetRecord = CUpti_ActivityMemset4;
using PagingRecord = CUpti_ActivityUnifiedMemoryCounter2;

template <typename Record>
const Record& As(const CUpti_Activity& record) {
  return reinterpret_cast<const Record&>(record);
}

template <typename Record>
reduce::Queue QueueOf(const Record& record, RecordFacts& facts) {
  if (facts.device && *facts.device != record.deviceId) facts.several_devices = true;
  facts.device = std::uint32_t{record.deviceId};
  return {record.deviceId, record.streamId};
}

// The driver runs some copies of a graph as this kernel, and a CUPTI that attached late records
// them so. Each thread moves 128 bits.
constexpr std::string_view kCopyKernel = "memcpy128";
constexpr std::uint64_t kBytesPerThread = 16;

void AddKernel(const KernelRecord& record, reduce::Reducer& reducer, RecordFacts& facts) {
  const std::string_view name = record.name != nullptr ? record.name : "";
  const bool in_graph = record.graphId != 0;
  if (in_graph) ++facts.graph_kernels;
  facts.call = record.correlationId;
  const auto blocks = static_cast<std::uint64_t>(std::int64_t{record.gridX} * record.gridY) *
                      static_cast<std::uint64_t>(record.gridZ);
  const auto threads = static_cast<std::uint32_t>(record.blockX * record.blockY * record.blockZ);
  if (in_graph && name == kCopyKernel) {
    return reducer.Add(reduce::CopyEvent{{record.start, record.end},
                                         QueueOf(record, facts),
                                         Direction::kD2d,
                                         HostMemory::kNone,
                                         blocks * threads * kBytesPerThread});
  }
  if (record.start != 0 && record.end > record.start) facts.kernel_ns = record.end - record.start;
  reducer.Add(reduce::KernelEvent{
      {record.start, record.end}, QueueOf(record, facts), name, blocks, in_graph, threads});
}

HostMemory HostMemoryOf(std::uint8_t kind) {
  if (kind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE) return HostMemory::kPageable;
  return kind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED ? HostMemory::kPinned : HostMemory::kNone;
}

template <typename Record>
void AddCopy(const Record& record, reduce::Reducer& reducer, RecordFacts& facts) {
  reduce::CopyEvent copy{{record.start, record.end},
                         QueueOf(record, facts),
                         Direction::kD2d,
                         HostMemory::kNone,
                         record.bytes};
  switch (record.copyKind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      copy.direction = Direction::kH2d;
      copy.host_memory = HostMemoryOf(record.srcKind);
      break;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      copy.direction = Direction::kD2h;
      copy.host_memory = HostMemoryOf(record.dstKind);
      break;
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      copy.direction = Direction::kP2p;
      break;
    default:
      break;
  }
  reducer.Add(copy);
}

void AddPaging(const PagingRecord& record, reduce::Reducer& reducer) {
  const reduce::Interval time{record.start, record.end};
  switch (record.counterKind) {
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD:
      return reducer.Add(reduce::PagingEvent{time, Direction::kH2d, record.value, 0});
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH:
      return reducer.Add(reduce::PagingEvent{time, Direction::kD2h, record.value, 0});
    case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT:
      return reducer.Add(reduce::PagingEvent{time, Direction::kH2d, 0, record.value});
    default:
      return;
  }
}

}  // namespace

void ReduceRecord(const CUpti_Activity& record, reduce::Reducer& reducer, RecordFacts& facts) {
  facts.kernel_ns = 0;
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return AddKernel(As<KernelRecord>(record), reducer, facts);
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return AddCopy(As<CopyRecord>(record), reducer, facts);
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return AddCopy(As<PeerCopyRecord>(record), reducer, facts);
    case CUPTI_ACTIVITY_KIND_MEMSET: {
      const auto& set = As<MemsetRecord>(record);
      return reducer.Add(reduce::MemsetEvent{{set.start, set.end}, QueueOf(set, facts), set.bytes});
    }
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
      ++facts.migrations;
      return AddPaging(As<PagingRecord>(record), reducer);
    default:
      return;
  }
}

}  // namespace sadvise::inject::cupti
