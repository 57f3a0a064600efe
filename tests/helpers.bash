# What the bats tests share. Each test runs in an empty directory of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
export ROOT DATA=$ROOT/tests/data PRIMEFLEET=$BUILD/primefleet TWIN=$BUILD/tests/primefleet-twin
export PRIMEFLEET_CACHE=${PRIMEFLEET_CACHE:-$BUILD/cache}

# Open MPI 4 and 5, as root, with more ranks than cores, on loopback and shared memory alone.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent=false
export MPIRUN=(mpirun --oversubscribe --bind-to none)

# Only the gpu suite may use a card, so that the others do the same everywhere.
[[ ${TEST_SUITE:-} == gpu ]] || export CUDA_VISIBLE_DEVICES=

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    started=()
}

teardown() {
    local id
    for id in "${started[@]}"; do
        kill_tree "$id"
    done
}

primefleet() {
    "$PRIMEFLEET" "$@"
}

# on_ranks N ARGUMENT...: primefleet under mpirun.
on_ranks() {
    "${MPIRUN[@]}" -n "$1" "$PRIMEFLEET" "${@:2}"
}

# start COMMAND...: runs it in the background, with its output in out.txt and err.txt and its id in $job.
start() {
    "$@" >out.txt 2>err.txt </dev/null 3>&- &
    job=$!
    started+=("$job")
}

# ends_with STATUS: waits for $job.
ends_with() {
    local status=0
    wait "$job" || status=$?
    unset 'started[-1]'
    cat err.txt
    same "$status" "$1"
}

# SIGKILL to a process and its children, all at once.
kill_tree() {
    local children
    mapfile -t children < <(pgrep -P "$1")
    kill -KILL "$1" "${children[@]}" 2>/dev/null || true
}

# eventually COMMAND...: repeats it until it succeeds, for up to two minutes.
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || { echo "never happened: $*" && return 1; }
        sleep 0.05
    done
}

same() {
    [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && return 1; }
}

contains() {
    [[ $1 == *"$2"* ]] || { printf 'got:     %s\nwithout: %s\n' "$1" "$2" && return 1; }
}

# final FILTER [DIR]: a jq filter on each task's last record.
final() {
    jq -r "select(.final) | $1" "${2:-primefleet.job}/results.jsonl"
}

# rows FILE: a table of tests/data without its comments.
rows() {
    grep -v '^#' "$DATA/$1"
}

only_long() {
    [[ ${TEST_SUITE:-} == long ]] || skip "in make test-long"
}
