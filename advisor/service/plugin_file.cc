#include "advisor/service/plugin_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <memory>

#include "common/base/child.h"
#include "common/base/text.h"

namespace sadvise::service {
namespace {

class ElfFile {
 public:
  explicit ElfFile(const Path& path)
      : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_begin(file_.get(), ELF_C_READ, nullptr));
  }

  bool IsElf() const { return elf_kind(elf_.get()) == ELF_K_ELF; }

  // The value of an exported constant.
  std::optional<std::uint32_t> Constant(std::string_view name) const {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
      GElf_Shdr header{};
      if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
      GElf_Sym symbol{};
      for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol) != nullptr; ++i) {
        const char* own = elf_strptr(elf_.get(), header.sh_link, symbol.st_name);
        if (own != nullptr && own == name) return ValueOf(symbol);
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<std::uint32_t> ValueOf(const GElf_Sym& symbol) const {
    GElf_Shdr home{};
    if (gelf_getshdr(elf_getscn(elf_.get(), symbol.st_shndx), &home) == nullptr)
      return std::nullopt;
    const auto offset = static_cast<off_t>(home.sh_offset + symbol.st_value - home.sh_addr);
    std::uint32_t value = 0;
    if (pread(file_.get(), &value, sizeof value, offset) != sizeof value) return std::nullopt;
    return value;
  }

  Descriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
};

}  // namespace

std::string SlurmVersionOf(const Path& plugin) {
  const auto number = ElfFile(plugin).Constant("plugin_version");
  if (!number) return "no version";
  return Format("{}.{:02}.{}", *number >> 16, *number >> 8 & 0xff, *number & 0xff);
}

Result<> CheckSymbols(const Path& plugin, const Path& program) {
  // As `ldd -r` does. By descriptor, as LD_PRELOAD cannot name a path with a blank.
  constexpr const char* kTrace =
      R"(LD_TRACE_LOADED_OBJECTS=1 LD_BIND_NOW=1 LD_WARN=1 LD_PRELOAD=/proc/self/fd/9 )"
      R"("$0" -V 9<"$1" 2>&1)";
  const auto output =
      Child::Start({"sh", "-c", kTrace, program, plugin}, CurrentEnvironment())
          .and_then([](Child child) { return std::move(child).Finish(std::chrono::seconds(20)); });
  if (!output) return Pass(output);
  std::string missing;
  for (const std::string_view line : Split(*output, "\n")) {
    const bool ours = line.find("/proc/self/fd/9") != line.npos;
    if (line.find("not found") == line.npos &&
        !(ours && (line.starts_with("undefined symbol") || line.starts_with("ERROR"))))
      continue;
    missing += Format("{}{}", missing.empty() ? "" : "; ", line.substr(0, line.find('\t')));
  }
  if (!missing.empty()) return Fail("{}", missing);
  return {};
}

std::optional<Path> FindSlurmProgram(const std::string& name) {
  const std::string folders = Variable("PATH");
  for (const Path folder : Split(folders, ":")) {
    for (const Path& program : {folder / name, folder / "../sbin" / name}) {
      if (access(program.c_str(), X_OK) == 0 && ElfFile(program).IsElf()) return program;
    }
  }
  return std::nullopt;
}

}  // namespace sadvise::service
