"""Reads {nodes, pairs} as JSON, and prints the modularity that leidenalg reaches with each of ten seeds."""
import json
import sys

import igraph
import leidenalg

given = json.load(sys.stdin)
graph = igraph.Graph(n=given["nodes"], edges=given["pairs"])
runs = [
    leidenalg.find_partition(graph, leidenalg.ModularityVertexPartition, n_iterations=-1, seed=seed)
    for seed in range(10)
]
json.dump([run.modularity for run in runs], sys.stdout)
