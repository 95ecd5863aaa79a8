// The packages of this build, made once.
#pragma once

#include "tests/support/shell.h"

namespace sadvise {

// A bundle comes without what CPack needs.
inline bool CanPackage() { return std::filesystem::exists(BuildFolder() / "CPackConfig.cmake"); }

inline Path PackageFolder() {
  static const Scratch kFolder;
  static const Ran kMade = kFolder.Shell("umask 022; cpack -B . --config " +
                                         Quoted(BuildFolder() / "CPackConfig.cmake"));
  if (kMade.exit_code != 0) throw std::runtime_error(kMade.out + kMade.err);
  return kFolder.path();
}

// dpkg, for the folder `root` in `scratch`, which has none of what the packages depend on.
inline Ran Dpkg(const Scratch& scratch, const std::string& arguments) {
  return scratch.Shell(
      "mkdir -p root/var/lib/dpkg && PATH=$PATH:/usr/sbin:/sbin dpkg --root=$PWD/root "
      "--log=dpkg.log --force-not-root,script-chrootless,depends " +
      arguments);
}

inline Ran InstallPackages(const Scratch& scratch) {
  return Dpkg(scratch, Format("--install {}/*.deb", PackageFolder().string()));
}

}  // namespace sadvise
