"""PyTorch trains a wide sparse autoencoder on activations in bfloat16. There is nothing to fix."""

import torch
from job import STEPS, timed
from torch import nn

WIDTH, FEATURES, BATCH = 4096, 32768, 32768
with torch.device("cuda"):
    encoder, decoder = nn.Linear(WIDTH, FEATURES), nn.Linear(FEATURES, WIDTH)
    activations = torch.randn(16, BATCH, WIDTH, dtype=torch.bfloat16)
optimiser = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], 1e-4, fused=True)
with timed():
    for step in range(STEPS):
        batch = activations[step % len(activations)]
        with torch.autocast("cuda", torch.bfloat16):
            codes = encoder(batch).relu()
            loss = nn.functional.mse_loss(decoder(codes), batch) + 0.1 * codes.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(round(loss.item(), 1))
