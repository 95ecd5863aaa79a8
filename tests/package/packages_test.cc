// What the packages hold, and how they come and go.
#include "tests/package/packages.h"

#include <gmock/gmock.h>

#include "common/protocol/options.h"
#include "common/protocol/site_config.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

class Packages : public testing::Test {
 protected:
  void SetUp() override {
    if (!CanPackage()) GTEST_SKIP() << "CMake did not make this folder";
    const Ran installed = InstallPackages(scratch_);
    ASSERT_EQ(installed.exit_code, 0) << installed;
  }

  std::string Out(const std::string& command) const { return scratch_.Shell(command).out; }
  std::string Manual(const std::string& page) const {
    return Out("LC_ALL=C MANWIDTH=2000 man -M root/opt/sadvise/share/man " + page);
  }
  // `words` are as bash splits them; the last is being typed.
  std::string Completed(const std::string& words) const {
    return Out(Format(
        ". root/opt/sadvise/share/bash-completion/completions/sadvise; COMP_WORDS=(sadvise {}); "
        "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _sadvise sadvise \"${{COMP_WORDS[-1]}}\"; "
        "echo \"${{COMPREPLY[*]}}\"",
        words));
  }

  Scratch scratch_;
};

TEST_F(Packages, HoldWhatTheTarballAndCmakeInstallDo) {
  const Ran made = scratch_.Shell(
      Format("mkdir tar && tar -xf {}/*.tar.gz -C tar --strip-components=1 && cmake --install {} "
             "--prefix $PWD/cmake",
             PackageFolder().string(), Quoted(BuildFolder())));
  ASSERT_EQ(made.exit_code, 0) << made;
  const auto files_in = [&](const char* folder) {
    return Out(Format("cd {} && find . -type f -printf '%m %P\\n' | sort", folder));
  };
  const std::string files = files_in("root/opt/sadvise");
  EXPECT_EQ(files_in("tar"), files);
  EXPECT_EQ(files_in("cmake"), files);
  for (const char* file :
       {"755 bin/sadvise-node\n", "644 share/sadvise/job_submit.lua\n",
        "644 lib/nccl/libnccl-profiler.so\n", "644 share/sadvise/docs/fleet.schema.json\n",
        "644 share/sadvise/policies/machines/h100-xeon.yaml\n"})
    EXPECT_THAT(files, HasSubstr(file));
  EXPECT_EQ(Out("for link in $(find root -type l); do test -e root$(readlink $link) || echo $link; "
                "done; readlink root/usr/bin/sadvise"),
            "/opt/sadvise/bin/sadvise\n");
}

TEST_F(Packages, PinTheNativePluginToThisSlurmAndNoOther) {
  const std::string version = Out("dpkg-query -Wf '${source:Upstream-Version}' libslurm-dev");
  if (version.empty()) GTEST_SKIP() << "Slurm's headers are not Debian's";
  const std::size_t patch = version.rfind('.') + 1;
  EXPECT_THAT(Dpkg(scratch_, "--status sadvise-job-submit").out,
              HasSubstr(Format("slurmctld (>= {}), slurmctld (<< {}{})", version,
                               version.substr(0, patch), std::stoi(version.substr(patch)) + 1)));
  EXPECT_THAT(Dpkg(scratch_, "--status sadvise-tools").out,
              testing::ContainsRegex("\nDepends: libc6 [^,\n]*\n"));
}

TEST_F(Packages, StayWhileSlurmctldNeedsThemAndThenLeaveNothing) {
  const std::string purge = "--purge sadvise-{job-submit,controller,node,tools}";
  scratch_.Write("root/etc/slurm/slurm.conf", "jobsubmitplugins = sadvise,lua\r\n");
  EXPECT_THAT(Dpkg(scratch_, "--remove sadvise-job-submit").err, HasSubstr("slurm.conf:1:"));
  EXPECT_EQ(Out("ls root/opt/sadvise/lib/slurm | grep -c job_submit"), "1\n");
  EXPECT_EQ(InstallPackages(scratch_).exit_code, 0);  // an upgrade is not held up
  scratch_.Write("root/etc/slurm/slurm.conf", "JobSubmitPlugins=lua # sadvise\n");
  EXPECT_EQ(Dpkg(scratch_, purge).exit_code, 0);
  EXPECT_EQ(Out("find root ! -type d ! -path 'root/var/*'"), "root/etc/slurm/slurm.conf\n");
}

TEST_F(Packages, HaveUnitsThatSystemdAccepts) {
  scratch_.Shell("cp --remove-destination root/opt/sadvise/bin/sadvise root/usr/bin");
  const Ran verified = scratch_.Shell(
      "systemd-analyze verify --root=$PWD/root --man=no --recursive-errors=no "
      "root/lib/systemd/system/sadvise{.service,-prune.service,-prune.timer}");
  EXPECT_EQ(verified.exit_code, 0);
  EXPECT_EQ(verified.out + verified.err, "");
}

TEST_F(Packages, HaveEveryCommandAndOptionInTheManualAndTheCompletion) {
  const std::string manual = Manual("1 sadvise");
  std::vector<std::string> commands{""};
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const std::string command = commands[i];
    const std::string help = Format("sadvise {} --help | ", command);
    const std::string inner = Out(help + "sed '1,/^Subcommands/d' | grep -o '^  [a-z-]\\+'");
    for (const std::string_view name : Split(inner, "\n")) {
      EXPECT_THAT(Completed(command + " ''"), HasSubstr(name));
      commands.push_back(Format("{} {}", command, name));
    }
    if (!inner.empty()) continue;
    const std::size_t start = manual.find(Format("\n   sadvise{}\n", command));
    ASSERT_NE(start, std::string::npos) << command;
    const std::string section =
        manual.substr(start, manual.find("\n   sadvise ", start + 1) - start);
    const std::string offered = Completed(command + " --");
    const std::string options = Out(help + "grep -oP '^  (-\\w,)?\\K--(?!help)[a-z-]+'");
    for (const std::string_view option : Split(options, "\n")) {
      EXPECT_THAT(section, HasSubstr(option));
      EXPECT_THAT(offered, HasSubstr(option));
    }
  }
  EXPECT_THAT(commands, testing::IsSupersetOf({" fleet", " policy replay"}));
  for (const OptionSpec& option : kOptionSpecs) EXPECT_THAT(manual, HasSubstr(option.name));
  EXPECT_EQ(Completed("fleet --days 7 --format p"), "prometheus\n");
  EXPECT_EQ(Completed("history --format ="), "text json\n");
  EXPECT_EQ(Completed("fleet --format = c"), "csv\n");
  EXPECT_EQ(Completed("run -- ls --"), "\n");
}

TEST_F(Packages, HaveEverySettingInTheManual) {
  const std::string complaint = ParseSiteConfig("no = such", "").error().message;
  const std::string keys = complaint.substr(complaint.find("version"));
  const std::string manual = Manual("5 sadvise.conf");
  for (const std::string_view key : Split(keys, ","))
    EXPECT_THAT(manual, HasSubstr(Format("  {}\n", key)));
}

}  // namespace
}  // namespace sadvise
