"""timm's ConvNeXt classifies images on CPUs. Fixed, it does so on a GPU."""

import timm
import torch
from job import FIXED, STEPS, timed

device = "cuda" if FIXED else "cpu"
model = timm.create_model("convnext_small").eval()
images = torch.randn(32, 3, 224, 224)
with timed(), torch.no_grad():
    model.to(device)
    for _ in range(STEPS):
        print(model(images.to(device)).argmax().item())
