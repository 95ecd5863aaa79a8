// What a job on a part of a GPU is told, so that it can share an MPS daemon with its neighbours.
#pragma once

#include <cstdint>
#include <optional>

#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::inline protocol {

struct MpsTerms {
  std::uint64_t memory_mb = 0;       // of its part
  std::uint64_t needed_seconds = 0;  // it joins no daemon that may end sooner
  std::uint64_t limit_seconds = 0;   // for which a daemon that it starts is sure to stay

  std::string AsText() const {
    return Format("{} {} {}", memory_mb, needed_seconds, limit_seconds);
  }

  static std::optional<MpsTerms> Of(std::string_view text) {
    const auto words = Split(text, " ");
    if (words.size() != 3) return std::nullopt;
    const auto number = [&](std::size_t at) {
      return ParseNumber<std::uint64_t>(words[at]).value_or(0);
    };
    return MpsTerms{number(0), number(1), number(2)};
  }
};

}  // namespace sadvise::inline protocol
