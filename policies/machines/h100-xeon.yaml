# Measured by `sadvise calibrate`.
version: 1
cpu:
  name: "Intel(R) Xeon(R) Processor"
  scaling:
    - {cores: 1, memory_gb_per_s: 9.5, fp32_gflops: 124.2, fp64_gflops: 62.0}
    - {cores: 2, memory_gb_per_s: 16.5, fp32_gflops: 234.8, fp64_gflops: 121.2}
    - {cores: 4, memory_gb_per_s: 30.8, fp32_gflops: 391.8, fp64_gflops: 167.2}
    - {cores: 8, memory_gb_per_s: 43.9, fp32_gflops: 679.0, fp64_gflops: 349.5}
    - {cores: 16, memory_gb_per_s: 62.5, fp32_gflops: 1080.3, fp64_gflops: 554.5}
gpu:
  name: "NVIDIA H100 80GB HBM3"
  multiprocessors: 132
  memory_gb_per_s: 2973.1
  fp32_gflops: 66102.5
  fp64_gflops: 33400.4
  launch_us: 3.78
  link:
    - {bytes: 4, up_pageable_us: 5.8, up_pinned_us: 6.7, down_pageable_us: 7.9, down_pinned_us: 7.2}
    - {bytes: 16, up_pageable_us: 5.8, up_pinned_us: 6.7, down_pageable_us: 8.2, down_pinned_us: 7.2}
    - {bytes: 64, up_pageable_us: 6.4, up_pinned_us: 7.3, down_pageable_us: 8.2, down_pinned_us: 7.3}
    - {bytes: 256, up_pageable_us: 6.5, up_pinned_us: 7.5, down_pageable_us: 8.2, down_pinned_us: 7.2}
    - {bytes: 1024, up_pageable_us: 6.7, up_pinned_us: 7.7, down_pageable_us: 8.3, down_pinned_us: 7.3}
    - {bytes: 4096, up_pageable_us: 7.2, up_pinned_us: 8.1, down_pageable_us: 8.8, down_pinned_us: 7.4}
    - {bytes: 16384, up_pageable_us: 9.4, up_pinned_us: 10.3, down_pageable_us: 10.8, down_pinned_us: 7.5}
    - {bytes: 65536, up_pageable_us: 20.3, up_pinned_us: 10.2, down_pageable_us: 20.6, down_pinned_us: 8.5}
    - {bytes: 262144, up_pageable_us: 35.3, up_pinned_us: 14.8, down_pageable_us: 47.1, down_pinned_us: 12.3}
    - {bytes: 1048576, up_pageable_us: 118.7, up_pinned_us: 34.7, down_pageable_us: 158.2, down_pinned_us: 28.4}
    - {bytes: 4194304, up_pageable_us: 470.2, up_pinned_us: 108.0, down_pageable_us: 489.6, down_pinned_us: 92.2}
    - {bytes: 16777216, up_pageable_us: 2707.6, up_pinned_us: 416.9, down_pageable_us: 1854.0, down_pinned_us: 340.3}
    - {bytes: 67108864, up_pageable_us: 11650.3, up_pinned_us: 1681.9, down_pageable_us: 7292.0, down_pinned_us: 1367.5}
    - {bytes: 268435456, up_pageable_us: 44249.0, up_pinned_us: 6566.3, down_pageable_us: 27592.2, down_pinned_us: 5385.6}
