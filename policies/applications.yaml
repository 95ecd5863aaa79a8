# Tells sadvise how some common programs keep their data on the GPU, and how they print their
# progress. To use this file, name it under `include` in your policy.
version: 1

applications:
  - name: gromacs
    commands: [gmx, gmx_mpi]
    # This needs GROMACS 2023 or later, whose manual calls it experimental. It affects only steps
    # that run wholly on the GPU.
    batch_variables: {GMX_CUDA_GRAPH: 1}
    # mdrun -v prints such lines.
    progress: 'step ([0-9]+)(, will finish|, remaining wall| performance:)'
    advice: >
      GROMACS keeps its steps on the GPU when forces and the update all run there
      (mdrun -nb gpu -pme gpu -update gpu).
    link: https://manual.gromacs.org/current/user-guide/environment-variables.html

  - name: namd
    commands: [namd2, namd3]
    # NAMD prints one such line every outputTiming steps.
    progress: '^TIMING: ([0-9]+) '
    advice: >
      NAMD 3 integrates on the GPU with `GPUResident on` in its configuration file. Printing energies
      less often helps that mode further.
    link: https://tcbg.illinois.edu/Research/namd/3.0/ug/node12.html

  - name: lammps
    commands: [lmp, lmp_*]
    advice: >
      With KOKKOS, LAMMPS copies its data to the host for each fix or compute that has no Kokkos
      version, and for thermo and dump output. Replace the former, and space out the latter.
    link: https://docs.lammps.org/Speed_kokkos.html

  # A plain `python train.py` shows nothing of PyTorch, and is not recognised.
  - name: pytorch
    commands: [torchrun, torch.distributed.run, torch.distributed.launch]
    advice: >
      In PyTorch, give the DataLoader pin_memory=True and some workers, and keep .item() and .cpu()
      out of the inner loop.
    link: https://docs.pytorch.org/tutorials/recipes/recipes/tuning_guide
