// Runs that differ only in the seed of their random numbers are the same job.
#pragma once

#include "advisor/slurm/script.h"

namespace sadvise::record {

// The texts that make up a job's key.
struct JobInputs {
  slurm::Words words;
  slurm::Words arguments;
  std::string folder;
  std::map<std::string, std::string> variables;  // digests
};

// Takes out each whole number that follows a name ending in "seed" or "random_state": --seed 3,
// trainer.seed=3, SEED=3, manual_seed(3), runs/seed_3. Where the script hands a seed on, as in
// `--seed $1` or `--seed $RUN`, that argument or variable loses its number too. A count such as
// --num-seed or --seeds is no seed.
JobInputs WithoutSeeds(JobInputs inputs);

}  // namespace sadvise::record
