"""PyTorch sends frames from ordinary memory, and fetches their edges. The fix pins both."""

import torch
from job import FIXED, STEPS, timed

frames = torch.rand(4, 16, 1024, 1024, generator=torch.manual_seed(0))
edges = torch.empty(16, 1024, 1023, pin_memory=FIXED)
frames = frames.pin_memory() if FIXED else frames
with timed():
    for step in range(STEPS):
        frames[step % 4, 0, 0, 0] = step
        edges.copy_(frames[step % 4].cuda().diff().abs())
        if step % 20 == 0:
            print(edges[0, 0, 0].item())
