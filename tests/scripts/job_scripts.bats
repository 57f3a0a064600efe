#!/usr/bin/env bats
# The job scripts on the real primefleet, with stand-ins for Slurm's commands. cluster.bats has real Slurm.

load ../helpers

# Mersenne primes, so that each takes a real test, and a sweep that would take days.
LIST=(M521 M607 M1279 M2203 M2281 M3217 M4253 M4423 M9689 M9941)
ENDLESS=(M1277 --b1 1e9 --curves 1000)

stand_in() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"$BATS_FILE_TMPDIR/$1"
    chmod +x "$BATS_FILE_TMPDIR/$1"
}

setup_file() {
    stand_in squeue 'echo "$SUBMITTED"'
    stand_in scontrol '
        [[ $1 == show ]] || echo "$*" >>scontrol.txt
        echo "JobId=$SLURM_JOB_ID PreemptTime=${PREEMPT_TIME:-None}"'
    stand_in srun '
        [[ $1 != --mpi=list ]] || exec echo "${PLUGINS:-pmi2 pmix}"
        while [[ $1 == --* ]]; do echo "$1" >>srun.txt && shift; done
        echo $$ >rank.txt
        exec "$@"'
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

# submit SCRIPT ARGUMENT...: becomes job 100, running a copy of the script as Slurm does.
submit() {
    local original=${SCRIPTS:-$ROOT/slurm}/$1.sbatch
    cp "$original" spooled
    SLURM_JOB_ID=100 SUBMITTED="$original ${*:2}" exec bash spooled "${@:2}"
}

# submit_index INDEX FIRST-LAST:STEP SCRIPT ARGUMENT...
submit_index() {
    local first last step
    IFS=-: read -r first last step <<<"$2"
    export SLURM_ARRAY_JOB_ID=100 SLURM_ARRAY_TASK_ID=$1 SLURM_ARRAY_TASK_MIN=$first
    export SLURM_ARRAY_TASK_MAX=$last SLURM_ARRAY_TASK_STEP=$step
    export SLURM_ARRAY_TASK_COUNT=${COUNT:-$(((last - first) / step + 1))}
    submit "${@:3}"
}

is_working() {
    grep -q '^process' primefleet.job/lock
}

@test "a sweep runs under srun with PMIx, and is not requeued once done" {
    SLURM_CPUS_PER_TASK=3 run -0 submit sweep '(3^467-1)/2' --b1 11000 --sigma 380 --curves 16 --one
    same "$(final '.factors[0]')" 27836167022857
    same "$(xargs <srun.txt)" "--mpi=pmix --kill-on-bad-exit=1 --cpus-per-task=3"
    [[ ! -e scontrol.txt ]]
}

@test "the two scripts differ only in their command" {
    code() { grep -v '^#\( \|$\)' "$ROOT/slurm/$1.sbatch"; }
    same "$(code sweep | sed 's/ecm/test/')" "$(code candidates)"
}

@test "arguments stay text, in an array too" {
    local name='a b;$(touch ran) *'
    touch '5x2^127+1'
    echo M521 >"$name.txt"
    run -0 submit candidates '5*2^127+1' -i "$name.txt" --dir "$name.job"
    same "$(final .number "$name.job" | sort | xargs)" '5*2^127+1 M521'
    run -0 submit_index 0 0-0:1 candidates "-i$name.txt" "--dir=$name.array" -- '5*2^127+1'
    same "$(final .number "$name.array/0" | sort | xargs)" '5*2^127+1 M521'
    [[ ! -e ran ]]
}

@test "the job's standard input reaches primefleet" {
    run -0 submit candidates <<<M521
    same "$(final .number)" M521
}

@test "the warning makes the job save and requeue itself" {
    start submit sweep "${ENDLESS[@]}"
    eventually is_working
    kill -USR1 "$job"
    ends_with 75
    contains "$(<err.txt)" "stopped by SIGUSR1, with all work saved"
    same "$(<scontrol.txt)" "requeue 100"
}

@test "a cancelled job saves and stays cancelled" {
    start submit sweep "${ENDLESS[@]}"
    eventually is_working
    kill -TERM "$job" "$(<rank.txt)"
    ends_with 75
    [[ ! -e scontrol.txt ]]
}

@test "killed ranks are a failure, unless the job is being preempted" {
    start submit sweep "${ENDLESS[@]}"
    eventually is_working
    kill -KILL "$(<rank.txt)"
    ends_with 137
    [[ ! -e scontrol.txt ]]

    rm primefleet.job/lock
    PREEMPT_TIME=2030-01-01T00:00:00 start submit sweep "${ENDLESS[@]}"
    eventually is_working
    kill -KILL "$(<rank.txt)"
    ends_with 137
    same "$(<scontrol.txt)" "requeue 100"
}

@test "without PMIx the ranks start under mpirun, which passes the warning on" {
    # Seeing a job id, Open MPI would look for the rest of a real allocation.
    mkdir bin
    printf '#!/bin/sh\nexec env -u SLURM_JOB_ID %q --oversubscribe -n 2 "$@"\n' "$(command -v mpirun)" \
        >bin/mpirun
    chmod +x bin/mpirun
    cp "$PRIMEFLEET" bin
    PATH=$PWD/bin:$PATH PRIMEFLEET='' PLUGINS=pmi2 start submit sweep "${ENDLESS[@]}"
    eventually is_working
    kill -USR1 "$job"
    ends_with 75
    contains "$(<err.txt)" "mpirun --bind-to none $PWD/bin/primefleet ecm"
    same "$(<scontrol.txt)" "requeue 100"
}

@test "an array's indices take each number once between them" {
    local array index first last step
    for array in 1-8:1 0-7:1 10-17:1 0-14:2; do
        IFS=-: read -r first last step <<<"$array"
        for ((index = first; index <= last; index += step)); do
            run -0 submit_index "$index" "$array" candidates "${LIST[@]}" --dir "$array"
        done
        same "$(cat "$array"/*/results.jsonl | jq -r 'select(.final).number' | sort -V | xargs)" "${LIST[*]}"
        same "$(final .number "$array/$first" | sort -V | xargs)" "M521 M9689"
        run -0 primefleet status --json "$array"/*
        same "$(jq -r '.number // empty' <<<"$output" | sort -V | xargs)" "${LIST[*]}"
    done
}

@test "an index submitted again by itself keeps its share" {
    run -0 submit_index 0 0-7:1 candidates "${LIST[@]}"
    run -0 submit_index 3 3-3:1 candidates "${LIST[@]}"
    contains "$output" "taking share 4/8"
    same "$(final .number primefleet.job/3)" M2203
    COUNT=3 run -0 submit_index 5 2-6:1 candidates "${LIST[@]}" # --array=2,5,6
    same "$(final .number primefleet.job/5)" M3217
}

@test "an array that would leave numbers out is refused" {
    printf '%s\n' "${LIST[@]}" | tee list.txt >other.txt
    COUNT=3 run -2 submit_index 1 1-9:1 candidates -i list.txt # --array=1,2,9
    contains "$output" "use an array such as 0-7"

    run -0 submit_index 0 0-7:1 candidates -i list.txt
    run -2 submit_index 1 0-15:1 candidates -i list.txt
    contains "$output" "is split for --array=0-7, without index 15"
    run -2 submit_index 1 0-3:1 candidates -i other.txt
    contains "$output" "this list is new"
    same "$(ls primefleet.job)" 0

    run -0 submit_index 0 0-7:1 candidates -i other.txt
    run -0 submit_index 1 1-1:1 candidates -i other.txt
}

@test "an array and a plain job do not share a directory" {
    run -0 submit_index 0 0-1:1 candidates M521 --dir array
    run -2 submit candidates M521 --dir array
    contains "$output" "holds a job array"
    run -0 submit candidates M521 --dir plain
    run -2 submit_index 0 0-1:1 candidates M521 --dir plain
    contains "$output" "not an array"
}

@test "each index has its own save file, and --shard 1/1 gives each the whole list" {
    local index
    for index in 1 2; do
        run -0 submit_index "$index" 1-2:1 sweep M1277 --b1 100 --curves 3 --save residues.txt --shard 1/1
        same "$(grep -c METHOD=ECM "residues.txt.$index")" 3
    done
}

@test "an index requeues itself and not its array" {
    run -75 submit_index 4 4-4:1 sweep "${ENDLESS[@]}" --time-limit 0.1s
    same "$(<scontrol.txt)" "requeue 100_4"
}

@test "primefleet is found beside the scripts, in a checkout or installed" {
    ! type -P primefleet || skip "a primefleet is on PATH"
    mkdir -p 'a checkout'/build prefix/{bin,share/primefleet}
    cp -r "$ROOT/slurm" 'a checkout'
    cp -r "$ROOT/slurm" prefix/share/primefleet
    SCRIPTS="$PWD/a checkout/slurm" PRIMEFLEET='' run -2 submit candidates M521
    contains "$output" "cannot find primefleet"

    cp "$PRIMEFLEET" 'a checkout/build'
    cp "$PRIMEFLEET" prefix/bin
    SCRIPTS='a checkout/slurm' SLURM_SUBMIT_DIR=$PWD PRIMEFLEET='' run -0 submit candidates M521
    contains "$output" "/a checkout/build/primefleet test"
    SCRIPTS=$PWD/prefix/share/primefleet/slurm PRIMEFLEET='' run -0 submit candidates M521
    contains "$output" "/prefix/bin/primefleet test"
}

@test "mistakes end the job with a reason, and no requeue" {
    run -1 "$ROOT/slurm/sweep.sbatch"
    contains "$output" "submit this script with sbatch"
    PRIMEFLEET=nowhere run -2 submit candidates M521
    contains "$output" "PRIMEFLEET is 'nowhere'"
    run -2 submit_index 0 0-1:1 candidates M521 --dir
    contains "$output" "--dir needs a value"
    run -2 submit candidates -i absent.txt
    contains "$output" "cannot read absent.txt"
    [[ ! -e scontrol.txt ]]
}
