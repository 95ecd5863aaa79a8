# yaml-language-server: $schema=../docs/policy.schema.json
# Shows every key of a site policy. docs/policy.md describes them.
version: 1
include: [pipelines.yaml]

objective: time
min_saving: 0.2
max_slowdown: 1.5
evidence_days: 30
trial_tasks: 4

# The speeds of each partition's nodes. Measure your own with `sadvise calibrate -o FILE`.
machines:
  gpu: machines/h100-xeon.yaml
  cpu: machines/h100-xeon.yaml

# Where a job may move if it declares the cpu or gpu path. It takes the first route that fits.
routes:
  - {from: gpu, to: cpu, cores: 16}
  - {from: gpu-long, account: [chem-gpu], qos: [long], to: cpu, to_account: chem, to_qos: normal, cores: 32}
  - {from: cpu, to: gpu, gpus: 1, gpu_type: h100}
# Node features that only name a kind of GPU. A move to CPUs drops them from --constraint.
gpu_features: [a100, h100]

# The parts of a GPU that a job can get with --offload=shared.
shared:
  - {from: gpu, to: mig, mig: 1g.10gb, memory_gb: 9.5, share: 0.12}
  - {from: gpu, shards: 8, memory_gb: 80}
  - {from: gpu-long, mps: 100, memory_gb: 80}

# The network. Without `shape` or `file`, its topology comes from Slurm. For a network that is
# described in full, see fabrics/peach2.yaml.
interconnect:
  fabric:
    link_gb_per_s: 25
    offers:  # Network options of some nodes. These rates are examples, so measure your own.
      - feature: gpudirect
        direct: {latency_us: 3, gb_per_s: {low: 20, high: 24}, hop_us: {low: 0, high: 0}, staged_latency_us: 15}
      - feature: sharp
        in_switch: {gb_per_s: 24, latency_us: 3}
  least_share: 5%
  wait_seconds: 120
  segments: false
  switches: 1

# These settings apply to the jobs that no rule takes, and to rules that do not set them.
stage: apply  # the roll-out stage: off, shadow, advise or apply
default: off
paths: []
drop_unused_gpus: false
requeue_failed_trials: true
traffic: []
network_hints: true
map_ranks: false
also_apply: []   # such as copies or more_cores, for jobs that did not ask
never_apply: []  # the same, for no job at all

# A job takes the first rule that fits it.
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

# Jobs for which the pattern's first group matches the same text count as the same job.
identities:
  - {name: sweeps, field: name, pattern: '^sweep-([a-z]+)-[0-9]+$', per_folder: true}

# What sadvise should know about particular programs.
applications:
  - name: heat
    commands: [heat]
    batch_variables: {HEAT_RESIDENT: 1}
    progress: '^step ([0-9]+)'
    rate: {seconds: '^took ([0-9.]+) s', value: '^([0-9.]+) cells/s', unit: cells/s, logs: heat.log}
    rate_table: {seconds: time, value: speed, unit: cells/s}  # read only if there is no `rate`
    threads_variable: OMP_NUM_THREADS
    only_with: [--grid]
    needs_gpu: [--device cuda]
    without_gpu: give --device auto in its place
    advice: Version 3 of heat keeps its grid on the GPU.
    link: https://hpc.example.org/heat

# What `sadvise idle` does about a running job whose GPUs are all idle. Without cancel_after_minutes
# it only warns.
idle_gpus:
  warn_after_minutes: 60
  cancel_after_minutes: 180
  mail_program: /usr/bin/mail
  domain: example.org
  except: {qos: interactive}

# Your own words, added to every report or to those with one verdict.
report:
  text: "Questions about this advice:"
  link: https://hpc.example.org/help
  gpu: Thank you for using the GPU well.
  batch: Our research software engineers can help with that.
  cpu: CPU hours are not charged to your grant.
