# yaml-language-server: $schema=../docs/policy.schema.json
# Changes only the jobs that ask for it with --offload, and only for a large gain.
version: 1
include: [pipelines.yaml]

objective: time
min_saving: 40%
max_slowdown: 1.1
evidence_days: 14
trial_tasks: 2

# A job that can do without its GPU may move like this. Use the names of your own partitions.
routes:
  - {from: gpu, to: cpu, cores: 16}

rules:
  # Urgent jobs get advice, but are never changed.
  - name: deadlines
    match: {qos: [urgent, high]}
    stage: advise
