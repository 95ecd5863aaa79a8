# A site policy with every key. docs/policy.md describes them.
version: 1

objective: time
min_saving: 0.2
max_slowdown: 1.5

# By partition. Replace these with what `sadvise calibrate -o FILE` measures on your nodes.
machines:
  gpu: machines/h100-xeon.yaml
  cpu: machines/h100-xeon.yaml

# Where a job that declares a CPU path may be moved.
routes:
  - {from: gpu, to: cpu, cores: 16}
