#!/usr/bin/env bats
# What `test` does when no method is named, and across a search.
load ../helpers
load ../vectors

steps() {
    jq -r "select(.number == \"$1\") | \"\(.method) \(.status) \(.final)\"" "${2:-primefleet.job}/results.jsonl" | paste -sd ,
}

@test "a probable prime is proved, and a prime confirmed" {
    primefleet test M4423 '3*2^3276-1' '3*2^2208+1' M9697 F14
    same "$(steps M4423)" "prp probable-prime false,ll prime false,ll prime true"
    same "$(steps '3*2^3276-1')" "prp probable-prime false,llr prime false,llr prime true"
    same "$(steps '3*2^2208+1')" "proth prime false,proth prime true"
    same "$(steps M9697) $(steps F14)" "prp composite true pepin composite true"
    same "$(final '.confirmed // false' | sort | xargs)" "false false true true true"
}

@test "a named method runs alone, and finds no small factor" {
    primefleet test M4423 M47 --method prp
    primefleet test M47 F12 '3*2^1003+1'
    same "$(steps M4423) $(steps M47)" "prp probable-prime true prp composite true,trial factor true"
    same "$(final '.factors[0] // empty' | xargs)" "2351 114689 5"
}

@test "a Proth prime is tried as a Fermat divisor" {
    primefleet test '5*2^1947+1' '3*2^209+1' '3*2^189+1' '3*2^41+1'
    same "$(final '"\(.number) \(.divides)"' | sort)" "3*2^189+1 null
3*2^209+1 F207
3*2^41+1 F38
5*2^1947+1 F1945"
}

@test "a Mersenne cofactor gets the residue of type 5, however it is written" {
    primefleet test M1063/1485761479 '(2^2699-1)/5399' --method prp
    same "$(final '"\(.exponent) \(.known_factor) \(.residue_type) \(.status) \(.res64)"')" \
        "1063 1485761479 5 probable-prime E60E3BC81A3768F9
2699 5399 5 composite 52500F9A3DD786FC"
    primefleet test "$(gp -q <<<'print((2^1063 - 1) / 1485761479)')" M2699 --dir whole.job --method prp
    same "$(final '"\(.residue_type) \(.res2048 // "" | length) \(.res2048 // "" | .[-16:])"' whole.job | xargs)" \
        "5 0 1 512 52500F9A3DD786FC"
}

@test "a number of no form is labelled for what GMP's test proves" {
    primefleet test '10^18+3' '10^100+267' '10^100+1' '7^50*2^20+1' --method bpsw
    same "$(final .status | xargs)" "prime probable-prime composite composite"
    primefleet test '10^100+267'
    same "$(final .method | tail -n 1)" bpsw
}

@test "two runs of LL have different shifts and the same residue" {
    primefleet test M109481 --method ll --iters 100 --dir a.job
    primefleet test M109481 --method ll --iters 100 --dir b.job
    primefleet test M109481 --method ll --iters 100 --dir c.job
    same "$(jq -r .res64 ./?.job/results.jsonl | uniq)" 43530D2B6398F339
    (($(jq -r .shift ./?.job/results.jsonl | sort -u | wc -l) > 1))
}

@test "a job that is stopped in each phase goes on in that phase" {
    local tries=0
    until primefleet test M19937 --time-limit 0.2; do ((++tries < 200)); done
    same "$(steps M19937)" "prp probable-prime false,ll prime false,ll prime true"
    same "$(ls primefleet.job/checkpoints)" ""
}

@test "the first prime of a k ends its search, across ranks and restarts" {
    { seq -f '3*2^%.0f+1' 2200 2210 && seq -f '3*2^%.0f-1' 2200 2210; } >first.txt
    printf '%s\n' '3*2^9000000+1' '3*2^2816+1' '5*2^2816+1' '3*2^534+1' >second.txt
    on_ranks 3 test -i first.txt '3*2^8000016+1' --stop-on-prime k
    same "$(steps '3*2^8000016+1' | grep -c 'skipped true$\|^trial')" 1
    primefleet test -i second.txt --stop-on-prime k
    same "$(steps '3*2^9000000+1') $(steps '3*2^2816+1')" "proth skipped true proth skipped true"
    same "$(final 'select(.status == "prime") | .number' | xargs)" "3*2^2208+1 3*2^534+1"
    same "$(final 'select(.status == "skipped") | .number' | grep -cv '^3.*+1$')" 0
}

@test "candidates share a run on a GPU, stopped or not, and get the residues that each gets alone" {
    local filter='"\(.number) \(.method) \(.status) \(.res64) \(.factors)"'
    printf '%s\n' {3,9,15}'*2^'{4200..4203}{+1,-1} M4253 M4241 >list.txt
    primefleet test -i list.txt --dir cpu.job
    start "$TWIN" test -i list.txt --checkpoint-every 0.3
    eventually saved '.state == "started"'
    kill -KILL "$job"
    ends_with 137
    (($(primefleet status --json | jq -s 'map(select(.state == "started")) | length') > 1))
    "$TWIN" test -i list.txt
    diff <(final "$filter" cpu.job | sort) <(final "$filter" | sort)
    same "$(final 'select(.res64) | .device' | sort -u) $(final '.errors | add' | sort -u)" "Twin GPU 0"
}

@test "--again computes anew, and resumes a pass that was stopped" {
    primefleet test M9697 --iters 1000
    run -0 primefleet test M9697 --iters 1000 --again
    [[ $output != *resuming* && $output != *"nothing is left"* ]]
    primefleet test M9697 --iters 1000 --again
    same "$(final .res64 | uniq -c | awk '{ print $1 }')" 3

    local pass=(test M523 M756839 --method ll --again --dir pass.job --time-limit 1)
    run -75 primefleet "${pass[@]}"
    run -75 primefleet "${pass[@]}"
    contains "$output" "1 finished, 1 part done"
}

@test "--stop-on-prime skips only for a prime of that k that stands, and redoes nothing" {
    primefleet test '3*2^189+1'
    run -0 primefleet test --stop-on-prime k '3*2^189+1' '3*2^201+1' '5*2^1+1' '5 * 2 + 1' '3*2^3-1'
    contains "$output" "1 finished"
    same "$(final '"\(.number) \(.status)"' | sort | xargs)" "3*2^189+1 prime 3*2^201+1 skipped 3*2^3-1 prime 5*2^1+1 prime"
    same "$(primefleet test --stop-on-prime k '3*2^5000000+1' --dry-run --json | jq -r .seconds)" 0
    primefleet forget '3*2^189+1'
    primefleet test --stop-on-prime k '3*2^201+1'
    same "$(steps '3*2^201+1')" "proth prime false,proth prime true"
}
