"""Quality and speed of `sadvise map`, and speed of `sadvise topo`. Exits 1 on a missed target."""

import random
import sys

from patterns import Flows, mapped, shuffled, stencil, timed

MAX_RATIO = 1.3
MAX_SECONDS = 2.0

# The stencil's sizes, whether it is periodic, the topology, and the ranks on a node.
STENCILS = [
    ([16, 16], True, "torus:16x16", 1),
    ([64, 64], True, "torus:64x64", 1),
    ([16, 16, 16], True, "torus:16x16x16", 1),
    ([16, 16, 16], True, "torus:8x8x8", 8),
    ([30, 18], True, "torus:10x6", 9),
    ([64, 64], False, "mesh:16x16", 16),
    ([12, 12, 12], False, "mesh:6x6x6", 8),
    ([64, 64], True, "tree:4x4x16", 16),
    ([16, 16, 16], False, "tree:8x8", 64),
    ([32, 32], True, "fattree:8x16x16", 4),
    ([64, 64], True, "hypercube:12", 1),
]


def hop_bytes_by_hand(flows: Flows, sizes: list[int], topology: str, per_node: int) -> int:
    """The reference: cubic tiles of the unshuffled stencil, laid side by side or nested."""
    shape, text = topology.split(":")
    parts = [int(size) for size in text.split("x")]
    if shape == "hypercube":  # a Gray code makes every pair neighbours
        return sum(flows.values())
    side = round(per_node ** (1 / len(sizes)))

    def tile(rank: int, width: int) -> list[int]:
        coordinates = []
        for size in reversed(sizes):
            rank, at = divmod(rank, size)
            coordinates.append(at // width)
        return coordinates

    # Neighbouring tiles are a link apart; in a tree, two for each level at which they part.
    widths, links = [side], 1
    if shape in ("tree", "fattree"):
        links = 2
        for children in reversed(parts[1 if shape == "tree" else 2 :]):
            widths.append(widths[-1] * round(children ** (1 / len(sizes))))
    return sum(
        links * size for (a, b), size in flows.items() for w in widths if tile(a, w) != tile(b, w)
    )


def with_holes(flows: Flows) -> Flows:
    """Less one pair in fifty, so that no grid is found and the general search is on its own."""
    pairs = sorted({(min(pair), max(pair)) for pair in flows})
    gone = set(random.Random(2).sample(pairs, len(pairs) // 50))
    return {pair: size for pair, size in flows.items() if (min(pair), max(pair)) not in gone}


def main() -> int:
    missed = False
    print("| stencil | topology | ranks a node | block | Scotch | sadvise | CPU s | with holes |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for sizes, periodic, topology, per_node in STENCILS:
        flows = stencil(sizes, periodic)
        result, seconds = mapped(shuffled(flows), topology, per_node)
        best = hop_bytes_by_hand(flows, sizes, topology, per_node)
        block, scotch, ours = (result[f"{k}hop_bytes"] / best for k in ("default_", "scotch_", ""))
        holed = with_holes(flows)
        general = mapped(shuffled(holed), topology, per_node)[0]["hop_bytes"]
        general /= hop_bytes_by_hand(holed, sizes, topology, per_node)
        missed |= ours > min(MAX_RATIO, block, scotch) or seconds > MAX_SECONDS
        print(
            f"| {'x'.join(map(str, sizes))}{' periodic' * periodic} | {topology} | {per_node} "
            f"| {block:.1f} | {scotch:.2f} | {ours:.2f} | {seconds:.2f} | {general:.2f} |"
        )
    print("\n| topology | nodes | CPU s |\n|---|--:|--:|")
    for topology in ["hypercube:16", "tree:2x10x25x20", "tree:5000x2", "fattree:34", *sys.argv[1:]]:
        result, seconds = timed("topo", topology)
        missed |= seconds > MAX_SECONDS
        print(f"| {topology} | {result['nodes']:,} | {seconds:.2f} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
