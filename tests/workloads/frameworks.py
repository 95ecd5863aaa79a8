"""frameworks.py NAME: uses the GPU through one framework or feature, and prints an exact result."""

import os
import sys
import tempfile
from pathlib import Path

MAPS = Path("/proc/self/maps")
STEPS = 30000  # enough for a sampling profiler to detach


def count_kernels() -> None:
    import torch

    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        values = torch.empty(1024, device="cuda")
        for _ in range(100):
            values.add_(1)
        torch.cuda.synchronize()
    print("seen", sum("elementwise_kernel" in event.name for event in profile.events()))


def profiler_later() -> None:
    import torch

    torch.zeros(1024, device="cuda").sum().item()
    count_kernels()


def profiler_after_cupy() -> None:
    import cupy

    int(cupy.arange(4096).sum())  # CUDA starts before PyTorch brings its own CUPTI
    count_kernels()
    copies = {line.split()[-1] for line in MAPS.read_text().splitlines() if "libcupti" in line}
    if not copies or not all("-packages/" in copy for copy in copies):
        print("another CUPTI:", copies)


def compiled() -> None:
    import torch

    step = torch.compile(lambda values: (values * 3 + 1) % 1009, mode="reduce-overhead")
    values = torch.arange(4096, device="cuda")
    for _ in range(STEPS):
        values = step(values).clone()
    print("result", values.sum().item())


def workers() -> None:
    import torch

    total = torch.zeros((), dtype=torch.long, device="cuda")  # CUDA starts before the forks
    loader = torch.utils.data.DataLoader(range(8192), batch_size=16, num_workers=2, pin_memory=True)
    for _ in range(4):
        for batch in loader:
            for _ in range(10):
                total += batch.cuda(non_blocking=True).sum()
    print("result", total.item())


def nccl() -> None:
    import torch

    with tempfile.TemporaryDirectory() as folder:
        torch.distributed.init_process_group("nccl", f"file://{folder}/store", world_size=1, rank=0)
        values = torch.zeros(4096, device="cuda")
        for _ in range(STEPS):
            torch.distributed.all_reduce(values.add_(1))
        print("result", values[0].item())
        torch.distributed.destroy_process_group()


def with_cupy() -> None:
    import cupy

    values = cupy.arange(4096)
    for _ in range(STEPS):
        values = (values * 3 + 1) % 1009
    print("result", int(values.sum()))


def with_jax() -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    step = jax.jit(lambda values: (values * 3 + 1) % 1009)
    values = jax.numpy.arange(4096)
    for _ in range(2 * STEPS):
        values = step(values)
    print("result", int(values.sum()))


if __name__ == "__main__":
    {
        "profiler_first": count_kernels,
        "profiler_later": profiler_later,
        "profiler_after_cupy": profiler_after_cupy,
        "compiled": compiled,
        "workers": workers,
        "nccl": nccl,
        "cupy": with_cupy,
        "jax": with_jax,
    }[sys.argv[1]]()
