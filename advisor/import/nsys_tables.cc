#include "advisor/import/nsys_tables.h"

#include "advisor/import/call_kinds.h"

namespace sadvise::importer {
namespace {

// The values of copyKind, as the table ENUM_CUDA_MEMCPY_OPER names them. A is an array.
enum CopyKind : std::uint8_t {
  kHtoD = 1,
  kDtoH,
  kHtoA,
  kAtoH,
  kAtoA,
  kAtoD,
  kDtoA,
  kDtoD,
  kHtoH,
  kPtoP,
  kUnifiedHtoD,
  kUnifiedDtoH,
  kUnifiedDtoD,
};

HostMemory HostMemoryOf(std::optional<std::int64_t> kind) {
  if (kind == 0) return HostMemory::kPageable;
  return kind == 1 ? HostMemory::kPinned : HostMemory::kNone;
}

std::uint64_t Volume(const SqlRow& row, int x) {
  return row.Count(x) * row.Count(x + 1) * row.Count(x + 2);
}

NsysEvent Kernel(const SqlRow& row, const reduce::Queue& queue) {
  constexpr int kName = kNsysOwn, kGraphNode = kName + 1, kGrid = kName + 2;
  return {reduce::KernelEvent{.queue = queue,
                              .name = row.Text(kName),
                              .blocks = Volume(row, kGrid),
                              .in_graph = row.Count(kGraphNode) != 0,
                              .block_threads = static_cast<std::uint32_t>(Volume(row, kGrid + 3))}};
}

NsysEvent Graph(const SqlRow& /*row*/, const reduce::Queue& queue) {
  return {reduce::KernelEvent{.queue = queue, .name = "whole CUDA graphs", .in_graph = true}};
}

NsysEvent Copy(const SqlRow& row, const reduce::Queue& queue) {
  constexpr int kKind = kNsysOwn, kBytes = kKind + 1, kSource = kKind + 2, kTarget = kKind + 3;
  const auto copy = [&](Direction direction, HostMemory memory) -> NsysEvent {
    return {reduce::CopyEvent{
        .queue = queue, .direction = direction, .host_memory = memory, .bytes = row.Count(kBytes)}};
  };
  switch (row.Count(kKind)) {
    case kHtoD:
    case kHtoA:
      return copy(Direction::kH2d, HostMemoryOf(row.Integer(kSource)));
    case kDtoH:
    case kAtoH:
      return copy(Direction::kD2h, HostMemoryOf(row.Integer(kTarget)));
    case kDtoD:
    case kAtoA:
    case kAtoD:
    case kDtoA:
      return copy(Direction::kD2d, HostMemory::kNone);
    case kPtoP:
      return copy(Direction::kP2p, HostMemory::kNone);
    case kUnifiedHtoD:
      return {reduce::PagingEvent{.direction = Direction::kH2d, .bytes = row.Count(kBytes)}};
    case kUnifiedDtoH:
      return {reduce::PagingEvent{.direction = Direction::kD2h, .bytes = row.Count(kBytes)}};
    case kHtoH:  // our own profiler counts neither of these
    case kUnifiedDtoD:
      return {};
    default:
      return {.understood = false};
  }
}

NsysEvent Memset(const SqlRow& row, const reduce::Queue& queue) {
  return {reduce::MemsetEvent{.queue = queue, .bytes = row.Count(kNsysOwn)}};
}

NsysEvent Faults(const SqlRow& row, const reduce::Queue& /*queue*/) {
  return {reduce::PagingEvent{.gpu_faults = row.Count(kNsysOwn)}};
}

NsysEvent Call(const SqlRow& row, const reduce::Queue& /*queue*/) {
  if (const auto begins = BeginsCapture(row.Text(kNsysOwn)))
    return {CaptureEvent{.begins = *begins}};
  const auto kind = KindOfCall(row.Text(kNsysOwn));
  if (!kind) return {};
  return {
      reduce::CallEvent{.kind = *kind,
                        .thread = static_cast<std::uint32_t>(row.Count(kNsysOwner) & kNsysIdMask),
                        .releases = Releases(row.Text(kNsysOwn))}};
}

}  // namespace

std::vector<NsysTable> NsysTables() {
  std::vector<NsysTable> tables{
      {"CUPTI_ACTIVITY_KIND_KERNEL",
       {"@demangledName|shortName|mangledName", "graphNodeId", "gridX", "gridY", "gridZ", "blockX",
        "blockY", "blockZ"},
       Kernel},
      {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
       {},
       Graph,
       "Each launch of a CUDA graph counts as one kernel, copies and all; nsys profile "
       "--cuda-graph-trace=node looks inside."},
      {"CUPTI_ACTIVITY_KIND_MEMCPY", {"copyKind", "bytes", "srcKind", "dstKind"}, Copy},
      {"CUPTI_ACTIVITY_KIND_MEMSET", {"bytes"}, Memset},
      {"CUDA_UM_GPU_PAGE_FAULT_EVENTS", {"numberOfPageFaults"}, Faults},
      {"CUPTI_ACTIVITY_KIND_RUNTIME", {"@nameId"}, Call},  // the driver's calls too
  };
  for (NsysTable& table : tables) {
    table.columns.insert(table.columns.begin(),
                         {"start", "end", "globalTid|globalPid", "deviceId", "streamId"});
  }
  return tables;
}

}  // namespace sadvise::importer
