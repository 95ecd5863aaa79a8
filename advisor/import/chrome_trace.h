// Streams a file in Chrome's trace format: an object with "traceEvents", or a bare array of events.
// It reads on past an event that is not valid JSON, which PyTorch writes when a name holds a quote.
#pragma once

#include "advisor/import/chrome_event.h"
#include "advisor/import/importer.h"

namespace sadvise::importer {

class ChromeTraceSink {
 public:
  virtual ~ChromeTraceSink() = default;
  virtual Result<> OnEvent(const ChromeEvent& event) = 0;
  // A string or number beside the events, at most two levels inside the top-level `member`. `key`
  // is the last one before it, if any.
  virtual void OnMetadata(std::string_view member, std::string_view key, std::string_view text) = 0;
};

struct ChromeTraceState {
  std::uint64_t events = 0;
  std::uint64_t lost = 0;  // at least
  bool cut = false;        // the list of events does not end
  std::vector<std::string> warnings;
};

Result<ChromeTraceState> ReadChromeTrace(const Path& file, const Progress& progress,
                                         ChromeTraceSink& sink);

}  // namespace sadvise::importer
