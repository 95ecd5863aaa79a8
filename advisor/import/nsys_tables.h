// The tables of events in an Nsight Systems export, and what each row of them is.
#pragma once

#include "advisor/import/event_sorter.h"
#include "advisor/import/nsys_database.h"

namespace sadvise::importer {

struct NsysEvent {
  std::optional<GpuEvent> event;  // none: it only takes time
  bool understood = true;
};

struct NsysTable {
  std::string name;
  std::vector<std::string_view> columns;
  NsysEvent (*convert)(const SqlRow& row, const reduce::Queue& queue);
  std::string_view note;  // for the report, if the table has rows
};

// The columns that every table begins with.
enum NsysColumn : std::uint8_t {
  kNsysStart,
  kNsysEnd,
  kNsysOwner,
  kNsysDevice,
  kNsysStream,
  kNsysOwn
};

// An owner packs a machine, a pid and a thread, the last two in 24 bits each.
inline constexpr int kNsysIdBits = 24;
inline constexpr std::uint64_t kNsysIdMask = (1 << kNsysIdBits) - 1;

std::vector<NsysTable> NsysTables();

}  // namespace sadvise::importer
