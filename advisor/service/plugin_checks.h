// Whether Slurm calls our plugins, and whether it can.
#pragma once

#include "advisor/service/checks.h"
#include "advisor/slurm/slurm_text.h"

namespace sadvise::service {

// `config` is what `scontrol show config` prints. No plugin is loaded into this process.
void CheckPlugins(const slurm::SlurmFields& config, const Installation& installation,
                  Checks& checks);

}  // namespace sadvise::service
