// A SPANK plugin that loads, and then needs a function that no Slurm has.
#include <slurm/slurm_version.h>

// NOLINTBEGIN(readability-identifier-naming,modernize-avoid-c-arrays): Slurm's names and types
extern "C" {
extern const char plugin_name[] = "sadvise";
extern const char plugin_type[] = "spank";
extern const unsigned plugin_version = SLURM_VERSION_NUMBER;

int slurm_of_another_release();
int slurm_spank_user_init() { return slurm_of_another_release(); }
}
// NOLINTEND(readability-identifier-naming,modernize-avoid-c-arrays)
