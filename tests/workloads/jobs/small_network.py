"""PyTorch trains a small network, as one task of a sweep would."""

import torch
from job import STEPS, timed
from torch import nn

torch.manual_seed(0)
layers = [layer for _ in range(3) for layer in (nn.Linear(256, 256), nn.ReLU())]
model = nn.Sequential(*layers).cuda()
optimiser = torch.optim.Adam(model.parameters())
batch = torch.randn(128, 256, device="cuda")
model(batch).sum().backward()
with timed():
    for step in range(STEPS):
        loss = (model(batch) - batch).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        error = loss.item()
        if step % 200 == 0:
            print(error)
