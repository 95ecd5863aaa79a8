# Workflow tools write a different script for every run. These patterns tell sadvise which of their
# jobs are the same job. Different projects use the same names, so the working folder must match too.
# To use this file, name it under `include` in your policy.
version: 1

identities:
  # Snakemake's Slurm executor writes rule_NAME, or rule_NAME_wildcards_VALUES, into the comment.
  - {name: snakemake, field: comment, pattern: '^rule_(.+)_wildcards_'}
  - {name: snakemake, field: comment, pattern: '^rule_(.+)$'}

  # Nextflow names a task nf-PROCESS_(TAG), and runs each in a folder that is named by a hash.
  - {name: nextflow, field: name, pattern: '^nf-([^(]*[^(_])'}

  # submitit's script holds only the folder of a pickled function. Under its default name, nothing
  # tells one function from another.
  - {name: submitit, pattern: '^submitit$', commands: submitit.core._submit, anonymous: true}
  - {name: submitit, pattern: '^(.+)$', commands: submitit.core._submit}
