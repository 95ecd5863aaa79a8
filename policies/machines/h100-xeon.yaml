# Measured by `sadvise calibrate`.
version: 1
cpu:
  name: "Intel(R) Xeon(R) Processor"
  scaling:
    - {cores: 1, memory_gb_per_s: 8.5, fp32_gflops: 115.9, fp64_gflops: 57.7, sgemm_gflops: 59.0, dgemm_gflops: 26.6}
    - {cores: 2, memory_gb_per_s: 15.7, fp32_gflops: 244.5, fp64_gflops: 112.4, sgemm_gflops: 108.7, dgemm_gflops: 52.8}
    - {cores: 4, memory_gb_per_s: 26.5, fp32_gflops: 449.0, fp64_gflops: 231.0, sgemm_gflops: 219.2, dgemm_gflops: 108.9}
    - {cores: 8, memory_gb_per_s: 42.9, fp32_gflops: 916.8, fp64_gflops: 430.4, sgemm_gflops: 437.0, dgemm_gflops: 213.7}
    - {cores: 16, memory_gb_per_s: 63.7, fp32_gflops: 1274.4, fp64_gflops: 632.9, sgemm_gflops: 463.4, dgemm_gflops: 291.2}
gpu:
  name: "NVIDIA H100 80GB HBM3"
  multiprocessors: 132
  memory_gb_per_s: 2977.5
  fp32_gflops: 66093.6
  fp64_gflops: 33393.8
  launch_us: 3.88
  wait_us: 9.32
  graph_launch_us: 1.96
  graph_kernel_us: 0.79
  allocation_us: 81.85
  pinning_us: 666.29
  context_us: 327418.69
  link:
    - {bytes: 4, up_pageable_us: 5.7, up_pinned_us: 6.7, down_pageable_us: 8.0, down_pinned_us: 7.3}
    - {bytes: 16, up_pageable_us: 5.7, up_pinned_us: 6.7, down_pageable_us: 8.3, down_pinned_us: 7.2}
    - {bytes: 64, up_pageable_us: 6.4, up_pinned_us: 7.4, down_pageable_us: 8.4, down_pinned_us: 7.2}
    - {bytes: 256, up_pageable_us: 6.5, up_pinned_us: 7.5, down_pageable_us: 8.4, down_pinned_us: 7.3}
    - {bytes: 1024, up_pageable_us: 6.7, up_pinned_us: 7.8, down_pageable_us: 8.4, down_pinned_us: 7.3}
    - {bytes: 4096, up_pageable_us: 7.1, up_pinned_us: 8.2, down_pageable_us: 8.9, down_pinned_us: 7.4}
    - {bytes: 16384, up_pageable_us: 9.4, up_pinned_us: 10.4, down_pageable_us: 11.0, down_pinned_us: 7.6}
    - {bytes: 65536, up_pageable_us: 20.2, up_pinned_us: 10.4, down_pageable_us: 21.0, down_pinned_us: 8.6}
    - {bytes: 262144, up_pageable_us: 36.1, up_pinned_us: 15.1, down_pageable_us: 49.1, down_pinned_us: 12.3}
    - {bytes: 1048576, up_pageable_us: 122.7, up_pinned_us: 35.9, down_pageable_us: 161.5, down_pinned_us: 29.0}
    - {bytes: 4194304, up_pageable_us: 484.4, up_pinned_us: 108.1, down_pageable_us: 516.8, down_pinned_us: 93.4}
    - {bytes: 16777216, up_pageable_us: 3081.7, up_pinned_us: 404.6, down_pageable_us: 1908.0, down_pinned_us: 353.6}
    - {bytes: 67108864, up_pageable_us: 12173.2, up_pinned_us: 1601.7, down_pageable_us: 7409.7, down_pinned_us: 1418.1}
    - {bytes: 268435456, up_pageable_us: 47586.9, up_pinned_us: 6382.6, down_pageable_us: 28275.1, down_pinned_us: 5753.1}
