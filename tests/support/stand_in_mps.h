#pragma once

namespace sadvise {

// A script for nvidia-cuda-mps-control. As the daemon it leaves its pid in $MPS_LOG, and ends on
// "quit" unless $MPS_STUCK is set.
inline constexpr const char* kStandInMpsControl = R"(#!/bin/bash
cd "$CUDA_MPS_PIPE_DIRECTORY" || exit
if [ "$1" != -f ]; then cat >told; exit; fi
echo $$ >>"$MPS_LOG"
touch control
until grep -qs quit told && [ -z "$MPS_STUCK" ]; do sleep 0.02; done
)";

}  // namespace sadvise
