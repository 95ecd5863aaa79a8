#pragma once

#include <string>

#include "common/base/result.h"

namespace sadvise {

template <typename T>
std::string ErrorOf(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

}  // namespace sadvise
