// The events of JAX's and TensorFlow's profiler, which XLA writes, in the form that Kineto's have.
#pragma once

#include <set>

#include "advisor/import/chrome_event.h"

namespace sadvise::importer {

class XlaEvents {
 public:
  // Takes each event that has no category. Nothing unless it is work on a GPU.
  std::optional<ChromeEvent> Translate(const ChromeEvent& event);

 private:
  std::set<std::pair<std::uint32_t, std::uint32_t>> streams_;  // by pid and tid
};

}  // namespace sadvise::importer
