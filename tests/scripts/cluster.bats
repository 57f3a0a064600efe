#!/usr/bin/env bats
# The job scripts on a real Slurm of two nodes, which cluster.bash starts on this machine.

load ../helpers

ENDLESS=(M1277 --b1 1e9 --curves 1000)
ISOLATE=(unshare --net --pid --fork --mount-proc --kill-child)

# Starts a cluster for this test alone; the teardown ends it.
cluster() {
    local program
    only_long
    for program in slurmctld slurmd munged ip nsenter; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
    "${ISOLATE[@]}" mknod probe c 1 3 2>/dev/null || skip "it takes root, and the right to make namespaces"
    mkdir cluster
    start "${ISOLATE[@]}" "$ROOT/tests/scripts/cluster.bash" cluster
    disown
    eventually test -e cluster/ready
    # The two nodes must not share memory.
    export SLURM_CONF=$PWD/cluster/slurm.conf OMPI_MCA_btl=self,tcp
}

slurm() {
    nsenter --net="/proc/$job/ns/net" "$@"
}

# Passes a failure on, showing the job's output.
with_log() {
    local failure=$?
    cat log.txt
    return "$failure"
}

# submit OPTIONS SCRIPT ARGUMENT...: the first job of a cluster is job 1.
submit() {
    local options
    read -ra options <<<"$1"
    slurm sbatch --output=log.txt "${options[@]}" "$ROOT/slurm/$2.sbatch" "${@:3}" || with_log
}

job_has() {
    slurm scontrol show job "$1" | grep -qw "$2"
}

# at_work N [DIR]: waits until the job is in its Nth run and has signed the lock, then wipes the signature.
at_work() {
    local lock=${2:-primefleet.job}/lock
    { eventually grep -q "run $1:" log.txt && eventually test -s "$lock"; } || with_log
    : >"$lock"
}

warned_and_resumed() {
    submit '-n 4' sweep "${ENDLESS[@]}"
    at_work 1
    slurm scancel --batch --signal=USR1 1
    at_work 2
    contains "$(<log.txt)" "stopped by SIGUSR1, with all work saved"
}

preempted_and_resumed() {
    submit '-n 4' sweep "${ENDLESS[@]}"
    at_work 1
    slurm sbatch --partition=high --nodes=2 --exclusive --output=/dev/null --wrap=true
    at_work 2
    job_has 2 JobState=COMPLETED
    job_has 1 PreemptTime=None
}

cancelled_for_good() {
    submit '-n 4' sweep "${ENDLESS[@]}"
    at_work 1
    slurm scancel 1
    eventually job_has 1 JobState=CANCELLED
    job_has 1 Restarts=0
}

# Four ranks on two nodes find a factor, and write down which cards each of them sees.
four_ranks_see() {
    printf '#!/bin/sh\necho "$SLURMD_NODENAME:$CUDA_VISIBLE_DEVICES" >>cards.txt\nexec %q "$@"\n' \
        "$PRIMEFLEET" >wrapper
    chmod +x wrapper
    PRIMEFLEET=$PWD/wrapper submit '--wait -n 4' sweep '(3^467-1)/2' --b1 11000 --sigma 380 --curves 16 \
        --device cpu
    contains "$(final '.factors[]')" 27836167022857
    same "$(sort cards.txt | xargs)" "$1"
}

@test "srun: each rank gets a card" {
    cluster
    four_ranks_see "n1:0 n1:1 n2:0 n2:1"
}

@test "mpirun: each rank sees its node's cards" {
    cluster
    PRIMEFLEET_LAUNCHER=mpirun four_ranks_see "n1:0,1 n1:0,1 n2:0,1 n2:0,1"
}

@test "an array shares out a list, and one index can be submitted again" {
    cluster
    printf '%s\n' M521 M607 M1279 M2203 M2281 M3217 >list.txt
    submit '--wait --array=10-16:2' candidates -i list.txt
    same "$(cat primefleet.job/*/results.jsonl | jq -r 'select(.final).number' | sort -V)" "$(<list.txt)"
    rm -r primefleet.job/12
    submit '--wait --array=12' candidates -i list.txt
    same "$(final .number primefleet.job/12 | sort -V | xargs)" "M607 M3217"
    run -2 submit '--wait --array=0,2,3,6' candidates -i list.txt --dir irregular
    same "$(ls irregular)" ""
}

@test "the index that has the array's own job id requeues itself alone" {
    cluster
    submit --array=0-1 sweep M1619 "${ENDLESS[@]}"
    at_work 1 primefleet.job/0
    at_work 1 primefleet.job/1
    slurm scancel --batch --signal=USR1 1_1
    at_work 2 primefleet.job/1
    same "$(grep -c '1_1: taking share 2/2' log.txt)" 2
    job_has 1_0 Restarts=0
}

@test "Slurm's own warning before the time limit requeues the job" {
    cluster
    submit '--time=3' sweep "${ENDLESS[@]}"
    eventually grep -q "stopped by SIGUSR1, with all work saved" log.txt
    eventually job_has 1 Restarts=1
}

@test "srun: a warned job saves and resumes" {
    cluster
    warned_and_resumed
}

@test "mpirun: a warned job saves and resumes" {
    cluster
    PRIMEFLEET_LAUNCHER=mpirun warned_and_resumed
}

@test "srun: a preempted job saves and resumes" {
    cluster
    preempted_and_resumed
    contains "$(<log.txt)" "stopped by SIGTERM, with all work saved"
}

@test "mpirun: a preempted job resumes" {
    cluster
    PRIMEFLEET_LAUNCHER=mpirun preempted_and_resumed
}

@test "srun: a cancelled job saves and stays cancelled" {
    cluster
    cancelled_for_good
    contains "$(<log.txt)" "stopped by SIGTERM, with all work saved"
}

@test "mpirun: a cancelled job stays cancelled" {
    cluster
    PRIMEFLEET_LAUNCHER=mpirun cancelled_for_good
}
