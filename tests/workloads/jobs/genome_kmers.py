"""Python counts k-mers in genomes and NumPy compares them. Fixed, CuPy does the small part."""

from collections import Counter
from itertools import product

import numpy as np
from job import FIXED, STEPS, timed

rng = np.random.default_rng(0)
letters = np.frombuffer(b"ACGT", dtype=np.uint8)
kmers = ["".join(kmer) for kmer in product("ACGT", repeat=5)]
with timed():
    xp = np
    if FIXED:
        import cupy as xp
    for _ in range(STEPS):
        profiles = []
        for _ in range(1500):
            contig = rng.choice(letters, 4000).tobytes().decode()
            counts = Counter(contig[at : at + 5] for at in range(len(contig) - 4))
            profiles.append([counts[kmer] for kmer in kmers])
        table = xp.asarray(np.array(profiles, dtype=float))
        table -= table.mean(axis=0)
        strengths = xp.linalg.eigvalsh(table.T @ table)
        print(float(strengths[-1] / strengths.sum()))
