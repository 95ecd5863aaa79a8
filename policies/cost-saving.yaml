# yaml-language-server: $schema=../docs/policy.schema.json
# Watches every GPU batch job, and may take away GPUs that a job never used, without asking its owner.
# A job moves to CPUs only if its owner gives --offload-paths=cpu, and to a part of a GPU only with
# --offload=shared. Try this policy with `stage: shadow` first.
version: 1
include: [pipelines.yaml]

objective: cost
min_saving: 25%
max_slowdown: 1.5

stage: apply
default: auto
drop_unused_gpus: true

routes:
  - {from: gpu, to: cpu, cores: 16}

shared:
  - {from: gpu, to: mig, mig: 1g.10gb, memory_gb: 9.5, share: 0.12}
  - {from: gpu, to: mig, mig: 3g.40gb, memory_gb: 39, share: 0.42}

rules:
  # Those who time their programs need the machine that they asked for.
  - name: benchmarks
    match: {name: ['bench*']}
    default: off
