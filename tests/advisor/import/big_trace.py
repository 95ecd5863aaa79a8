"""Writes a large PyTorch trace, laid out as Kineto does it, and says what is in it.

All the operators come first, then all the calls, then all the work on the device: the worst order
for a reader that must tell what overlapped. Each step uploads a batch and runs 50 kernels.
"""

import gzip
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

KERNELS_PER_STEP = 50
STEP_NS = 2_000_000
UPLOAD_NS = 400_500
KERNEL_NS = 20_250
LAUNCH_NS = 5_125
UPLOAD_BYTES = 4 << 20
START_NS = 4_458_676_388_068_751

HEAD = """{
  "schemaVersion": 1,
  "deviceProperties": [
    {"id": 0, "name": "NVIDIA H100 80GB HBM3", "totalGlobalMem": 85029158912, "numSms": 132}
  ],
  "distributedInfo": {"backend": "nccl", "rank": 0, "world_size": 1},
  "baseTimeNanoseconds": 1711964646000000000,
  "traceEvents": ["""
TAIL = """
  {"name": "Record Window End", "ph": "i", "s": "g", "pid": "", "tid": "", "ts": %s}
  ],
  "displayTimeUnit": "ms"
}"""


@dataclass
class Truth:
    kernels: int
    kernel_ns: int
    uploads: int
    copy_ns: int
    launch_ns: int  # with no kernel or copy under way


def micros(ns: int) -> str:
    return f"{ns // 1000}.{ns % 1000:03}"


def span(category: str, name: str, on_gpu: bool, start_ns: int, ns: int, arguments: str) -> str:
    owner = '"pid": 0, "tid": 7' if on_gpu else '"pid": 2910249, "tid": 2910249'
    return f"""
  {{
    "ph": "X", "cat": "{category}", "name": "{name}", {owner},
    "ts": {micros(start_ns)}, "dur": {micros(ns)},
    "args": {{
      {arguments}
    }}
  }},"""


def flow(phase: str, number: int, start_ns: int) -> str:
    return f"""
  {{
    "ph": "{phase}", "id": {number}, "pid": 0, "tid": 7, "ts": {micros(start_ns)},
    "cat": "ac2g", "name": "ac2g"
  }},"""


def launches(step: int) -> Iterator[tuple[int, int]]:
    """Each one's correlation id and start. All but the first hide behind the kernel before."""
    for i in range(KERNELS_PER_STEP):
        yield step * 100 + i + 2, START_NS + step * STEP_NS + 500_000 + i * KERNEL_NS


def operators(step: int) -> Iterator[str]:
    yield span("user_annotation", "forward", False, START_NS + step * STEP_NS, STEP_NS, "")
    for number, start_ns in launches(step):
        for depth, name in enumerate(["aten::linear", "aten::matmul", "aten::mm"]):
            arguments = (
                f'"External id": {number}, "Sequence number": {number}, "Fwd thread id": 0, '
                f'"Record function id": 0, "Ev Idx": {number * 3 + depth}'
            )
            begin_ns = start_ns - 3000 + depth * 1000
            yield span("cpu_op", name, False, begin_ns, 12_000 - depth * 2000, arguments)


def calls(step: int) -> Iterator[str]:
    arguments = f'"External id": 1, "cbid": 41, "correlation": {step * 100 + 1}'
    start_ns = START_NS + step * STEP_NS
    yield span("cuda_runtime", "cudaMemcpyAsync", False, start_ns, UPLOAD_NS, arguments)
    for number, start_ns in launches(step):
        arguments = f'"External id": {number}, "cbid": 211, "correlation": {number}'
        yield span("cuda_runtime", "cudaLaunchKernel", False, start_ns, LAUNCH_NS, arguments)
        yield flow("s", number, start_ns)


def device_work(step: int) -> Iterator[str]:
    queue = '"device": 0, "context": 1, "stream": 7'
    arguments = f'{queue}, "correlation": {step * 100 + 1}, "bytes": {UPLOAD_BYTES}'
    name = "Memcpy HtoD (Pageable -> Device)"
    yield span("gpu_memcpy", name, True, START_NS + step * STEP_NS, UPLOAD_NS, arguments)
    for number, start_ns in launches(step):
        name = (
            f"void at::native::vectorized_elementwise_kernel<{number % 100}, "
            "at::native::CUDAFunctor_add<float>, at::detail::Array<char*, 3> >(int, "
            "at::native::CUDAFunctor_add<float>, at::detail::Array<char*, 3>)"
        )
        arguments = (
            f'"External id": {number}, "queued": 0, {queue}, "correlation": {number}, '
            '"registers per thread": 40, "shared memory": 400, "blocks per SM": 4.740741, '
            '"warps per SM": 75.851852, "grid": [512, 1, 1], "block": [512, 1, 1], '
            '"est. achieved occupancy %": 75'
        )
        yield span("kernel", name, True, start_ns + LAUNCH_NS, KERNEL_NS, arguments)
        yield flow("f", number, start_ns + LAUNCH_NS)


def write(path: Path, size_bytes: int) -> Truth:
    """About `size_bytes` of JSON, compressed if the name ends in .gz."""
    kinds: list[Callable[[int], Iterator[str]]] = [operators, calls, device_work]
    steps = max(1, size_bytes // sum(len(event) for kind in kinds for event in kind(5000)))
    with gzip.open(path, "wt", 6) if path.suffix == ".gz" else path.open("w") as file:
        file.write(HEAD)
        # Just one: the time that Holistic Trace Analysis takes grows with steps times events.
        file.write(span("user_annotation", "ProfilerStep#1", False, START_NS, steps * STEP_NS, ""))
        for kind in kinds:
            for step in range(steps):
                file.write("".join(kind(step)))
        file.write(TAIL % micros(START_NS + steps * STEP_NS))
    kernels = steps * KERNELS_PER_STEP
    return Truth(kernels, kernels * KERNEL_NS, steps, steps * UPLOAD_NS, steps * LAUNCH_NS)
