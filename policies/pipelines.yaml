# How to recognise the jobs of workflow tools, whose scripts differ from run to run. For `include`.
version: 1

identities:
  # Snakemake's Slurm executor writes rule_NAME, or rule_NAME_wildcards_VALUES, into the comment.
  # Workflows share rule names, so the folder counts too.
  - {name: snakemake, field: comment, pattern: '^rule_(.+)_wildcards_', per_folder: true}
  - {name: snakemake, field: comment, pattern: '^rule_(.+)$', per_folder: true}

  # Nextflow names a task nf-PROCESS_(TAG), and runs each in a folder of its own.
  - {name: nextflow, field: name, pattern: '^nf-([^(]*[^(_])'}

  # submitit's script holds only the folder of a pickled function. Under its default name, nothing
  # tells one function from another.
  - {name: submitit, pattern: '^submitit$', commands: submitit.core._submit, anonymous: true}
  - {name: submitit, pattern: '^(.+)$', commands: submitit.core._submit}
