#!/usr/bin/env bats
# Help, records, and the commands that do no job.
load ../helpers

@test "every command has help with examples" {
    local command commands
    commands=$(primefleet --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    same "$(xargs <<<"$commands")" "ecm test status results forget devices bench compile"
    for command in $commands; do
        contains "$(primefleet "$command" --help)" "Examples:
  primefleet $command"
    done
    [[ $(primefleet --version) =~ ^primefleet\ [0-9.]+$ ]]
}

@test "records have the documented keys and types" {
    primefleet test '5*2^1015+1' --method proth
    primefleet ecm '(3^467-1)/2' --b1 11k --sigma 386 --curves 1
    local types='[to_entries[] | "\(.key):\(.value | type | .[0:3])"] | sort | join(" ")'
    same "$(jq -r "$types" primefleet.job/results.jsonl | sed -n '1p;3p')" \
        "base:num device:str errors:obj final:boo id:str iterations:num method:str number:str res64:str seconds:num \
status:str time:str version:str
b1:num b2:num cofactor:str cofactor_status:str curves:num device:str errors:obj factors:arr final:boo id:str \
method:str number:str param:num seconds:num sigma:str stage:num status:str t_level:num time:str version:str"
    same "$(jq -r .final primefleet.job/results.jsonl | xargs)" "true false true"
    contains "$(primefleet results)" "27836167022857; probable-prime cofactor"
    contains "$(primefleet status)" "2 of 2 tasks finished"
}

@test "with no GPU, auto says why it is on the CPU and gpu fails" {
    run -0 primefleet test M7 --method ll
    contains "$output" "running on the CPU: "
    run -0 primefleet test M13 --method ll --device cpu
    same "${output% (*}" "M13 is prime"
    run -1 primefleet test M17 --method ll --device gpu
    contains "$output" "--device cpu"
    same "$(primefleet devices --json | jq -r .kind)" cpu
    same "$("$TWIN" devices --json | jq -r '.index // .kind' | xargs)" "0 1 cpu"
}

@test "bench reports what it ran, and its figures follow from that" {
    run -0 --separate-stderr primefleet bench --size 248 --b1 1000 --curves 200 M216091 --duration 0.2 --json
    jq -es 'first | .bits == 248 and (.steps_per_second * .seconds / (200 * 1438) - 1 | fabs) < 0.2' <<<"$output"
    jq -es 'last | (.microseconds * .iterations / 1e6 / .seconds - 1 | fabs) < 0.01' <<<"$output"
    run -2 primefleet bench 1001
    [[ ! -e primefleet.job ]]
}

@test "with the standard descriptors closed, nothing is printed into the job's files" {
    bash -c 'exec "$0" test M127 --method ll <&- >&- 2>&-' "$PRIMEFLEET"
    same "$(final .number) $(wc -l <primefleet.job/lock)" "M127 1"
}

# Starts a job with more results than a pipe holds, and a reader on descriptor 5 that takes none of them.
start_unread() {
    seq 1001 2 2999 >list.txt
    mkfifo unread
    start bash -c 'exec "$0" test -i list.txt --json &>unread' "$PRIMEFLEET"
    exec 5<unread
    eventually awk 'END { exit NR < 1000 }' primefleet.job/results.jsonl
}

@test "a job goes on while its output is not read, and prints it all in the end" {
    start_unread
    grep '^{' <&5 | cmp primefleet.job/results.jsonl
    ends_with 0
}

@test "a job whose output is not read can be stopped" {
    start_unread
    kill -TERM "$job"
    ends_with 75
}

@test "output that cannot be written is status 1" {
    run -1 bash -c 'exec "$0" test M127 --method ll >/dev/full' "$PRIMEFLEET"
    same "$(grep -c "cannot write to standard output" <<<"$output")" 1
}

@test "a terminal gets a live bar" {
    command -v script >/dev/null || skip "there is no script command"
    script -qc "'$PRIMEFLEET' test M756839 --method ll --time-limit 2" terminal.txt </dev/null || true
    grep -aE '\[ +\] [0-9.]+% of M756839: iteration [0-9]+ of 756837' terminal.txt
}

@test "a log gets timestamped progress, and residues at round iterations" {
    only_long
    primefleet test M756839 --method ll --iters 20001 2>log.txt
    grep -E '^primefleet: [0-9-]+T[0-9:]+Z [0-9.]+% of M756839: iteration .* ETA ' log.txt
    contains "$(cat log.txt)" "res64 5D2CBE7CB24A109A at iteration 10000"
}

@test "NVRTC compiles the kernels into a cache that mends itself" {
    export PRIMEFLEET_CACHE=$PWD/cache
    run primefleet compile --arch 90 --size 58,248,641
    [[ $output != *"built without CUDA"* ]] || skip "built without CUDA"
    same "$status $(find cache/sm_90 -type f | wc -l)" "0 24"
    truncate -s 1000 "$(find cache/sm_90 -name 'transform*' | head -n 1)"
    run -0 primefleet compile --arch 90 --size 248
    same "$(grep -c compiling <<<"$output")" 1
    run -1 primefleet compile --arch 11 --size 248
}

@test "NVRTC compiles every kind of kernel for the oldest and a newer architecture" {
    only_long
    export PRIMEFLEET_CACHE=$PWD/cache
    run primefleet compile --arch 75 --size 248,1018,4089,32768
    [[ $output != *"built without CUDA"* ]] || skip "built without CUDA"
    primefleet compile --arch 89 --size 248,1018,4089,32768
    same "$(find cache -type f | wc -l)" 64
}

@test "make install puts a working program and the Slurm scripts under the prefix" {
    make -s -C "$ROOT" -o build install BUILD="$BUILD" DESTDIR="$PWD/root" PREFIX=/opt/pf
    contains "$(root/opt/pf/bin/primefleet test M127 --method ll --device cpu)" "M127 is prime"
    diff -r "$ROOT/slurm" root/opt/pf/share/primefleet/slurm
}
