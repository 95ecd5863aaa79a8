# PEACH2, the FPGA hub of Tightly Coupled Accelerators: it joins the GPUs of 8 nodes in a PCIe ring.
# The rates are those that its authors report. sadvise has never run on this hardware, so whatever
# it predicts from them is modelled.
version: 1
shape: ring:8
nodes: tca[1-8]
link_gb_per_s: 2.5  # the middle of the GPU-to-GPU range
hop_us: 0.25
offers:
  - feature: peach2
    max_nodes: 8
    direct:
      latency_us: 2.3
      gb_per_s: {low: 2.3, high: 2.7}
      hop_us: {low: 0.2, high: 0.3}
      staged_latency_us: 17
    # They built an N-body code's locally essential tree in the hub 2.2 times as fast as on a CPU,
    # and estimate 7.2 times with transfers counted. The stream is taken to run at the link's rates.
    in_switch:
      gb_per_s: 2.5
      latency_us: 2.3
      speedup: 2.2
