// Gives an srun inside a batch job the seating that `sadvise map-step` makes for it.
#pragma once

#include "profiler/format/result.h"

namespace sadvise {

// Before srun reads its options; later is too late. On any failure it runs as it would have.
Result<> OfferRankMap();

// Once it has read them, so that its tasks do not inherit the file.
void WithdrawRankMap();

// Once its log is set up: says under -v what came of it.
void TellOfRankMap();

}  // namespace sadvise
