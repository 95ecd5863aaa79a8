#include "plugin/spank/step_daemon.h"

#include <fcntl.h>
#include <slurm/slurm.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/text.h"

namespace sadvise::spank {
namespace {

using namespace std::chrono_literals;

// Slurm takes a few milliseconds from the fork to that hook, or gives the step up.
constexpr auto kFirstTaskPatience = 5s;

Descriptor OpenToRead(const char* path) { return Descriptor(open(path, O_RDONLY | O_CLOEXEC)); }

ino_t InodeOf(const Descriptor& file) {
  struct stat status {};
  return fstat(file.get(), &status) == 0 ? status.st_ino : 0;
}

Descriptor OwnNamespace() { return OpenToRead("/proc/self/ns/mnt"); }

Path PathOf(const Descriptor& folder) { return Format("/proc/self/fd/{}", folder.get()); }

std::int64_t NumberAt(const std::vector<std::string_view>& words, std::size_t place) {
  return place < words.size() ? ParseNumber<std::int64_t>(words[place]).value_or(0) : 0;
}

// Root touches no path that a user controls. This changes the calling thread alone.
class AsUser {
 public:
  explicit AsUser(const Identity& user) : gid_(setfsgid(user.gid)), uid_(setfsuid(user.uid)) {}
  AsUser(const AsUser&) = delete;
  AsUser& operator=(const AsUser&) = delete;
  ~AsUser() {
    setfsuid(uid_);
    setfsgid(gid_);
  }

 private:
  gid_t gid_;
  uid_t uid_;
};

}  // namespace

StepDaemon::StepDaemon(const SpankJob& job)
    : job_(job.Item(S_JOB_ID)),
      step_(job.Item(S_JOB_STEPID)),
      pid_(getpid()),
      user_(job.User()),
      root_(OpenToRead("/")),
      process_(OpenToRead("/proc/self")),
      namespace_(InodeOf(OwnNamespace())) {}

bool StepDaemon::is_batch() const { return step_ == SLURM_BATCH_SCRIPT; }

void StepDaemon::PrepareHelpers(const SpankJob& job, std::vector<std::string> environment) {
  user_ = job.User();
  environment_ = std::move(environment);
}

Result<Child> StepDaemon::StartHelper(std::vector<std::string> command,
                                      std::vector<std::string> variables) const {
  command.front() = ThisInstallation().Program(command.front());
  variables.insert(variables.end(), environment_.begin(), environment_.end());  // the first counts
  const auto letter = task_namespace_.Read();
  const bool apart = letter && !letter->descriptors.empty() &&
                     InodeOf(letter->descriptors.front()) != InodeOf(OwnNamespace());
  return Child::Start(command, variables, user_, apart ? letter->descriptors.front().get() : -1);
}

Result<std::string> StepDaemon::RunHelper(std::vector<std::string> command,
                                          std::chrono::milliseconds patience,
                                          std::vector<std::string> variables) const {
  return StartHelper(std::move(command), std::move(variables)).and_then([&](Child child) {
    return std::move(child).Finish(patience);
  });
}

void StepDaemon::ShareFilesOfTask(const std::vector<Path>& paths) const {
  namespace files = std::filesystem;
  Letter letter;
  Descriptor own = OwnNamespace();
  if (own && InodeOf(own) != namespace_) {
    letter.descriptors.push_back(std::move(own));
    const AsUser as_user(user_);
    for (const Path& path : paths) {
      std::error_code error;
      if (files::exists(files::symlink_status(path, error))) continue;
      const Path outside = PathOf(root_) / path.relative_path();
      files::create_directories(path.parent_path(), error);
      files::copy(outside, path,
                  files::copy_options::recursive | files::copy_options::copy_symlinks, error);
      files::remove_all(outside, error);
    }
  }
  const IoCounts io = OwnIo();  // the copying is not the job's work
  letter.text = Format("{} {}", io.written_bytes, io.dirtied_bytes);
  task_namespace_.Put(letter);
}

void StepDaemon::AwaitFirstTask() {
  const auto letter = task_namespace_.Read(kFirstTaskPatience);
  const auto own = Split(letter ? std::string_view(letter->text) : "", " ");
  io_before_ = IoOfChildren(PathOf(process_));
  io_before_.written_bytes += NumberAt(own, 0);
  io_before_.dirtied_bytes += NumberAt(own, 1);
}

void StepDaemon::Tell(const ScriptStart& start) const {
  std::vector<std::string> fields{start.taken_back ? "1" : "", start.restarts, start.folder,
                                  start.unix_ns, start.under_mps ? "1" : ""};
  for (std::size_t i = 0; i < start.outputs.size(); ++i)
    fields.insert(fields.end(), {start.outputs[i], start.output_bytes[i]});
  Letter letter;
  for (const std::string& field : fields) letter.text.append(field).push_back('\0');
  script_start_.Put(letter);
}

std::optional<ScriptStart> StepDaemon::script_start() const {
  const auto letter = script_start_.Read();
  if (!letter) return std::nullopt;
  std::size_t at = 0;
  const auto next = [&] {
    std::string field = at < letter->text.size() ? letter->text.c_str() + at : "";
    at += field.size() + 1;
    return field;
  };
  ScriptStart start{!next().empty(), next(), next(), next()};
  start.under_mps = !next().empty();
  while (at < letter->text.size()) {
    start.outputs.push_back(next());
    start.output_bytes.push_back(next());
  }
  return start;
}

void StepDaemon::KeepSampler(Child sampler) const {
  sampler_.Put({.descriptors = std::move(sampler).Release()});
}

void StepDaemon::StopSampler(std::chrono::milliseconds patience) const {
  auto letter = sampler_.Read();
  if (!letter || letter->descriptors.size() != 2) return;
  static_cast<void>(Child::Adopt("the sampler", std::move(letter->descriptors)).Finish(patience));
}

double StepDaemon::CpuSeconds() const {
  const std::string text = ReadFile(PathOf(process_) / "stat", 4096).value_or("");
  // The name before these fields may hold blanks. proc(5) counts cutime and cstime as 16 and 17.
  const auto fields = Split(std::string_view(text).substr(text.rfind(')') + 1), " ");
  return static_cast<double>(NumberAt(fields, 16 - 3) + NumberAt(fields, 17 - 3)) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

IoCounts StepDaemon::Io() const { return IoOfChildren(PathOf(process_)) - io_before_; }

}  // namespace sadvise::spank
