"""An ordinary PyTorch training script, which knows nothing of sadvise."""

import torch
from torch import nn


def main() -> None:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    inputs = torch.randn(8192, 256)
    labels = (inputs[:, :10]).argmax(dim=1)
    model = nn.Sequential(nn.Linear(256, 512), nn.ReLU(), nn.Linear(512, 10)).to(device)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(30):
        for batch, truth in zip(inputs.split(128), labels.split(128), strict=True):
            loss = nn.functional.cross_entropy(model(batch.to(device)), truth.to(device))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    print(f"result {loss.item():.5f}")


if __name__ == "__main__":
    main()
