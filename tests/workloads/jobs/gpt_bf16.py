"""Transformers trains a GPT-2 on large batches in bfloat16. There is nothing to fix."""

import torch
from job import STEPS, timed
from transformers import GPT2Config, GPT2LMHeadModel

with torch.device("cuda"):
    model = GPT2LMHeadModel(GPT2Config())
    tokens = torch.randint(50000, (32, 1024))
optimiser = torch.optim.AdamW(model.parameters(), fused=True)
with timed():
    for _ in range(STEPS):
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(tokens, labels=tokens).loss
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(round(loss.item()))
