"""torch_loops.py mlp|resnet50 STEPS TIMES [PAUSE]: training steps that never wait for the device.

Writes the Unix time of its first use of CUDA, and of the end of each step, in nanoseconds. Stops
its process group after PAUSE steps.
"""

import os
import signal
import sys
import time
from pathlib import Path

import torch
from torch import nn


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        outputs = 4 * width
        self.body = nn.Sequential(
            *convolution(inputs, width, 1, 1),
            nn.ReLU(inplace=True),
            *convolution(width, width, 3, stride),
            nn.ReLU(inplace=True),
            *convolution(width, outputs, 1, 1),
        )
        projection = convolution(inputs, outputs, 1, stride) if inputs != outputs else []
        self.shortcut = nn.Sequential(*projection)

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        return torch.relu(self.body(batch) + self.shortcut(batch))


def convolution(inputs: int, outputs: int, size: int, stride: int) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False),
        nn.BatchNorm2d(outputs),
    ]


def resnet50() -> tuple[nn.Module, torch.Tensor]:
    layers = [*convolution(3, 64, 7, 2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)]
    inputs = 64
    for width, blocks, stride in ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)):
        for block in range(blocks):
            layers.append(Bottleneck(inputs, width, stride if block == 0 else 1))
            inputs = 4 * width
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(inputs, 1000)]
    return nn.Sequential(*layers), torch.randn(32, 3, 224, 224)


def mlp() -> tuple[nn.Module, torch.Tensor]:
    hidden = [layer for _ in range(3) for layer in (nn.Linear(256, 256), nn.ReLU())]
    return nn.Sequential(*hidden, nn.Linear(256, 10)), torch.randn(64, 256)


def main() -> None:
    torch.manual_seed(0)
    model, batch = {"mlp": mlp, "resnet50": resnet50}[sys.argv[1]]()
    # Before the clock starts, as making an optimiser imports much of PyTorch.
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-4, momentum=0.9)
    times = [time.time_ns()]
    model, batch = model.cuda(), batch.cuda()
    labels = torch.zeros(len(batch), dtype=torch.long, device="cuda")
    pause = int(sys.argv[4]) if len(sys.argv) > 4 else None
    for step in range(int(sys.argv[2])):
        if step == pause:
            os.kill(0, signal.SIGSTOP)
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(batch), labels).backward()
        optimiser.step()
        times.append(time.time_ns())
    torch.cuda.synchronize()
    times[-1] = time.time_ns()
    Path(sys.argv[3]).write_text("".join(f"{moment}\n" for moment in times))


if __name__ == "__main__":
    main()
