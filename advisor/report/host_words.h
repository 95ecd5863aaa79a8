// How a report names and colours what the host did.
#pragma once

#include "advisor/model/host_activity.h"

namespace sadvise::report {

inline const char* DescribeActivity(model::HostActivity activity) {
  constexpr std::array kWords{"loading data",    "compiling",   "starting up",   "device queries",
                              "files",           "other ranks", "the optimizer", "its own work",
                              "driving the GPU", "waiting"};
  return kWords.at(static_cast<std::size_t>(activity));
}

inline int ColourOf(model::HostActivity activity) {
  constexpr std::array kColours{1, 2, 2, 5, 6, 4, 0, 3, 0, 4};
  return kColours.at(static_cast<std::size_t>(activity));
}

inline std::vector<std::string> ActivityLegend() {
  return {"driving the GPU", "loading data", "starting up or compiling", "its own work", "waiting",
          "device queries",  "files"};
}

}  // namespace sadvise::report
