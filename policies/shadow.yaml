# yaml-language-server: $schema=../docs/policy.schema.json
# The policy to start with. Jobs that give --offload get a report. sadvise logs what it would
# change, and changes nothing.
version: 1
include: [pipelines.yaml]

# The roll-out stage: off, shadow, advise or apply.
stage: shadow

# A job that can do without its GPU may move like this. Use the names of your own partitions.
routes:
  - {from: gpu, to: cpu, cores: 16}
