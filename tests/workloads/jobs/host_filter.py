"""SciPy blurs each batch before the network sees it. The fix blurs on the GPU."""

import torch
from job import FIXED, STEPS, timed
from scipy import ndimage
from torchvision import models, transforms

model = models.resnet18().cuda().eval()
images = torch.rand(32, 3, 224, 224)
with timed(), torch.no_grad():
    for _ in range(STEPS):
        if FIXED:
            batch = transforms.functional.gaussian_blur(images.cuda(), 17, 2)
        else:
            batch = torch.from_numpy(ndimage.gaussian_filter(images, (0, 0, 2, 2)))  # blamed
        print(model(batch.cuda()).mean().item())
