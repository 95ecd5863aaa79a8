#include "profiler/node/threads.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>

#include "common/base/files.h"
#include "common/base/text.h"
#include "common/base/units.h"

namespace sadvise::node {
namespace {

constexpr std::array kTransfers{SYS_read,     SYS_write, SYS_readv,     SYS_writev, SYS_pread64,
                                SYS_pwrite64, SYS_fsync, SYS_fdatasync, SYS_flock};
constexpr std::array kFileCalls{SYS_openat, SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_msync};
constexpr std::array kChildCalls{SYS_wait4, SYS_waitid};
constexpr std::array kPeerCalls{
#ifdef SYS_poll  // Arm has only the newer forms
    SYS_poll,    SYS_epoll_wait,
#endif
    SYS_ppoll,   SYS_recvfrom,    SYS_recvmsg, SYS_sendto,
    SYS_sendmsg, SYS_epoll_pwait, SYS_connect, SYS_accept4};

// Of a main thread's time, from which its process counts as short of cores.
constexpr double kTellingQueueShare = 0.1;

std::string ReadThread(pid_t pid, pid_t thread, const char* file) {
  return ReadFile(Format("/proc/{}/task/{}/{}", pid, thread, file), 4096).value_or("");
}

ThreadState WaitOn(pid_t pid, std::string_view descriptor_in_hex) {
  const std::string digits(descriptor_in_hex);
  std::error_code ignored;
  const std::string target = std::filesystem::read_symlink(
      Format("/proc/{}/fd/{}", pid, std::strtoul(digits.c_str(), nullptr, 16)), ignored);
  if (target.starts_with("pipe:")) return ThreadState::kChild;
  if (target.starts_with("socket:")) return ThreadState::kPeer;
  return target.starts_with('/') && !target.starts_with("/dev/") ? ThreadState::kFile
                                                                 : ThreadState::kAsleep;
}

}  // namespace

ThreadState StateOfThread(pid_t pid, pid_t thread, bool may_look) {
  const std::string stat = ReadThread(pid, thread, "stat");
  const std::size_t name_end = stat.rfind(") ");
  const char letter = name_end != stat.npos ? stat[name_end + 2] : 'X';
  if (letter == 'R') return ThreadState::kRunning;
  // "NUMBER 0xFIRST 0xSECOND ...". The number is -1 in a page fault.
  const std::string text = may_look ? ReadThread(pid, thread, "syscall") : "";
  const auto words = Split(text, " \n");
  if (words.size() == 1) return ThreadState::kRunning;
  const int call = words.empty() ? -1 : ParseNumber<int>(words[0]).value_or(-1);
  const auto among = [&](const auto& calls) { return std::ranges::count(calls, call) > 0; };
  if (among(kTransfers)) return WaitOn(pid, words[1]);
  if (among(kChildCalls)) return ThreadState::kChild;
  if (among(kPeerCalls)) return ThreadState::kPeer;
  // The GPU's driver also waits uninterruptibly, in ioctl.
  const bool on_disk = letter == 'D' && call != SYS_ioctl;
  return on_disk || among(kFileCalls) ? ThreadState::kFile : ThreadState::kAsleep;
}

bool YamaRestricts() {
  return Trim(ReadFile("/proc/sys/kernel/yama/ptrace_scope", 4096).value_or("0")) != "0";
}

bool MayLookInto(pid_t pid) {
  const Descriptor memory(open(Format("/proc/{}/mem", pid).c_str(), O_RDONLY | O_CLOEXEC));
  return memory || (errno != EACCES && errno != EPERM);
}

ThreadAccounts::Account ThreadAccounts::ChangeOf(pid_t pid, pid_t thread) {
  const std::string text = ReadThread(pid, thread, "schedstat");
  const auto words = Split(text, " ");
  if (words.size() < 2) return {};
  const Account now = now_[thread] = {Seconds(ParseNumber<std::uint64_t>(words[0]).value_or(0)),
                                      Seconds(ParseNumber<std::uint64_t>(words[1]).value_or(0))};
  const auto before = before_.find(thread);
  if (before == before_.end()) return {};
  return {std::max(0.0, now.running_seconds - before->second.running_seconds),
          std::max(0.0, now.queued_seconds - before->second.queued_seconds)};
}

ThreadAccounts::Change ThreadAccounts::Read(pid_t pid, double cpu_seconds) {
  const Account main = ChangeOf(pid, pid);
  Change change{main.queued_seconds};
  if (main.queued_seconds <= kTellingQueueShare * main.running_seconds &&
      main.running_seconds >= cpu_seconds / 2)
    return change;
  double most_seconds = 0;
  for (const Path& folder : ListFolder(Format("/proc/{}/task", pid))) {
    const pid_t thread = ParseNumber<pid_t>(folder.filename().string()).value_or(pid);
    if (thread == pid) continue;
    const Account helper = ChangeOf(pid, thread);
    change.queued_seconds += helper.queued_seconds;
    if (helper.running_seconds > most_seconds) change.busiest_helper = thread;
    most_seconds = std::max(most_seconds, helper.running_seconds);
  }
  return change;
}

void ThreadAccounts::EndRound() { before_ = std::exchange(now_, {}); }

}  // namespace sadvise::node
