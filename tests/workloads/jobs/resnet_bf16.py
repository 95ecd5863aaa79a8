"""ResNet-50 trains on large batches in bfloat16. There is nothing to fix."""

import torch
from job import STEPS, timed
from torchvision import models

model = models.resnet50().cuda().to(memory_format=torch.channels_last)
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
images = torch.randn(256, 3, 224, 224, device="cuda").to(memory_format=torch.channels_last)
with timed():
    for _ in range(STEPS):
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(images).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(loss.item())
