"""NetworkX finds the centre of a graph, in Python. A GPU would not help."""

import networkx
from job import STEPS, timed

with timed():
    graph = networkx.barabasi_albert_graph(3000, 4, seed=0)
    print(max(networkx.betweenness_centrality(graph, k=STEPS, seed=0).values()))
