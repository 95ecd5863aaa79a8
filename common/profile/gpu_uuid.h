#pragma once

#include <span>
#include <string>

#include "common/base/result.h"

namespace sadvise::inline profile {

// The driver's UUID of a GPU, as NVML and CUDA_VISIBLE_DEVICES spell it.
inline std::string FormatGpuUuid(std::span<const char, 16> bytes) {
  std::string text = "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += Format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

}  // namespace sadvise::inline profile
