"""torch_programs.py NAME SIZE STEPS: the programs of the suite that use PyTorch. See suite.h."""

import os
import sys
from collections.abc import Callable

import torch
from torch import nn

MODE = os.environ.get("SADVISE_MODE", "gpu")
DEVICE = "cpu" if MODE == "cpu" else "cuda"


def as_graph(step: Callable[[], None], warm_ups: int) -> Callable[[], None]:
    """Runs the step `warm_ups` times, then captures it."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(warm_ups):
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], None] = graph.replay
    return replay


def mlp_training(batch: int, steps: int) -> float:
    """Uploads its batch and reads its loss at every step. Batched, a step is one graph."""
    inputs = torch.randn(batch, 128)
    labels = inputs[:, :10].argmax(dim=1)
    layers = [nn.Linear(128, 256), nn.Tanh(), nn.Linear(256, 256), nn.Tanh(), nn.Linear(256, 10)]
    model = nn.Sequential(*layers).to(DEVICE)
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)

    def step(features: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(features), truth)
        loss.backward()
        optimiser.step()
        return loss.detach()

    if MODE != "batch":
        return [float(step(inputs.to(DEVICE), labels.to(DEVICE))) for _ in range(steps)][-1]
    inputs, labels, losses = inputs.to(DEVICE), labels.to(DEVICE), []
    replay = as_graph(lambda: losses.append(step(inputs, labels)), 3)
    for _ in range(steps - 3):
        replay()
    return float(losses[-1])


def convnet_training(batch: int, steps: int) -> float:
    """Wide convolutions on data that stays on the device. There is nothing to mend."""
    inputs = torch.randn(batch, 3, 64, 64).to(DEVICE)
    labels = (torch.arange(batch) % 10).to(DEVICE)
    layers: list[nn.Module] = []
    for before, after in ((3, 64), (64, 128), (128, 256), (256, 256)):
        layers += [nn.Conv2d(before, after, 3, padding=1), nn.ReLU(), nn.AvgPool2d(2)]
    model = nn.Sequential(*layers, nn.Flatten(), nn.Linear(4096, 10)).to(DEVICE)
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
    for _ in range(steps):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(inputs), labels)
        loss.backward()
        optimiser.step()
    return float(loss.detach())


@torch.no_grad()
def inference(length: int, steps: int) -> float:
    """A small transformer answers one request at a time. Batched, it answers a hundred."""
    layer = nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
    body = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
    model = nn.Sequential(nn.Embedding(1000, 128), body, nn.Linear(128, 2)).eval().to(DEVICE)
    requests = torch.randint(1000, (steps, length)).split(100 if MODE == "batch" else 1)
    return sum(model(tokens.to(DEVICE)).softmax(-1)[:, 0, 0].sum().item() for tokens in requests)


@torch.no_grad()
def rollouts(robots: int, steps: int) -> float:
    """A policy steers a simulator on the host. Batched, it is one graph between pinned buffers."""
    layers = [nn.Linear(12, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, 12)]
    policy = nn.Sequential(*layers, nn.Tanh()).to(DEVICE)
    seen, actions = (torch.zeros(robots, 12, pin_memory=MODE == "batch") for _ in range(2))
    gusts = torch.randn(101, robots, 12).numpy()
    state, push = seen.numpy(), actions.numpy()

    def act() -> None:
        chosen = policy(seen.to(DEVICE, non_blocking=MODE == "batch"))
        actions.copy_(chosen, non_blocking=MODE == "batch")

    decide = as_graph(act, 3) if MODE == "batch" else act
    cost = 0.0
    for step in range(steps):
        decide()
        if MODE == "batch":
            torch.cuda.synchronize()
        state[:] = 0.8 * state + 0.1 * push + 0.1 * gusts[step % 101]
        cost += float((state * state).sum())
    return cost


@torch.no_grad()
def neighbours(entries: int, steps: int) -> float:
    """Finds the nearest embeddings in a table that stays on the device. Nothing needs mending."""
    table = nn.functional.normalize(torch.randn(entries, 512).to(DEVICE))
    queries = nn.functional.normalize(torch.randn(steps, 1024, 512).to(DEVICE), dim=2)
    return float(sum((some @ table.T).topk(10).values.mean() for some in queries))


def citations(papers: int, epochs: int) -> float:
    """A graph network whose data goes up at every epoch. Batched, it stays, under a CUDA graph."""
    words = torch.randn(papers, 512)
    data = [words, torch.randint(papers, (4 * papers,)), words[:, :8].argmax(dim=1)]
    embed, classify = nn.Linear(512, 32).to(DEVICE), nn.Linear(64, 8).to(DEVICE)
    optimiser = torch.optim.SGD([*embed.parameters(), *classify.parameters()], lr=0.02)
    last = torch.zeros((), device=DEVICE)
    if MODE == "batch":
        data = [part.to(DEVICE) for part in data]

    def epoch() -> None:
        features, cited, subjects = (part.to(DEVICE) for part in data)
        optimiser.zero_grad()
        own = embed(features).tanh()
        around = own.index_select(0, cited).view(papers, 4, 32).mean(dim=1)
        loss = nn.functional.cross_entropy(classify(torch.cat([own, around], dim=1)), subjects)
        loss.backward()
        optimiser.step()
        last.copy_(loss.detach())

    train, left = (as_graph(epoch, 3), epochs - 3) if MODE == "batch" else (epoch, epochs)
    for _ in range(left):
        train()
    return float(last)


@torch.no_grad()
def heartbeats(batch: int, steps: int) -> float:
    """The host normalises windows for a GRU. They and their scores cross singly, or as batches."""
    recording = torch.randn(steps * batch + 48, 8).numpy()
    reader, head = nn.GRU(8, 64, batch_first=True).to(DEVICE), nn.Linear(64, 1).to(DEVICE)
    staged = torch.empty(batch, 48, 8, pin_memory=MODE == "batch")
    risk = 0.0
    for first in range(0, steps * batch, batch):
        raw = (recording[at : at + 48] for at in range(first, first + batch))
        windows = [torch.from_numpy((one - one.mean()) / one.std()) for one in raw]
        if MODE == "batch":
            inputs = torch.stack(windows, out=staged).to(DEVICE, non_blocking=True)
        else:
            inputs = torch.stack([window.to(DEVICE) for window in windows])
        scores = head(reader(inputs)[1][0]).sigmoid().flatten()
        risk += sum(scores.tolist() if MODE == "batch" else [score.item() for score in scores])
    return risk


def physics_informed(points: int, steps: int) -> float:
    """A network learns a transport equation from its own derivatives. Nothing needs mending."""
    places = torch.rand(points, 2).to(DEVICE).requires_grad_()
    hidden = [layer for _ in range(3) for layer in (nn.Linear(128, 128), nn.Tanh())]
    model = nn.Sequential(nn.Linear(2, 128), nn.Tanh(), *hidden, nn.Linear(128, 1)).to(DEVICE)
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-2)
    for _ in range(steps):
        optimiser.zero_grad()
        height = model(places)[:, 0]
        (slopes,) = torch.autograd.grad(height.sum(), places, create_graph=True)
        loss = (slopes[:, 0] + height * slopes[:, 1] - places[:, 1].sin()).square().mean()
        loss.backward(inputs=list(model.parameters()))
        optimiser.step()
    return float(loss.detach())


PROGRAMS = {
    "mlp_training": mlp_training,
    "convnet_training": convnet_training,
    "inference": inference,
    "rollouts": rollouts,
    "neighbours": neighbours,
    "citations": citations,
    "heartbeats": heartbeats,
    "physics_informed": physics_informed,
}

if __name__ == "__main__":
    torch.manual_seed(0)
    print("result", PROGRAMS[sys.argv[1]](int(sys.argv[2]), int(sys.argv[3])))
