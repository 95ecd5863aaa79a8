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
constexpr std::string_view kStandardModules =
    " abc argparse ast asyncio base64 bisect bz2 codecs collections concurrent contextlib copy csv "
    "ctypes dataclasses datetime decimal dis encodings enum fnmatch fractions functools "
    "genericpath "
    "glob gzip hashlib heapq http importlib inspect io json linecache logging lzma multiprocessing "
    "os "
    "pathlib pickle posixpath pprint queue random re runpy selectors shutil signal socket sqlite3 "
    "ssl "
    "statistics string subprocess tarfile tempfile textwrap threading tokenize traceback typing "
    "unittest urllib uuid warnings weakref xml zipfile ";
constexpr std::string_view kCommonPackages =
    " PIL _pytest accelerate albumentations cupy cv2 deepspeed diffusers einops fairscale flax "
    "h5py "
    "hydra jax joblib kornia librosa lightning lightning_fabric lightning_utilities matplotlib "
    "megatron mmcv mmengine monai numba numpy omegaconf pandas peft pyarrow pytorch_lightning ray "
    "safetensors scipy skimage sklearn sympy tensorboard timm tokenizers torch torch_geometric "
    "torchaudio torchmetrics torchvision tqdm transformers triton vllm wandb webdataset yaml ";

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Without the folders of the installation, since an environment may well be called "pytorch".
std::string_view PathInPackages(const StackFrame& frame) {
  const std::string_view path = frame.module.empty() ? frame.file : frame.module;
  for (const std::string_view folder : {"-packages/", "/python3"}) {
    const std::size_t start = path.rfind(folder);
    const std::size_t end = start != path.npos ? path.find('/', start + 1) : path.npos;
    if (end != path.npos) return path.substr(end + 1);
  }
  return frame.module.empty() ? path : BaseName(path);
}

}  // namespace

bool IsOwnLine(const StackFrame& frame) {
  const std::string_view file = frame.file;
  if (file.empty() || frame.line == 0) return false;
  if (file.starts_with('<')) return file.starts_with("<ipython-input");
  if (std::ranges::any_of(kLibraryFolders, [&](auto folder) { return Contains(file, folder); }))
    return false;
  if (!frame.module.empty()) return true;
  // The small programs that pip installs, such as torchrun.
  if (Contains(file, "/bin/") && !file.ends_with(".py")) return false;
  const std::string_view package = file.substr(0, file.find_first_of("/."));
  return package.empty() || !(Contains(kStandardModules, Format(" {} ", package)) ||
                              Contains(kCommonPackages, Format(" {} ", package)));
}

std::string DescribeFrame(const StackFrame& frame) {
  // GCC names a parallel loop after its function, as "step._omp_fn.0".
  std::string function =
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
  if (!Contains(frame.function, function)) return false;
  const std::string_view own = PathInPackages(frame);
  if (!Contains(path, "/")) return Contains(own, path);
  const std::string_view start = path.substr(path.starts_with('/') ? 1 : 0);
  for (std::size_t at = own.find(start); at != own.npos; at = own.find(start, at + 1)) {
    if (at == 0 || own[at - 1] == '/') return true;
  }
  return false;
}

bool MatchesAny(std::span<const FrameMark> marks, const StackFrame& frame) {
  return std::ranges::any_of(marks, [&](const FrameMark& mark) { return mark.Matches(frame); });
}

}  // namespace sadvise::model
