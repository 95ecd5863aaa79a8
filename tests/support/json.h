// The tests read sadvise's JSON with nlohmann's library, which the product does not use, so that a
// fault in our writer cannot hide behind the same fault in our reader.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"  // GCC 12 is wrong about JSON_DIAGNOSTICS
#include <nlohmann/json.hpp>
#pragma GCC diagnostic pop

#include "common/base/names.h"
#include "common/base/result.h"

namespace sadvise {

using Json = nlohmann::json;

}  // namespace sadvise
