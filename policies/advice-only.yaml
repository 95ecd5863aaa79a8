# yaml-language-server: $schema=../docs/policy.schema.json
# Every GPU batch job gets a report. No job is changed, whatever it asks for.
version: 1
include: [pipelines.yaml, applications.yaml]

stage: advise
default: advise
