#include "common/interpose/loaded_module.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "common/base/barrier.h"

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
namespace sadvise::interpose {

void LoadedModule::ForEach(const std::function<void(const LoadedModule&)>& visit) {
  const auto* visitor = &visit;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* argument) {
        Contained([&] { (**static_cast<decltype(visitor)*>(argument))(LoadedModule(*info)); });
        return 0;
      },
      static_cast<void*>(&visitor));
}

std::optional<LoadedModule> LoadedModule::Opened(void* library) {
  link_map* map = nullptr;
  if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
    return std::nullopt;
  return Holding(reinterpret_cast<Word>(map->l_ld));
}

std::optional<LoadedModule> LoadedModule::Holding(Word address) {
  std::optional<LoadedModule> found;
  ForEach([&](const LoadedModule& module) {
    if (module.Holds(address)) found = module;
  });
  return found;
}

Word LoadedModule::End() const {
  Word end = 0;
  for (const auto& segment : segments_)
    end = std::max<Word>(end, segment.p_vaddr + segment.p_memsz);
  return base_ + end;
}

bool LoadedModule::Holds(Word address) const {
  return std::ranges::any_of(segments_, [&](const auto& segment) {
    return segment.p_type == PT_LOAD && address - base_ - segment.p_vaddr < segment.p_memsz;
  });
}

std::string_view LoadedModule::BuildId() const {
  constexpr std::string_view kOwner(ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
  for (const auto& segment : segments_) {
    const Word start = base_ + segment.p_vaddr;
    if (segment.p_type != PT_NOTE || !Holds(start) || !Holds(start + segment.p_memsz - 1)) continue;
    const std::string_view notes(reinterpret_cast<const char*>(start), segment.p_memsz);
    const auto aligned = [step = segment.p_align == 8 ? 8U : 4U](std::size_t at) {
      return (at + step - 1) / step * step;
    };
    ElfW(Nhdr) note{};
    for (std::size_t at = 0; at + sizeof note <= notes.size();) {
      std::memcpy(&note, &notes[at], sizeof note);
      const std::size_t content = aligned(at + sizeof note + note.n_namesz);
      if (content > notes.size()) break;
      if (note.n_type == NT_GNU_BUILD_ID && notes.substr(at + sizeof note, note.n_namesz) == kOwner)
        return notes.substr(content, note.n_descsz);
      at = aligned(content + note.n_descsz);
    }
  }
  return {};
}

ElfW(Dyn) * LoadedModule::Dynamic(ElfW(Sxword) tag) const {
  for (const auto& segment : segments_) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (auto* entry = reinterpret_cast<ElfW(Dyn)*>(base_ + segment.p_vaddr);
         entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry;
    }
  }
  return nullptr;
}

Word LoadedModule::Value(ElfW(Sxword) tag) const {
  const ElfW(Dyn)* entry = Dynamic(tag);
  return entry != nullptr ? entry->d_un.d_val : 0;
}

// glibc makes these addresses absolute as it loads, except in read-only modules.
template <typename T>
T* LoadedModule::Table(ElfW(Sxword) tag) const {
  const Word address = Value(tag);
  return reinterpret_cast<T*>(address != 0 && address < base_ ? address + base_ : address);
}

// Only the hash table tells how many there are: its last chain ends at the last symbol.
std::span<ElfW(Sym)> LoadedModule::Exports() const {
  const auto* header = Table<const std::uint32_t>(DT_GNU_HASH);
  if (header == nullptr || header[0] == 0) return {};
  const std::uint32_t first = header[1];
  const std::span filter(reinterpret_cast<const Word*>(header + 4), header[2]);
  const std::span buckets(reinterpret_cast<const std::uint32_t*>(filter.data() + filter.size()),
                          header[0]);
  const std::uint32_t* chains = buckets.data() + buckets.size();
  std::uint32_t last = std::ranges::max(buckets);
  if (last < first) return {};
  while ((chains[last - first] & 1) == 0) ++last;
  return {Table<ElfW(Sym)>(DT_SYMTAB) + first, last - first + 1};
}

std::string_view LoadedModule::NameOf(const ElfW(Sym) & symbol) const {
  return Table<const char>(DT_STRTAB) + symbol.st_name;
}

void LoadedModule::ForEachImport(const std::function<void(Word*)>& visit) const {
  for (const auto& [table, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    const std::span relocations(Table<const ElfW(Rela)>(table), Value(size) / sizeof(ElfW(Rela)));
    // Relative relocations come first, name no symbol, and number millions in PyTorch.
    const std::size_t relative = table == DT_RELA ? Value(DT_RELACOUNT) : 0;
    for (const auto& relocation : relocations.subspan(std::min(relative, relocations.size()))) {
      const Word place = base_ + relocation.r_offset;
      if (ELF64_R_SYM(relocation.r_info) != 0 && place % alignof(Word) == 0)
        visit(reinterpret_cast<Word*>(place));
    }
  }
}

void LoadedModule::ForEachData(
    const std::function<void(std::span<Word>, std::span<Word>)>& visit) const {
  for (const auto& segment : segments_) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const auto at = [&](Word offset) {
      return reinterpret_cast<Word*>((base_ + segment.p_vaddr + offset) / sizeof(Word) *
                                     sizeof(Word));
    };
    visit({at(0), at(segment.p_filesz)}, {at(segment.p_filesz), at(segment.p_memsz)});
  }
}

// Some linkers pad an earlier segment with zeros too.
std::span<Word> LoadedModule::ZeroedData() const {
  std::span<Word> last;
  ForEachData([&](std::span<Word> /*from_file*/, std::span<Word> zeroed) {
    if (!zeroed.empty()) last = zeroed;
  });
  return last;
}

bool LoadedModule::Overwrite(Word* place, Word value) const {
  const Word offset = reinterpret_cast<Word>(place) - base_;
  const auto page_size = static_cast<Word>(getpagesize());
  int protection = PROT_NONE;
  for (const auto& segment : segments_) {
    if (offset - segment.p_vaddr >= segment.p_memsz) continue;
    if (segment.p_type == PT_LOAD) {
      protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                   ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    }
    // The loader protects only the whole pages of this range.
    if (segment.p_type == PT_GNU_RELRO &&
        offset / page_size < (segment.p_vaddr + segment.p_memsz) / page_size) {
      protection = PROT_READ;
    }
  }
  if (protection == PROT_NONE) return false;
  // A page that is writable stays so: another thread may be amid loading this module.
  const iovec from{&value, sizeof value};
  const iovec to{place, sizeof value};
  if (process_vm_writev(getpid(), &from, 1, &to, 1, 0) == sizeof value) return true;
  const bool was_protected = errno == EFAULT;  // a sandbox may refuse the call itself
  void* page = reinterpret_cast<void*>(reinterpret_cast<Word>(place) / page_size * page_size);
  if (mprotect(page, page_size, protection | PROT_WRITE) != 0) return false;
  __atomic_store_n(place, value, __ATOMIC_SEQ_CST);
  if (was_protected) mprotect(page, page_size, protection);
  return true;
}

// The name is made to start at its last letter.
bool LoadedModule::DropSoname() const {
  ElfW(Dyn)* entry = Dynamic(DT_SONAME);
  if (entry == nullptr) return true;
  const Word start = entry->d_un.d_val;
  return Overwrite(&entry->d_un.d_val,
                   start + std::strlen(Table<const char>(DT_STRTAB) + start) - 1);
}

}  // namespace sadvise::interpose
// NOLINTEND(performance-no-int-to-ptr)
