# yaml-language-server: $schema=../docs/policy.schema.json
# Profiles every GPU batch job, so that its owner can get advice with `sadvise report JOBID`.
# No job is changed, whatever it asks for.
version: 1
include: [pipelines.yaml]

stage: advise
default: advise
