"""GPyTorch fits a Gaussian process to soil samples on CPUs. Fixed, it does so on a GPU."""

import gpytorch
import torch
from job import FIXED, STEPS, timed


class Field(gpytorch.models.ExactGP):
    def __init__(self, sites, readings):
        super().__init__(sites, readings, gpytorch.likelihoods.GaussianLikelihood())
        self.level = gpytorch.means.ConstantMean()
        self.kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(nu=1.5))

    def forward(self, sites):
        return gpytorch.distributions.MultivariateNormal(self.level(sites), self.kernel(sites))


device = "cuda" if FIXED else "cpu"
sites = torch.rand(8000, 2) * 10
readings = sites[:, 0].sin() * sites[:, 1].cos() + 0.5 * torch.randn(len(sites))
with timed():
    sites, readings = sites.to(device), readings.to(device)
    model = Field(sites, readings).to(device).train()
    evidence = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss = -evidence(model(sites), readings)
        loss.backward()
        optimiser.step()
    print(round(loss.item(), 2))
