"""PyTorch learns to hold up a pendulum, one action at a time. Fixed, a GPU does not help it."""

import math
import random

import torch
from job import FIXED, STEPS, timed
from torch import nn

random.seed(0)
device = "cuda" if FIXED else "cpu"
policy = nn.Sequential(nn.Linear(3, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 3))
with timed():
    optimiser = torch.optim.Adam(policy.to(device).parameters())
    for _ in range(STEPS):
        angle, speed, choices, rewards = random.uniform(-1, 1), 0.0, [], []
        for _ in range(200):
            seen = torch.tensor([math.cos(angle), math.sin(angle), speed], device=device)
            options = torch.distributions.Categorical(logits=policy(seen))
            action = options.sample()
            choices.append(options.log_prob(action))
            speed += 0.05 * (10 * math.sin(angle) + 6 * (action.item() - 1) - 0.1 * speed)
            angle += 0.05 * speed
            rewards.append(math.cos(angle))
        returns = torch.tensor(rewards, device=device).flip(0).cumsum(0).flip(0)
        optimiser.zero_grad()
        (-(torch.stack(choices) * (returns - returns.mean())).mean()).backward()
        optimiser.step()
    print(round(sum(rewards)))
