# yaml-language-server: $schema=../docs/policy.schema.json
# A site policy with every key. docs/policy.md describes them.
version: 1
include: [pipelines.yaml, applications.yaml]

objective: time
min_saving: 0.2
max_slowdown: 1.5
evidence_days: 30
trial_tasks: 4

# By partition. Replace these with what `sadvise calibrate -o FILE` measures on your nodes.
machines:
  gpu: machines/h100-xeon.yaml
  cpu: machines/h100-xeon.yaml

# Where a job that declares a cpu or gpu path may be moved. The first that fits counts.
routes:
  - {from: gpu, to: cpu, cores: 16}
  - {from: gpu-long, account: [chem-gpu], qos: [long], to: cpu, to_account: chem, to_qos: normal, cores: 32}
  - {from: cpu, to: gpu, gpus: 1, gpu_type: h100}
gpu_features: [a100, h100]

# Parts of a GPU, for jobs with a shared path.
shared:
  - {from: gpu, to: mig, mig: 1g.10gb, memory_gb: 9.5, share: 0.12}
  - {from: gpu, shards: 8, memory_gb: 80}
  - {from: gpu-long, mps: 100, memory_gb: 80}

# Without `shape` or `file`, the topology is Slurm's own. fabrics/peach2.yaml describes one in full.
interconnect:
  fabric:
    link_gb_per_s: 25
    offers:  # the rates are examples: measure yours
      - feature: gpudirect
        direct: {latency_us: 3, gb_per_s: {low: 20, high: 24}, hop_us: {low: 0, high: 0}, staged_latency_us: 15}
      - feature: sharp
        in_switch: {gb_per_s: 24, latency_us: 3}
  least_share: 5%
  wait_seconds: 120
  segments: false
  switches: 1

# For the jobs that no rule takes, and where a rule says nothing else.
stage: apply
default: off
paths: []
drop_unused_gpus: false
requeue_failed_trials: true
traffic: []
network_hints: true
map_ranks: false

rules:
  - name: pilot
    match: {account: [physics, 'astro*'], partition: gpu}
    except: {user: [ada], group: [staff]}
    stage: shadow
    default: auto
    paths: [shared]
  - name: climate
    match: {account: climate}
    traffic: [mpi]
    map_ranks: true
  - name: courses
    match: {qos: teaching, name: 'exam*'}
    stage: off

identities:
  - {name: sweeps, field: name, pattern: '^sweep-([a-z]+)-[0-9]+$', per_folder: true}

applications:
  - name: heat
    commands: [heat]
    batch_variables: {HEAT_RESIDENT: 1}
    progress: '^step ([0-9]+)'
    advice: Version 3 of heat keeps its grid on the GPU.
    link: https://hpc.example.org/heat

report:
  text: "Questions about this advice:"
  link: https://hpc.example.org/help
  gpu: Thank you for using the GPU well.
  batch: Our research software engineers can help with that.
  cpu: CPU hours are not charged to your grant.
