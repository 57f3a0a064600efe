# What the job scripts beside this file share. docs/clusters.md describes them.
# shellcheck shell=bash

STOPPED=75 # primefleet saved its work and wants to be run again
SCRIPTS=$(dirname "${BASH_SOURCE[0]}")

# An array's own job id is also that of one of its indices, so a bare id could name them all.
THIS_JOB=$SLURM_JOB_ID
[[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || THIS_JOB=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID

say() {
    echo "job $THIS_JOB: $*" >&2
}

refuse() {
    say "$@"
    exit 2
}

# Sets $program: $PRIMEFLEET, the one on PATH, or the one built or installed with these scripts.
find_program() {
    program=$(command -v "${PRIMEFLEET:-primefleet}") && [[ -x $program ]] && return
    [[ -z ${PRIMEFLEET:-} ]] || refuse "PRIMEFLEET is '$PRIMEFLEET', which is not a program"
    for program in "$SCRIPTS"/{../build,../../../bin}/primefleet; do
        [[ -x $program ]] && program=$(realpath "$program") && return
    done
    refuse "cannot find primefleet; build it, put it on PATH, or set PRIMEFLEET to its path"
}

# Sets $directory, $save, $shard and $lists from the arguments, and $others to all but --dir and --save.
read_arguments() {
    directory=primefleet.job save='' shard='' lists='' others=()
    while (($#)) && [[ $1 != -- ]]; do
        case $1 in
        --dir=* | --save=* | --shard=* | --input=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        -i?*) set -- -i "${1#-i}" "${@:2}" ;;
        esac
        case $1 in
        --dir) directory=${2:-} ;;
        --save) save=${2:-} ;;
        --shard) shard=${2:-} others+=("${@:1:2}") ;;
        -i | --input) lists+=" -i ${2:-}" others+=("${@:1:2}") ;;
        *) others+=("$1") && shift && continue ;;
        esac
        [[ ${2:-} ]] || refuse "$1 needs a value"
        shift 2
    done
    others+=("$@")
}

# is_among INDEX FIRST LAST STEP
is_among() {
    (($2 <= $1 && $1 <= $3 && ($1 - $2) % $4 == 0))
}

# Sets $shard to this index's share. The first array in a directory fixes the split, so that an index
# submitted again, alone or with others, gets the numbers that it had before.
choose_shard() {
    local index=$SLURM_ARRAY_TASK_ID count=${SLURM_ARRAY_TASK_COUNT:?}
    local low=${SLURM_ARRAY_TASK_MIN:?} high=${SLURM_ARRAY_TASK_MAX:?} gap=${SLURM_ARRAY_TASK_STEP:?}
    local record=$directory/.array split first last step shares member

    if [[ ! -L $record/split ]]; then
        ((low + (count - 1) * gap == high)) ||
            refuse "a list is split over a range of indices only; use an array such as 0-7 or 0-14:2"
        # Of the indices that start at once, one alone can make the link, on NFS too.
        ln -s "$low-$high:$gap" "$record/split" 2>/dev/null
    fi
    split=$(readlink "$record/split") || refuse "cannot write in $record; use another --dir"
    IFS=-: read -r first last step <<<"$split"
    shares=$(((last - first) / step + 1))
    split=--array=${split%:1}

    for member in "$low" "$high" "$index"; do
        is_among "$member" "$first" "$last" "$step" ||
            refuse "$directory is split for $split, without index $member; use that array, or another --dir"
    done
    # Part of the array may repeat a list, but would leave most of a new one undone.
    if ! grep -qsxF "$lists" "$record/lists"; then
        ((count == shares)) ||
            refuse "$directory is split for $split, and this list is new; use that array, or another --dir"
        echo "$lists" >>"$record/lists"
    fi
    shard=$(((index - first) / step + 1))/$shares
    say "taking share $shard, as $directory is split for $split"
}

