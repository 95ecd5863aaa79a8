// The JSON forms that several sections share.
#pragma once

#include "advisor/record/record_json.h"

namespace sadvise::report {

inline Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

inline Json OptionsJson(const model::Options& options) {
  return {{"gpu", options.gpu}, {"batch", options.batch}, {"cpu", options.cpu}};
}

}  // namespace sadvise::report
