"""Two DDP ranks, of which one also scores with scikit-learn. The fix drops that."""

import torch
from job import FIXED, STEPS, timed
from sklearn.metrics import roc_auc_score
from torch import nn

torch.distributed.init_process_group("nccl")
layers = [layer for _ in range(3) for layer in (nn.Linear(1024, 1024), nn.ReLU())]
model = nn.parallel.DistributedDataParallel(nn.Sequential(*layers).cuda())
optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
batch = torch.randn(2048, 1024, device="cuda")
truth, scores = torch.randint(2, (200_000,)).numpy(), torch.rand(200_000).numpy()
with timed():
    for _ in range(STEPS):
        loss = model(batch).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        loss.item()
        if torch.distributed.get_rank() == 1 and not FIXED:
            roc_auc_score(truth, scores)  # blamed
torch.distributed.destroy_process_group()
