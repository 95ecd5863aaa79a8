// A job's end has ten seconds to merge its steps, which is too little for tens of thousands. So now
// and then a step's end condenses the summaries before it. The summaries stay, so a condensed file
// that is lost, damaged or of another release costs only time.
#pragma once

#include <functional>

#include "common/base/files.h"
#include "common/base/socket_io.h"
#include "common/profile/condensed.h"

namespace sadvise::history {

// Whether the end of that step, on its first node, should call Condense.
bool IsTimeToCondense(std::uint32_t step, std::uint32_t nodes_of_step);

// Condenses those `parts` of `folder` that are not yet, if they are many. It reads no part after
// `deadline`. `step` makes the new file's name, so that steps which end together do not clash.
Result<> Condense(const Path& folder, std::vector<Path> parts, std::uint32_t step,
                  Deadline deadline);

// Visits each of `parts` once: as a file, or among the condensed.
void ForEachPart(const Path& folder, std::vector<Path> parts,
                 const std::function<void(const Path&)>& on_file,
                 const std::function<void(const CondensedParts&)>& on_condensed);

}  // namespace sadvise::history
