#!/usr/bin/env bash
# A one-node SLURM on loopback, with a dummy GPU. Needs root, and Debian's slurmctld, slurmd,
# slurm-client and munge.
#
#   slurm.sh FOLDER CONTROLLER_PORT NODE_PORT    prints "ready", and runs until its input closes
#
# Clients need SLURM_CONF=FOLDER/slurm.conf, and FOLDER/bin first on their PATH.
set -euo pipefail
cd "$1"
host=$(hostname -s)
mkdir state spool bin
mungekey --create --keyfile="$PWD/munge.key"
mknod gpu0 c 1 3
echo "Name=gpu File=$PWD/gpu0" >gres.conf
echo "CgroupPlugin=cgroup/v1" >cgroup.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$2
SlurmdPort=$3
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.sock
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=64000 Gres=gpu:1
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
export SLURM_CONF=$PWD/slurm.conf
# Snakemake's plugin strips SLURM_CONF before it calls srun.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" >bin/srun
chmod +x bin/srun

trap 'scancel --signal=KILL --full --partition=main || true; kill $(jobs -p); wait' EXIT
munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.sock" \
  --pid-file="$PWD/munged.pid" --seed-file="$PWD/munge.seed" >daemons.log 2>&1 &
for _ in {1..100}; do [ -S munge.sock ] || sleep 0.1; done
slurmctld -D >>daemons.log 2>&1 &
slurmd -D >>daemons.log 2>&1 &
for _ in {1..100}; do
  if [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; then
    echo ready
    cat >/dev/null
    exit
  fi
  sleep 0.3
done
cat daemons.log >&2
exit 1
