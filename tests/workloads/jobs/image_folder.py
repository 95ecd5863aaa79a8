"""torchvision's ResNet-18 on a folder of JPEGs. The fix is workers for the DataLoader."""

import torch
from job import FIXED, STEPS, timed
from torchvision import datasets, models, transforms

prepare = transforms.Compose(
    [transforms.RandomResizedCrop(224), transforms.RandomHorizontalFlip(), transforms.ToTensor()]
)
images = datasets.ImageFolder("images", prepare)
order = torch.utils.data.RandomSampler(images, num_samples=STEPS * 32)
loader = torch.utils.data.DataLoader(images, 32, sampler=order, num_workers=7 if FIXED else 0)
model = models.resnet18(num_classes=4).cuda()
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
with timed():
    for x, y in loader:  # blamed
        loss = torch.nn.functional.cross_entropy(model(x.cuda()), y.cuda())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(loss.item())
