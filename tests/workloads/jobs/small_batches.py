"""ResNet-18 trains on eight small images at a time. The fix is 64."""

import torch
from job import FIXED, STEPS, timed
from torchvision import models

data = torch.utils.data.TensorDataset(
    torch.randn(STEPS * 8, 3, 32, 32), torch.randint(10, (STEPS * 8,))
)
model = models.resnet18(num_classes=10).cuda()
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
with timed():
    for x, y in torch.utils.data.DataLoader(data, 64 if FIXED else 8):
        loss = torch.nn.functional.cross_entropy(model(x.cuda()), y.cuda())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(loss.item())
