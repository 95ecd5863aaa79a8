"""ResNet-18 trains on CPUs. Fixed, it is on the GPU."""

import torch
from job import FIXED, STEPS, timed
from torchvision import models

device = "cuda" if FIXED else "cpu"
model = models.resnet18()
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
with timed():
    images = torch.randn(64, 3, 224, 224, device=device)
    model.to(device)
    for _ in range(STEPS):
        loss = model(images).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(loss.item())
