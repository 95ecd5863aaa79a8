// Replaces the copies that were estimated from a window by those that were counted.
#pragma once

#include "common/reduce/gap_filler.h"

namespace sadvise::reduce {

// `filled` holds a multiple of the copies of `window`. That stands for those whose calls tell no
// size or direction, and for those inside graphs. The others get their counted number and bytes.
void UseCountedCopies(Trace& filled, const Activity& untraced, const TracedWindow& window);

}  // namespace sadvise::reduce
