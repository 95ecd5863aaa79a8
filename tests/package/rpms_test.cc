// The RPMs, under real rpm. Their scripts need a system around them, which scripts/test-packages
// has.
#include <gmock/gmock.h>

#include "tests/package/packages.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

TEST(Rpms, HoldWhatTheDebianPackagesDoAndLeaveOnlyASitesOwnChanges) {
  if (!CanPackage()) GTEST_SKIP() << "CMake did not make this folder";
  if (getuid() != 0) GTEST_SKIP() << "rpm --root needs root";
  const Scratch scratch;
  if (scratch.Shell("command -v rpmbuild").exit_code != 0) GTEST_SKIP() << "needs rpmbuild";
  ASSERT_EQ(InstallPackages(scratch).exit_code, 0);
  const std::string rpm = "rpm --root $PWD/rpm --dbpath /var/lib/rpm ";
  const Ran installed =
      scratch.Shell(Format("{} -i --nodeps {}/*.rpm", rpm, PackageFolder().string()));
  ASSERT_EQ(installed.exit_code, 0) << installed;
  const auto files_in = [&](const char* root) {
    return scratch
        .Shell(Format("cd {} && find opt etc usr/bin usr/share -printf '%m %p %l\\n' | sort", root))
        .out;
  };
  EXPECT_EQ(files_in("rpm"), files_in("root"));
  const Ran ran =
      scratch.Shell(Format("diff -r root/lib/systemd/system rpm/usr/lib/systemd/system && "
                           "rpm/opt/sadvise/bin/sadvise report {}",
                           Quoted(Fixture("array_add.json"))));
  EXPECT_THAT(ran.out, HasSubstr("from the GPU and back")) << ran;
  EXPECT_THAT(scratch.Shell(rpm + "-q --conflicts sadvise-node").out,
              testing::ContainsRegex("slurm >= [0-9]+\\.[0-9][0-9]\n"));
  EXPECT_EQ(scratch
                .Shell(rpm + "-qa --requires | grep -v "
                             "'^rpmlib\\|^config\\|sadvise\\|^/bin/"
                             "sh$\\|^rtld\\|^ld-\\|^lib[cm].so\\|^libdl\\|^libpthread\\|^librt'")
                .out,
            "");

  scratch.Write("rpm/etc/slurm/plugstack.conf.d/sadvise.conf", "# ours\n");
  const Ran erased =
      scratch.Shell(rpm + "-e --noscripts sadvise-{job-submit,controller,node,tools}");
  EXPECT_EQ(erased.exit_code, 0) << erased;
  EXPECT_EQ(scratch.Shell("find rpm ! -type d ! -path 'rpm/var/*' -o -name sadvise").out,
            "rpm/etc/slurm/plugstack.conf.d/sadvise.conf.rpmsave\n");
}

}  // namespace
}  // namespace sadvise
