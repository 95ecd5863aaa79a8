"""whole_runs.py NAME SECONDS: fixed work of about that time, on other people's libraries.

A profiler that judges a whole run by its first window gets each of them wrong.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def on_two_ranks(work: Callable[[], None]) -> None:
    """Both on one GPU, which NCCL allows if each seems to be on a host of its own."""
    if "RANK" in os.environ:
        import torch

        store = f"file://{os.environ['STORE']}"
        rank = int(os.environ["RANK"])
        torch.distributed.init_process_group("nccl", store, world_size=2, rank=rank)
        work()
        torch.distributed.destroy_process_group()
        return
    with tempfile.TemporaryDirectory() as folder:
        common = {"STORE": f"{folder}/store", "NCCL_SOCKET_IFNAME": "lo", "NCCL_IB_DISABLE": "1"}
        ranks = [
            subprocess.Popen(
                [sys.executable, *sys.argv],
                env=os.environ | common | {"RANK": rank, "NCCL_HOSTID": f"host{rank}"},
            )
            for rank in "01"
        ]
        sys.exit(max(abs(rank.wait()) for rank in ranks))


def train(model: Any, batch: Any, steps: float) -> None:
    import torch

    optimiser = torch.optim.SGD(model.parameters(), lr=1e-4)
    for _ in range(round(steps)):
        optimiser.zero_grad()
        loss = model(batch).square().mean()
        loss.backward()
        optimiser.step()
        loss.item()


def ddp(seconds: float) -> None:
    """A light phase, then a heavy one."""
    import torch
    from torch import nn

    layers = [layer for _ in range(3) for layer in (nn.Linear(256, 256), nn.ReLU())]
    model = nn.parallel.DistributedDataParallel(nn.Sequential(*layers).cuda())
    small = torch.randn(16, 256, device="cuda")
    for _ in range(round(seconds * 20)):
        with model.no_sync():
            train(model, small, 20)
        train(model, small, 1)
    train(model, torch.randn(1 << 20, 256, device="cuda"), seconds * 6)


def all_reduce(seconds: float) -> None:
    """After plain work, rounds in which one rank's kernel waits for the other's host."""
    import torch

    values = torch.zeros(1024, device="cuda")
    for _ in range(20):
        values.add_(1).sum().item()
    rounds, wrong, longest, end = 0, 0, 0.0, time.monotonic() + seconds
    while values[1].item() != 0:
        start = time.monotonic()
        values.fill_(1)
        values[1] = float(start < end)
        time.sleep(0.002 * ((rounds + torch.distributed.get_rank()) % 2))
        torch.distributed.all_reduce(values)
        wrong += values[0].item() != 2
        longest = max(longest, time.monotonic() - start) if rounds > 0 else 0
        rounds += 1
    print(f"rounds {rounds} wrong {wrong} longest {longest * 1000:.0f}")


def phases(seconds: float) -> None:
    """torchvision's ResNet-18: single images, a pause, training, and single images again."""
    import torch
    import torchvision

    model = torchvision.models.resnet18().cuda()
    image = torch.randn(1, 3, 64, 64)

    def classify() -> None:
        with torch.no_grad():
            for _ in range(round(seconds * 100)):
                model.eval()(image.cuda()).argmax().item()

    classify()
    time.sleep(seconds / 10)
    train(model.train(), torch.randn(128, 3, 224, 224, device="cuda"), seconds * 20)
    classify()


def graphs(seconds: float) -> None:
    """A small graph, then a large one, through PyTorch."""
    import torch

    for order, replays in ((128, 2500), (2048, 70)):
        values = torch.randn(order, order, device="cuda")
        torch.tanh(values @ values)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(20):
                values.copy_(torch.tanh(values @ values))
        for _ in range(round(seconds * replays)):
            graph.replay()
            torch.cuda.synchronize()


def streams(seconds: float) -> None:
    """CuPy on one stream, then FFTs on four."""
    import cupy

    small = cupy.ones(1024)
    for _ in range(round(seconds * 6000)):
        float((small * 2).sum())
    lanes = [
        (cupy.cuda.Stream(non_blocking=True), cupy.ones(1 << 22, cupy.complex64)) for _ in range(4)
    ]
    for _ in range(round(seconds * 250)):
        for stream, values in lanes:
            with stream:
                for _ in range(4):
                    cupy.fft.ifft(cupy.fft.fft(values))
        cupy.cuda.Device().synchronize()


def on_managed_memory(phases: list[tuple[float, int]]) -> None:
    """Each phase has its steps, and the bytes that the host touches in each."""
    import ctypes

    import cupy

    cupy.cuda.set_allocator(cupy.cuda.MemoryPool(cupy.cuda.malloc_managed).malloc)
    values = cupy.ones(1 << 25, cupy.float32)
    start, end, kernel_ms = cupy.cuda.Event(), cupy.cuda.Event(), 0.0
    for steps, touched_bytes in phases:
        for _ in range(round(steps)):
            ctypes.memset(values.data.ptr, 0, touched_bytes)
            start.record()
            cupy.sin(values, out=values)
            end.record()
            end.synchronize()
            kernel_ms += cupy.cuda.get_elapsed_time(start, end)
    print(f"kernel_ms {kernel_ms:.0f}")


def managed(seconds: float) -> None:
    """CuPy on managed memory, which stays on the device until the host writes a part each step."""
    on_managed_memory([(seconds * 3000, 0), (seconds * 1000, 4096)])


def thrashing(seconds: float) -> None:
    """The same, but the host writes 32 MiB. Counting so many pages slows the kernels."""
    on_managed_memory([(seconds * 3000, 0), (seconds * 40, 32 << 20)])


def molecules(seconds: float) -> None:
    """OpenMM: a box of water with PME, minimised and then simulated."""
    import openmm
    from openmm import app, unit

    field = app.ForceField("tip3p.xml")
    box = app.PDBFile(str(Path(app.__file__).parent / "data/tip3p.pdb"))
    system = field.createSystem(box.topology, nonbondedMethod=app.PME, constraints=app.HBonds)
    integrator = openmm.LangevinMiddleIntegrator(300, 1, 2 * unit.femtoseconds)
    simulation = app.Simulation(
        box.topology, system, integrator, openmm.Platform.getPlatform("CUDA")
    )
    simulation.context.setPositions(box.positions)
    simulation.minimizeEnergy(maxIterations=100)
    simulation.step(round(seconds * 9000))


def main() -> None:
    name, seconds = sys.argv[1], float(sys.argv[2])
    programs = (ddp, all_reduce, phases, graphs, streams, managed, thrashing, molecules)
    program = {program.__name__: program for program in programs}[name]
    if program in (ddp, all_reduce):
        on_two_ranks(lambda: program(seconds))
    else:
        program(seconds)


if __name__ == "__main__":
    main()
