#include "advisor/model/stack_frames.h"

#include <algorithm>

#include "advisor/model/kernel_names.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::model {
namespace {

constexpr auto kLibraryFolders =
    Names("site-packages/", "dist-packages/", "/lib/python3", "/lib64/python3", "/torchinductor_",
          "/include/", "/sysdeps/");

// PyTorch's profiler cuts the folders of sys.path off its paths, so only the package's name is
// left.
constexpr std::string_view kPackages =
    " PIL _pytest abc accelerate argparse asyncio collections concurrent contextlib copy cupy cv2 "
    "dataclasses datasets deepspeed diffusers dis enum fairscale flax functools h5py hydra "
    "importlib inspect jax json lightning lightning_fabric lightning_utilities logging megatron "
    "multiprocessing numba numpy os pandas pathlib peft pickle pytorch_lightning queue random ray "
    "re runpy safetensors scipy selectors shutil sklearn socket subprocess sympy tempfile "
    "tensorboard threading timm tokenizers torch torch_geometric torchaudio torchmetrics "
    "torchvision tqdm traceback transformers triton typing unittest vllm wandb warnings weakref ";

bool Holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

bool IsOwnLine(const StackFrame& frame) {
  const std::string_view file = frame.file;
  if (file.empty() || frame.line == 0) return false;
  if (file.starts_with('<')) return file.starts_with("<ipython-input");
  if (std::ranges::any_of(kLibraryFolders, [&](auto folder) { return Holds(file, folder); }))
    return false;
  if (!frame.module.empty()) return true;
  // The small programs that pip installs, such as torchrun.
  if (Holds(file, "/bin/") && !file.ends_with(".py")) return false;
  const std::string_view package = file.substr(0, file.find_first_of("/."));
  return package.empty() || !Holds(kPackages, Format(" {} ", package));
}

std::string DescribeFrame(const StackFrame& frame) {
  // GCC names a parallel loop after its function, as "step._omp_fn.0".
  const std::string function =
      frame.module.empty()
          ? frame.function
          : FunctionName(frame.function.substr(0, frame.function.find("._omp_fn")));
  if (!frame.file.empty()) {
    const bool named = !frame.module.empty() && !function.empty();
    return Format("{}:{}{}", BaseName(frame.file), frame.line,
                  named ? Format(" in {}()", function) : "");
  }
  if (frame.module.empty()) return function;
  return Format("{}{}", function.empty() ? "" : function + "() in ", BaseName(frame.module));
}

bool BeginsWithLine(std::string_view place) {
  place = place.substr(0, std::min(place.find(" in "), place.find(", ")));
  const std::size_t colon = place.rfind(':');
  return colon != place.npos && ParseNumber<std::uint32_t>(place.substr(colon + 1)).has_value();
}

bool FrameMark::Matches(const StackFrame& frame) const {
  return (Holds(frame.file, path) || Holds(frame.module, path)) && Holds(frame.function, function);
}

bool MatchesAny(std::span<const FrameMark> marks, const StackFrame& frame) {
  return std::ranges::any_of(marks, [&](const FrameMark& mark) { return mark.Matches(frame); });
}

}  // namespace sadvise::model
