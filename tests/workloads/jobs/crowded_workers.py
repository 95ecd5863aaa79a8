"""A DataLoader with seven workers, on two cores. The fix is eight cores."""

import torch
from job import STEPS, timed
from torchvision import datasets, models, transforms

prepare = transforms.Compose(
    [transforms.Resize((192, 192)), transforms.ColorJitter(0.4, 0.4, 0.4), transforms.ToTensor()]
)
images = datasets.ImageFolder("images", prepare)
order = torch.utils.data.RandomSampler(images, num_samples=STEPS * 32)
loader = torch.utils.data.DataLoader(images, 32, sampler=order, num_workers=7)
model = models.resnet18().cuda().eval()
with timed(), torch.no_grad():
    votes = [model(x.cuda()).mean().item() for x, _ in loader]  # blamed
print(*votes[:20])
