"""torch.compile with an empty cache. The fix keeps the cache of the run before."""

import os

import torch
from job import STEPS, timed
from torch import nn

os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.path.abspath("inductor")
layer = nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
model = torch.compile(layer.cuda().bfloat16())
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
batch = torch.randn(64, 512, 1024, device="cuda", dtype=torch.bfloat16)
with timed():
    for _ in range(STEPS):
        loss = model(batch).square().mean()  # blamed
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(loss.item())
