"""Transformers embeds text on CPUs. Fixed, it is on the GPU."""

import torch
import transformers
from job import FIXED, STEPS, timed

device = "cuda" if FIXED else "cpu"
model = transformers.BertModel(transformers.BertConfig(num_hidden_layers=6)).eval()
with timed(), torch.no_grad():
    model.to(device)
    for _ in range(STEPS):
        print(model(torch.randint(0, 30000, (32, 256), device=device))[0].mean().item())
