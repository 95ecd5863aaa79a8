// Gives an srun inside a batch job the rank mapping that `sadvise map-step` makes for it.
#pragma once

#include "common/base/result.h"

namespace sadvise::spank {

// Before srun reads its options; later is too late. On any failure it runs as it would have.
Result<> ProposeRankMap();

// Once it has read them, so that its tasks do not inherit the file.
void WithdrawRankMap();

// Once its log is set up: says under -v what came of it.
void TellOfRankMap();

}  // namespace sadvise::spank
