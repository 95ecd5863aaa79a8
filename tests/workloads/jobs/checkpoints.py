"""ResNet-50 is saved after every few steps. The fix saves it once."""

import torch
from job import FIXED, STEPS, timed
from torchvision import models

model = models.resnet50().cuda()
optimiser = torch.optim.Adam(model.parameters())
images = torch.randn(64, 3, 224, 224, device="cuda")
with timed():
    for step in range(1, STEPS + 1):
        loss = model(images).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % (STEPS if FIXED else 3) == 0:
            torch.save([model.state_dict(), optimiser.state_dict()], "last.pt")  # blamed
    print(loss.item())
