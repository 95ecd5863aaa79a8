// What sadvise did to a job.
#pragma once

#include <cstdint>

#include "common/base/names.h"

namespace sadvise::record {

enum class Change : std::uint8_t {
  kNone,
#define SADVISE_CHANGE(enumerator, name, definition) enumerator,
#include "advisor/record/changes.inc"
#undef SADVISE_CHANGE
};

constexpr auto NamesOf(Change /*tag*/) {
  return std::to_array<std::string_view>({
      "none",
#define SADVISE_CHANGE(enumerator, name, definition) name,
#include "advisor/record/changes.inc"
#undef SADVISE_CHANGE
  });
}

}  // namespace sadvise::record
