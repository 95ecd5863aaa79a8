#include "advisor/import/xla_events.h"

#include "common/base/text.h"

namespace sadvise::importer {
namespace {

constexpr std::size_t kMostStreams = 4096;

}  // namespace

std::optional<ChromeEvent> XlaEvents::Translate(const ChromeEvent& event) {
  const std::pair row(event.numbers.pid, event.numbers.tid);
  // Other rows of a device repeat its kernels, grouped by operation or by step.
  if (event.phase == 'M' && event.details.starts_with("Stream #") && streams_.size() < kMostStreams)
    streams_.insert(row);
  if (event.phase != 'X' || !streams_.contains(row)) return std::nullopt;
  ChromeEvent work = event;
  work.category = event.name.starts_with("Memcpy")   ? "gpu_memcpy"
                  : event.name.starts_with("Memset") ? "gpu_memset"
                                                     : "kernel";
  for (const std::string_view detail : Split(event.details, " ")) {
    const std::string_view key = detail.substr(0, detail.find(':'));
    const std::string_view value = detail.substr(detail.find(':') + 1);
    if (key == "size" || key == "num_bytes") work.Set(ChromeEvent::Field::kBytes, value);
    if (value == "pageable") work.name += " Pageable";
    if (value == "pinned") work.name += " Pinned";
    if (key != "grid" && key != "block") continue;
    for (const std::string_view extent : Split(value, ","))
      work.Set(key == "grid" ? ChromeEvent::Field::kGrid : ChromeEvent::Field::kBlock, extent);
  }
  return work;
}

}  // namespace sadvise::importer
