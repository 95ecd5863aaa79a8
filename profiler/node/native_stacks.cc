#include "profiler/node/native_stacks.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "common/profile/build_id.h"

namespace sadvise::node {
namespace {

using Unwinding = NativeStacks::Unwinding;

constexpr std::size_t kMostFrames = 32;
constexpr std::size_t kMostFramesForLibraries = 8;
constexpr std::size_t kMostLibraries = 3;

// Through the process's own root, as it may be in a container. libdw's own function would stop the
// process to read its vDSO.
int OpenBinary(Dwfl_Module* /*module*/, void** unwinding, const char* name, Dwarf_Addr /*base*/,
               char** /*file*/, Elf** /*elf*/) {
  if (*unwinding == nullptr || name[0] != '/') return -1;
  const std::string path =
      Format("/proc/{}/root{}", static_cast<Unwinding*>(*unwinding)->pid, name);
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return -1;
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

// libdw's own search for debug information may go to the network.
constexpr Dwfl_Callbacks kFiles{
    .find_elf = OpenBinary,
    .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                         GElf_Word, char**) { return -1; }};

bool ReadStack(Dwfl* /*session*/, Dwarf_Addr address, Dwarf_Word* word, void* unwinding) {
  const ThreadSnapshot& snapshot = *static_cast<Unwinding*>(unwinding)->snapshot;
  const std::uint64_t at = address - snapshot.stack_pointer;
  if (at >= snapshot.stack.size() || snapshot.stack.size() - at < sizeof *word) return false;
  std::memcpy(word, snapshot.stack.data() + at, sizeof *word);
  return true;
}

bool SetRegisters(Dwfl_Thread* thread, void* unwinding) {
  const ThreadSnapshot& snapshot = *static_cast<Unwinding*>(unwinding)->snapshot;
  dwfl_thread_state_register_pc(thread, snapshot.program_counter);
  return dwfl_thread_state_registers(thread, 0, snapshot.registers.size(),
                                     snapshot.registers.data());
}

constexpr Dwfl_Thread_Callbacks kThreads{
    .next_thread = [](Dwfl*, void*, void**) { return 0; },
    .get_thread = [](Dwfl*, pid_t, void* unwinding,
                     void** own) { return (*own = unwinding) != nullptr; },
    .memory_read = ReadStack,
    .set_initial_registers = SetRegisters};

int TakeFrame(Dwfl_Frame* frame, void* state) {
  Unwinding& unwinding = *static_cast<Unwinding*>(state);
  Dwarf_Addr address = 0;
  if (!dwfl_frame_pc(frame, &address, nullptr)) return DWARF_CB_ABORT;
  // A return address lies just past its call.
  unwinding.addresses.push_back(address - (unwinding.addresses.empty() ? 0 : 1));
  return unwinding.addresses.size() < unwinding.most ? DWARF_CB_OK : DWARF_CB_ABORT;
}

std::pair<std::string, std::uint64_t> FileAndBase(Dwfl_Module* module) {
  Dwarf_Addr base = 0;
  const char* name =
      dwfl_module_info(module, nullptr, &base, nullptr, nullptr, nullptr, nullptr, nullptr);
  return {name, base};
}

std::uint32_t BuildIdOf(Dwfl_Module* module) {
  const unsigned char* id = nullptr;
  GElf_Addr address = 0;
  const int bytes = dwfl_module_build_id(module, &id, &address);
  return ShortBuildId(id, bytes);
}

}  // namespace

NativeStacks::NativeStacks(pid_t pid) : unwinding_{pid}, session_(dwfl_begin(&kFiles), dwfl_end) {}

void NativeStacks::ReadMap() {
  map_is_stale_ = false;
  std::error_code ignored;
  program_ = std::filesystem::read_symlink(Format("/proc/{}/exe", pid()), ignored);
  dwfl_report_begin(session_.get());
  dwfl_linux_proc_report(session_.get(), pid());
  dwfl_report_end(session_.get(), nullptr, nullptr);
  const auto introduce = [](Dwfl_Module*, void** own, const char*, Dwarf_Addr, void* unwinding) {
    *own = unwinding;
    return int{DWARF_CB_OK};
  };
  dwfl_getmodules(session_.get(), introduce, &unwinding_, 0);
  attached_ =
      attached_ || dwfl_attach_state(session_.get(), nullptr, pid(), &kThreads, &unwinding_);
}

// libdw's own look-up passes over all symbols each time.
std::string NativeStacks::FunctionAt(Dwfl_Module* module, std::uint64_t address) {
  GElf_Sym symbol{};
  GElf_Addr start = 0;
  const auto read = [&](int index) {
    return dwfl_module_getsym_info(module, index, &symbol, &start, nullptr, nullptr, nullptr);
  };
  const auto [entry, is_new] = symbols_.try_emplace(FileAndBase(module));
  std::vector<Symbol>& symbols = entry->second;
  if (is_new) {
    for (int index = 0, count = dwfl_module_getsymtab(module); index < count; ++index) {
      if (read(index) != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
        symbols.push_back({start, static_cast<std::uint32_t>(symbol.st_size), index});
    }
    std::ranges::sort(symbols, {}, &Symbol::start);
  }
  const auto after = std::ranges::upper_bound(symbols, address, {}, &Symbol::start);
  if (after == symbols.begin() || address - after[-1].start >= after[-1].size) return "";
  const char* name = read(after[-1].index);
  return name != nullptr ? name : "";
}

std::vector<StackFrame> NativeStacks::Unwind(const ThreadSnapshot& snapshot, Detail detail) {
  if (!session_) return {};
  // libdw also answers for an address in the gap after a module.
  const auto module_at = [&](std::uint64_t address) -> Dwfl_Module* {
    Dwfl_Module* module = dwfl_addrmodule(session_.get(), address);
    Dwarf_Addr end = 0;
    dwfl_module_info(module, nullptr, nullptr, &end, nullptr, nullptr, nullptr, nullptr);
    return address < end ? module : nullptr;
  };
  if (map_is_stale_ && module_at(snapshot.program_counter) == nullptr) ReadMap();
  unwinding_ = {pid(), &snapshot, detail == Detail::kAll ? kMostFrames : kMostFramesForLibraries};
  if (attached_) dwfl_getthread_frames(session_.get(), pid(), TakeFrame, &unwinding_);
  std::vector<StackFrame> frames;
  for (const std::uint64_t address : unwinding_.addresses) {
    Dwfl_Module* module = module_at(address);
    StackFrame frame{.module = module != nullptr ? FileAndBase(module).first : "[generated code]"};
    if (frame.module.starts_with("[vdso")) continue;
    if (detail != Detail::kAll && !frames.empty() &&
        (frames.back().module == frame.module || frames.size() == kMostLibraries))
      continue;
    if (module != nullptr &&
        (detail == Detail::kAll || (detail == Detail::kInnermost && frames.empty())))
      frame.function = FunctionAt(module, address);
    Dwarf_Addr bias = 0;
    if (detail == Detail::kAll && frame.module == program_ &&
        dwfl_module_getelf(module, &bias) != nullptr) {
      frame.offset = address - bias;
      frame.build_id = BuildIdOf(module);
    }
    frames.push_back(std::move(frame));
    if (module == nullptr) break;  // it has no tables, so what follows is a guess
  }
  std::ranges::reverse(frames);
  return frames;
}

}  // namespace sadvise::node
