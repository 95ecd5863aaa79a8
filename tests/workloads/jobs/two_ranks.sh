#!/bin/bash
# Runs a script as two ranks on one GPU, which NCCL allows if each seems to be on a host of its own.
export MASTER_ADDR=127.0.0.1 MASTER_PORT=$((29000 + $$ % 1000)) WORLD_SIZE=2
export NCCL_SOCKET_IFNAME=lo NCCL_IB_DISABLE=1
env -u JOB_TURNS RANK=1 NCCL_HOSTID=host1 python3 "$@" &
RANK=0 NCCL_HOSTID=host0 python3 "$@" && wait $!
