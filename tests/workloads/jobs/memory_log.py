"""A training loop logs the GPU's state at each step. The fix does so at every hundredth."""

import torch
from job import FIXED, STEPS, timed
from torch import nn

model = nn.Sequential(nn.Linear(512, 512), nn.ReLU(), nn.Linear(512, 10)).cuda()
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
batch = torch.randn(4096, 512, device="cuda")
log = []
with timed():
    for step in range(STEPS):
        loss = model(batch).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % (100 if FIXED else 1) == 0:
            log.append((torch.cuda.mem_get_info(), torch.cuda.memory_summary()))  # blamed
    print(loss.item())
