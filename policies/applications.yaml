# Tells sadvise how some common programs report their speed, which of their options demand a GPU, and
# how they keep their data there. It is built into sadvise. An entry of the same name in your policy
# replaces the one here.
#
# The rates of GROMACS and LAMMPS are tested against their CPU builds. All else follows the manuals.
version: 1

applications:
  - name: gromacs
    commands: [gmx, gmx_mpi, gmx_d, gmx_mpi_d]
    # This needs GROMACS 2023 or later, whose manual calls it experimental. It affects only steps
    # that run wholly on the GPU.
    batch_variables: {GMX_CUDA_GRAPH: 1}
    # mdrun -v prints such lines.
    progress: 'step ([0-9]+)(, will finish|, remaining wall| performance:)'
    rate:
      seconds: '^Time: +[0-9.]+ +([0-9.]+) '
      value: '^Performance: +([0-9.]+) '
      unit: ns/day
      logs: '*.log'
    needs_gpu: [-nb gpu, -pme gpu, -pmefft gpu, -bonded gpu, -update gpu, -gpu_id, -gputasks]
    without_gpu: leave it out, and mdrun uses a GPU only if it has one
    advice: >
      GROMACS keeps its steps on the GPU when forces and the update all run there
      (mdrun -nb gpu -pme gpu -update gpu).
    link: https://manual.gromacs.org/current/user-guide/environment-variables.html

  - name: lammps-kokkos
    commands: [lmp, lmp_*]
    only_with: [-sf kk*, -suffix kk*, -k on, -kokkos on]
    rate: &lammps_rate
      seconds: '^Loop time of ([0-9.e+-]+) on '
      value: '^Performance: .* ([0-9.]+) timesteps/s'
      unit: timesteps/s
      logs: [log.*, '*.log']
    needs_gpu: [-k on g, -k on gpus, -kokkos on g, -kokkos on gpus]
    without_gpu: with SADVISE_MODE=cpu, call a CPU build with -sf omp in its place
    advice: >
      With KOKKOS, LAMMPS copies its data to the host for each fix or compute that has no Kokkos
      version, and for thermo and dump output. Replace the former, and space out the latter.
    link: https://docs.lammps.org/Speed_kokkos.html

  - name: lammps-gpu
    commands: [lmp, lmp_*]
    only_with: &lammps_gpu [-sf gpu, -suffix gpu, -sf hybrid gpu, -pk gpu, -package gpu]
    rate: *lammps_rate
    threads_variable: OMP_NUM_THREADS
    needs_gpu: *lammps_gpu
    without_gpu: with SADVISE_MODE=cpu, give -sf omp in its place
    advice: >
      LAMMPS's GPU package leaves bonds, fixes and computes on the CPU, and copies the atoms at every
      step. Give it more threads or MPI tasks for each GPU, or use KOKKOS, which keeps them there.
    link: https://docs.lammps.org/Speed_gpu.html

  # The package may also be chosen in the input file, which sadvise does not read.
  - name: lammps
    commands: [lmp, lmp_*]
    rate: *lammps_rate
    threads_variable: OMP_NUM_THREADS

  # It is a Python library, and is recognised by the table of a StateDataReporter that prints to the
  # job's output with speed=True and elapsedTime=True.
  - name: openmm
    commands: [openmm, openmm.*]
    rate_table: {seconds: Elapsed Time (s), value: Speed (ns/day), unit: ns/day}

  - name: amber
    commands: [pmemd, pmemd.*, sander, sander.*]
    needs_gpu: [pmemd.cuda*]
    without_gpu: with SADVISE_MODE=cpu, call pmemd.MPI in its place

  - name: namd
    commands: [namd2, namd3]
    # NAMD prints one such line every outputTiming steps.
    progress: '^TIMING: ([0-9]+) '
    needs_gpu: [+devices]
    without_gpu: with SADVISE_MODE=cpu, call a build without CUDA in its place
    advice: >
      NAMD 3 integrates on the GPU with `GPUResident on` in its configuration file. Printing energies
      less often helps that mode further.
    link: https://tcbg.illinois.edu/Research/namd/3.0/ug/node12.html

  # A plain `python train.py` shows nothing of PyTorch, and is not recognised.
  - name: pytorch
    commands: [torchrun, torch.distributed.run, torch.distributed.launch]
    advice: >
      In PyTorch, give the DataLoader pin_memory=True and some workers, and keep .item() and .cpu()
      out of the inner loop.
    link: https://docs.pytorch.org/tutorials/recipes/recipes/tuning_guide
