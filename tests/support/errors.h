#pragma once

#include <string>

#include "common/base/result.h"

namespace sadvise {

inline constexpr const char* kNoError = "no error";

template <typename T>
std::string ErrorOf(const Result<T>& result) {
  return result ? kNoError : result.error().message;
}

}  // namespace sadvise
