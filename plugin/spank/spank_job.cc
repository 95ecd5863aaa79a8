#include "plugin/spank/spank_job.h"

#include <dlfcn.h>

namespace sadvise::spank {
namespace {

OptionTexts given_options;

// May be called twice for one option. A mistake is refused at submission, and never on a node.
int OnOption(int index, const char* value, int remote) noexcept {
  try {
    const OptionTexts one{
        {kOptionSpecs.at(static_cast<std::size_t>(index)).name, value != nullptr ? value : ""}};
    if (const auto parsed = ParseJobOptions(one); parsed) {
      given_options[one.begin()->first] = one.begin()->second;
    } else if (remote == 0) {
      slurm_error("%s", parsed.error().message.c_str());
      return -1;
    }
  } catch (...) {
    slurm_error("sadvise: internal error; an --offload option is ignored");
  }
  return 0;
}

}  // namespace

std::vector<std::string> SpankJob::Environment() const {
  std::vector<std::string> environment;
  for (char** entry = Item<char**>(S_JOB_ENV); entry != nullptr && *entry != nullptr; ++entry) {
    environment.emplace_back(*entry);
  }
  return environment;
}

std::string SpankJob::Get(const std::string& name) const {
  std::vector<char> value(std::size_t{32} << 10);
  const bool found = spank_getenv(spank_, name.c_str(), value.data(),
                                  static_cast<int>(value.size())) == ESPANK_SUCCESS;
  return found ? value.data() : "";
}

void SpankJob::Set(const std::string& name, const std::string& value) const {
  spank_setenv(spank_, name.c_str(), value.c_str(), 1);
}

void SpankJob::Unset(const std::string& name) const { spank_unsetenv(spank_, name.c_str()); }

Identity SpankJob::User() const {
  Identity user{Item<uid_t>(S_JOB_UID), Item<gid_t>(S_JOB_GID), {}};
  gid_t* groups = nullptr;
  int count = 0;
  if (spank_get_item(spank_, S_JOB_SUPPLEMENTARY_GIDS, &groups, &count) == ESPANK_SUCCESS) {
    user.groups.assign(groups, groups + count);
  }
  return user;
}

Result<> RegisterOptions(spank_t spank) {
  for (std::size_t i = 0; i < kOptionSpecs.size(); ++i) {
    const OptionSpec& spec = kOptionSpecs[i];
    spank_option option{const_cast<char*>(spec.name), const_cast<char*>(spec.argument),
                        const_cast<char*>(spec.help), 1,
                        static_cast<int>(i),          OnOption};
    if (spank_option_register(spank, &option) != ESPANK_SUCCESS) {
      return Fail("cannot offer --{}", spec.name);
    }
  }
  return {};
}

const OptionTexts& GivenOptions() { return given_options; }

Installation ThisInstallation() {
  Dl_info info{};
  dladdr(&given_options, &info);
  // PREFIX/lib/slurm/spank_sadvise.so, wherever a link to it may be.
  return {std::filesystem::canonical(info.dli_fname).parent_path().parent_path().parent_path()};
}

void TellUser(std::string_view text) {
  while (!text.empty()) {
    const std::string line(text.substr(0, text.find('\n')));
    slurm_spank_log("%s", line.c_str());
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

}  // namespace sadvise::spank
