// The adapter as a function for job_submit.lua. Slurm changes its structures only from one release
// (such as 24.11) to the next, so this needs no rebuild for a patch. In another release it does
// nothing.
#include <dlfcn.h>
#include <slurm/slurm_version.h>

#include "common/base/text.h"
#include "plugin/job_submit/adapter.h"
#include "plugin/job_submit/job_description.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
#include <slurm/spank.h>  // for slurm_error

// From the Lua that Slurm has loaded. Called like this, they are the same from 5.1 to 5.4, so no
// one version's headers are used.
struct lua_State;
void* lua_touserdata(lua_State* lua, int index);
void* lua_tocfunction(lua_State* lua, int index);
const char* lua_tolstring(lua_State* lua, int index, size_t* size);
void lua_pushstring(lua_State* lua, const char* text);
}
// NOLINTEND(readability-identifier-naming)

namespace sadvise::lua {
namespace {

// Slurm has checked that its Lua plugin, of which `function` is part, has its own version.
std::uint32_t VersionAround(void* function) {
  Dl_info info{};
  if (function == nullptr || dladdr(function, &info) == 0) return 0;
  void* plugin = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (plugin == nullptr) return 0;
  const auto* symbol = static_cast<const std::uint32_t*>(dlsym(plugin, "plugin_version"));
  const std::uint32_t version = symbol != nullptr ? *symbol : 0;
  dlclose(plugin);
  return version;
}

bool Start(void* function_of_slurm) noexcept {
  if (VersionAround(function_of_slurm) >> 8 != SLURM_VERSION_NUMBER >> 8) {
    slurm_error("sadvise: built for another release of Slurm; build it again");
    return false;
  }
  job_submit::Configure();
  return true;
}

}  // namespace
}  // namespace sadvise::lua

// Takes Slurm's pointer to the job, the submitter's uid as text, and any function of Slurm's Lua
// plugin. Returns a message, or nil.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int sadvise_submit(lua_State* lua) {
  static const bool usable = sadvise::lua::Start(lua_tocfunction(lua, 3));
  auto* job = static_cast<job_desc_msg_t*>(lua_touserdata(lua, 1));
  const char* text = lua_tolstring(lua, 2, nullptr);
  const auto uid = sadvise::ParseNumber<std::uint32_t>(text != nullptr ? text : "");
  if (!usable || job == nullptr || !uid) return 0;
  char* message = nullptr;
  sadvise::job_submit::Submit(*job, *uid, &message);
  lua_pushstring(lua, message);
  sadvise::job_submit::Assign(message, {});
  return 1;
}
