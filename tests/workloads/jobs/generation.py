"""Transformers generates for one prompt at a time. The fix takes them all at once."""

import torch
import transformers
from job import FIXED, STEPS, timed

model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=4)).cuda().eval()
prompts = torch.randint(0, 50000, (STEPS, 16), device="cuda")
with timed():
    for batch in prompts.split(STEPS if FIXED else 1):
        print(model.generate(batch, min_new_tokens=64, max_new_tokens=64).sum().item())
