#!/usr/bin/env bash
# A real Slurm of two nodes on one machine, each with two stand-in GPUs: cluster.bash DIRECTORY
# It needs root, slurm-wlm, munge and iproute2, and is to be run under
#     unshare --net --pid --fork --mount-proc --kill-child
# so that it has loopback alone and every daemon ends with it. DIRECTORY/ready appears once it takes jobs.
# A job in the partition "high" preempts those in "low".
set -euo pipefail
((BASHPID == 1)) || { echo "run this in namespaces of its own; its first lines say how" >&2 && exit 2; }
cd "$1"
export SLURM_CONF=$PWD/slurm.conf

# With 127.0.0.1 as its only address, Slurm resolves no name at all.
ip link set lo up
ip address add 127.0.0.2/8 dev lo

mkdir state cgroup {spool,tmp}-{n1,n2}
mungekey --create --keyfile key
mknod gpu0 c 1 3
mknod gpu1 c 1 5
echo "Name=gpu File=$PWD/gpu[0-1]" >gres.conf
# slurmd always loads a cgroup plugin; this one, in an empty directory, stays idle.
printf 'CgroupPlugin=cgroup/v1\nCgroupMountpoint=%s\n' "$PWD/cgroup" >cgroup.conf

# A requeued job waits out cred_expire. PMIx needs a TmpFS for each node.
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$PWD/munge.sock,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool-%n
TmpFS=$PWD/tmp-%n
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
KillWait=10
GresTypes=gpu
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 CPUs=16 Gres=gpu:2
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002 CPUs=16 Gres=gpu:2
PartitionName=low Nodes=ALL PriorityTier=1 GraceTime=20 Default=YES
PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF
END

munged --foreground --force --key-file="$PWD/key" --socket="$PWD/munge.sock" --pid-file="$PWD/munge.pid" \
    --seed-file="$PWD/seed" &>munge.log &
until [[ -S munge.sock ]]; do sleep 0.1; done
slurmctld -D &>slurmctld.log &
slurmd -D -N n1 &>n1.log &
slurmd -D -N n2 &>n2.log &
until [[ $(sinfo --noheader --partition=low --states=idle --format=%D 2>/dev/null) == 2 ]]; do sleep 0.5; done
touch ready
wait
