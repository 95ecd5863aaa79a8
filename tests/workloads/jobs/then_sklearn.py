"""Features from the GPU, then scikit-learn on CPUs. The fix leaves that to another job."""

import torch
from job import FIXED, STEPS, timed
from sklearn.ensemble import GradientBoostingClassifier
from torchvision import models

model = models.resnet18().cuda().eval()
with timed():
    with torch.no_grad():
        batches = [model(torch.randn(256, 3, 224, 224, device="cuda")) for _ in range(60)]
    features = torch.cat(batches)[:4000, :50].cpu().numpy()
    if not FIXED:
        classifier = GradientBoostingClassifier(n_estimators=STEPS)
        classifier.fit(features, torch.randint(2, (4000,)).numpy())  # blamed
