# yaml-language-server: $schema=../docs/policy.schema.json
# The start of a roll-out. Jobs that ask get a report. Decisions are logged, and none is applied.
version: 1
include: [pipelines.yaml, applications.yaml]

stage: shadow

routes:
  - {from: gpu, to: cpu, cores: 16}
