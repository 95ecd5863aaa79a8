# yaml-language-server: $schema=../docs/policy.schema.json
# Only jobs that ask are changed, and only for a large gain.
version: 1
include: [pipelines.yaml, applications.yaml]

objective: time
min_saving: 40%
max_slowdown: 1.1
evidence_days: 14
trial_tasks: 2

routes:
  - {from: gpu, to: cpu, cores: 16}

rules:
  - name: deadlines
    match: {qos: [urgent, high]}
    stage: advise
