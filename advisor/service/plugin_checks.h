// Whether Slurm calls our plugins, and whether it can.
#pragma once

#include "advisor/decide/slurm_text.h"
#include "advisor/service/checks.h"

namespace sadvise {

// `config` is what `scontrol show config` prints. No plugin is loaded into this process.
void CheckPlugins(const SlurmFields& config, const Installation& installation, Checks& checks);

}  // namespace sadvise
