"""timm's vision transformer embeds images in FP32. The fix is autocast."""

import timm
import torch
from job import FIXED, STEPS, timed

model = timm.create_model("vit_small_patch16_224").cuda().eval()
images = torch.randn(256, 3, 224, 224, device="cuda")
with timed(), torch.no_grad(), torch.autocast("cuda", torch.bfloat16, enabled=FIXED):
    print(sum(model(images).float().mean() for _ in range(STEPS)).item())
