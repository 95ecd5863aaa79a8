// The readers of the parts of a policy file. They throw as YamlValue does.
#pragma once

#include "advisor/policy/policy.h"
#include "common/base/files.h"
#include "common/base/yaml_reader.h"

namespace sadvise::policy {

// `routes` and `shared`: where jobs may go.
void ReadTargets(const YamlValue& root, Policy& policy);

// `rules`, and the settings at the top that rules start from.
void ReadRules(const YamlValue& root, Policy& policy);

// `idle_gpus`.
IdleGpuRules ReadIdleGpus(const YamlValue& section);

// `interconnect`. `path` is the policy's, beside which other files lie.
void ReadInterconnect(const YamlValue& section, const Path& path, Interconnect& interconnect);

// `identities` and `applications`. Entries are added after those that `policy` has.
void ReadCatalogue(const YamlValue& root, Policy& policy);

}  // namespace sadvise::policy