# Sets $arguments to the user's, with a directory, a share and a --save file of this index's own.
arguments_for_index() {
    [[ ! -e $directory/lock ]] || refuse "$directory holds a job that is not an array; use another --dir"
    mkdir -p -- "$directory/.array" || refuse "cannot write in $directory; use another --dir"
    arguments=(--dir "$directory/$SLURM_ARRAY_TASK_ID")
    [[ -z $save ]] || arguments+=(--save "$save.$SLURM_ARRAY_TASK_ID")
    if [[ -z $shard ]]; then
        choose_shard
        arguments+=(--shard "$shard")
    fi
    arguments+=("${others[@]}")
}

# mpirun starts one Slurm task on each other node, and all the ranks there see only that task's GPUs.
give_mpirun_all_gpus() {
    local fewest_ranks
    [[ ${SLURM_GPUS_PER_TASK:-} == 1 ]] || return 0
    fewest_ranks=$(tr , '\n' <<<"$SLURM_TASKS_PER_NODE" | sort -n | head -n 1) # from a list like 4(x2),3
    export SLURM_GPUS_PER_NODE=${fewest_ranks%(*}
    unset SLURM_GPUS_PER_TASK
}

# Sets $launcher. Open MPI starts under srun only through PMIx.
choose_launcher() {
    local name=mpirun
    [[ $(srun --mpi=list 2>&1) != *pmix* ]] || name=srun
    case ${PRIMEFLEET_LAUNCHER:-$name} in
    srun)
        # Slurm 22.05 and 23.02 do not hand --cpus-per-task down from sbatch.
        launcher=(srun --mpi=pmix --kill-on-bad-exit=1 "--cpus-per-task=${SLURM_CPUS_PER_TASK:-1}")
        ;;
    mpirun)
        # A build on conda-forge's Open MPI needs the mpirun that came with it.
        name=${program%/*}/../.deps/env/bin/mpirun
        [[ -x $name ]] || name=mpirun
        launcher=("$name" --bind-to none)
        give_mpirun_all_gpus
        ;;
    *) refuse "PRIMEFLEET_LAUNCHER is '$PRIMEFLEET_LAUNCHER'; write srun or mpirun" ;;
    esac
}

# Some builds of mpirun do not pass the signal on, and one rank that gets it stops them all.
warn_launcher() {
    local name=${program##*/}
    kill -USR1 "$1" 2>/dev/null
    pkill -USR1 --parent "$1" --exact "${name:0:15}"
}

# Runs a command to its end and sets $status. It runs in the background, where alone traps are prompt. It is polled,
# since bash can lose the status of a child that ends just as a signal interrupts `wait`.
run_with_signals() {
    local child=''
    trap 'warn_launcher "$child"' USR1
    # The script gets SIGTERM only when Slurm has already decided what becomes of the job.
    trap 'decided=yes' TERM
    "$@" <&0 &
    child=$!
    while kill -0 "$child" 2>/dev/null; do
        sleep 0.2
    done
    wait "$child"
    status=$?
}

# Preemption can kill the ranks before they have saved; the last checkpoint then serves.
is_preempted() {
    [[ $(scontrol show job "$THIS_JOB") =~ PreemptTime=[0-9] ]]
}

# run_job COMMAND ARGUMENT...
run_job() {
    local command=$1 arguments=("${@:2}") decided=''
    find_program
    read_arguments "${arguments[@]}"
    if [[ ${SLURM_ARRAY_TASK_ID:-} ]]; then
        arguments_for_index
    elif [[ -d $directory/.array ]]; then
        refuse "$directory holds a job array; submit with --array, or use another --dir"
    fi
    choose_launcher

    say "run $((${SLURM_RESTART_COUNT:-0} + 1)): ${launcher[*]} $program $command ${arguments[*]}"
    run_with_signals "${launcher[@]}" "$program" "$command" "${arguments[@]}"

    # Slurm does not requeue a preempted job that ends within its grace time, so the job asks.
    if ((status != 0)) && { ((status == STOPPED)) || is_preempted; } && [[ -z $decided ]]; then
        say "unfinished; going back into the queue"
        scontrol requeue "$THIS_JOB" || say "Slurm would not requeue it; submit the same command to resume"
    fi
    exit "$status"
}
