#!/usr/bin/env bats
# Running a command again, and what the job directory withstands.
load ../helpers
load ../vectors

@test "finished tasks are not redone, and are printed again only when that is wanted" {
    primefleet test M127 M521 --method ll
    cp primefleet.job/results.jsonl first.jsonl
    run -0 --separate-stderr primefleet test '2^127-1' M127 --method ll
    same "${output% (*}" "M127 is prime"
    run -0 --separate-stderr primefleet test M127 M607 --method ll
    same "${output% (*}" "M607 is prime"
    run -0 --separate-stderr primefleet test M521 M1279 --method ll --json
    same "$(jq -r .number <<<"$output" | xargs)" "M521 M1279"
    same "$(head -n 2 primefleet.job/results.jsonl)" "$(cat first.jsonl)"
    same "$(final .number | xargs)" "M127 M521 M607 M1279"
}

@test "a task that is not named keeps its checkpoint" {
    run -75 primefleet test M756839 --method ll --time-limit 1.5
    primefleet test M127 --method ll
    saved '.number == "M756839" and .state == "started"'
}

@test "--iters goes on from an earlier stop, and an earlier iteration spoils nothing" {
    primefleet test M9697 --method ll --iters 1000
    run -0 primefleet test M9697 --method ll --iters 100
    [[ $output != *resuming* ]]
    run -0 primefleet test M9697 --method ll
    contains "$output" "1 part done"
    same "$(final .res64 | xargs)" "E5F4CB7CA1E14910 3CAC22C5E5E7916B A23DAD2328692889"
}

damage() {
    case $1 in
    empty) : >"$2" ;;
    cut) truncate -s 3000 "$2" ;;
    flipped) printf '\x55\xaa' | dd of="$2" bs=1 seek=$(($(stat -c %s "$2") - 1000)) conv=notrunc status=none ;;
    esac
}

two_checkpoints() {
    (($(find primefleet.job/checkpoints -name '*.h5' | wc -l) >= 2))
}

@test "a damaged checkpoint is set aside, and the one before it is used" {
    start "$PRIMEFLEET" test M216091 --method ll --iters 10000 --checkpoint-every 0.05
    eventually two_checkpoints
    kill -TERM "$job"
    ends_with 75
    for how in empty cut flipped; do
        cp -r primefleet.job "$how.job"
        damage "$how" "$(find "$how.job/checkpoints" -name '*.h5' | sort | tail -n 1)"
        run -0 primefleet test M216091 --method ll --iters 10000 --dir "$how.job"
        contains "$output" "is damaged; it is set aside"
        contains "$output" "1 part done"
        same "$(final .res64 "$how.job")" 30247786758B8792
    done
}

@test "a damaged kept state is set aside" {
    primefleet test M216091 --method ll --iters 100
    damage flipped primefleet.job/kept/0000000001.h5
    run -0 primefleet test M216091 --method ll --iters 200
    contains "$output" "is damaged; it is set aside"
    [[ $output != *"part done"* && -e primefleet.job/kept/0000000001.h5.damaged ]]
}

@test "results.jsonl is repaired from the ledger" {
    primefleet test M127 M521 --method ll
    cp primefleet.job/results.jsonl whole.jsonl
    for spoil in 'truncate -s 100' 'rm' 'sed -i s/prime/composite/' 'sed -i p'; do
        $spoil primefleet.job/results.jsonl
        primefleet test M127 --method ll
        cmp whole.jsonl primefleet.job/results.jsonl
    done
    primefleet results --format json | cmp whole.jsonl
    same "$(find primefleet.job -name '*.old')" ""
}

@test "results that the ledger has lost are set aside" {
    primefleet test M127 --method ll
    cp -r primefleet.job/ledger early
    for serial in 1 2; do
        primefleet test M521 --method ll
        cp primefleet.job/results.jsonl whole.jsonl
        rm -r primefleet.job/ledger
        cp -r early primefleet.job/ledger
        run -0 primefleet test M127 --method ll
        contains "$output" "has results that the ledger lacks"
        cmp whole.jsonl "primefleet.job/results.jsonl.$serial.old"
    done
}

@test "a held directory is refused by name, can be looked at, and is free once its holder is killed" {
    start "$PRIMEFLEET" test M756839 --method ll
    eventually saved true
    run -1 primefleet test M127 --method ll
    contains "$output" "held by process $job on"
    run -1 primefleet forget M756839
    contains "$(primefleet status)" "held by process $job"
    kill -KILL "$job"
    ends_with 137
    primefleet test M127 --method ll
}

@test "a write that fails is status 1, and loses nothing that was saved" {
    primefleet test M127 --method ll
    run -1 bash -c 'ulimit -f 40; exec "$0" test M756839 --method ll --checkpoint-every 0.05' "$PRIMEFLEET"
    contains "$output" "File too large"
    same "$(find primefleet.job -name '*.draft')" ""
    same "$(primefleet results --json | jq -r .number)" M127
}

@test "a directory with somebody else's results.jsonl or lock is left alone" {
    for name in results.jsonl lock; do
        echo mine >"$name"
        run -1 primefleet test M127 --method ll --dir .
        same "$(cat "$name")" mine
        rm "$name"
    done
}

@test "work beside an empty ledger is left alone" {
    for name in results.jsonl checkpoints kept; do
        mkdir -p "$name.job/ledger"
        cp -r "$DATA/format-1.job/$name" "$name.job"
        run -1 primefleet test M127 --method ll --dir "$name.job"
        contains "$output" "the ledger beside it is empty"
        diff -r "$DATA/format-1.job/$name" "$name.job/$name"
    done
    mkdir -p primefleet.job/{ledger,checkpoints,kept}
    primefleet test M127 --method ll
}

@test "forget removes one number's results, curves and checkpoints" {
    primefleet test M127 M521 --method ll
    primefleet ecm 'M107*M127' --b1 100 --curves 5 --save residues.txt
    run -75 primefleet test M756839 --method ll --time-limit 1
    run -2 primefleet forget M127 M607
    primefleet forget '2^127-1' M756839 'M127*M107'
    same "$(final .number) $(find primefleet.job/checkpoints primefleet.job/kept -type f)" "M521 "
    [[ ! -e primefleet.job/results.jsonl.1.old ]]
    run -0 primefleet test M127 --method ll
    [[ $output != *"nothing is left"* ]]
    primefleet ecm 'M107*M127' --b1 100 --curves 2
    same "$(final '.curves // empty')" 2
}

@test "over several directories each curve and each record counts once" {
    primefleet ecm 'M107*M127' --b1 100 --sigma 1 --curves 10 --dir a.job
    primefleet ecm 'M107*M127' --b1 100 --sigma 6 --curves 10 --dir b.job
    primefleet ecm 'M107*M127' --b1 100 --curves 1 --dir b.job
    cp -r a.job copy.job
    same "$(primefleet status --json a.job b.job --dir copy.job | jq -s '[.[].curves] | max')" 15
    same "$(primefleet results --json a.job b.job copy.job | wc -l)" 3
    run -2 primefleet status a.job missing.job
}

@test "a directory of format version 1 opens whole" {
    cp -r "$DATA/format-1.job" primefleet.job
    same "$(primefleet results --json | jq -c 'del(.errors)')" "$(jq -c 'del(.errors)' "$DATA/format-1.job/results.jsonl")"
    run -0 primefleet test M9697 M23227 --method ll
    contains "$output" "2 part done"
    same "$(final 'select(.method == "ll" and .status == "composite") | .res64' | sort | xargs)" \
        "81B3C251D0C08AD1 A23DAD2328692889"
    run -0 primefleet ecm '1000003*M107*M127' --b1 300000 --b2 0 --sigma 7 --curves 3 --save residues.txt
    contains "$output" "1 part done"
    same "$(residues residues.txt)" "$(oracle_residues '(2^107-1)*(2^127-1)' 300000 7 3)"
    saved '.number == "1410924278898280307469163*M89" and .t_level == 30 and .curves_saved == 1 and .progress > 0.5'
    primefleet ecm '1410924278898280307469163*M89' --b1 50000 --b2 12e6 --sigma 1645727617 --curves 1
    same "$(final '"\(.factors[0]) \(.stage)"' | tail -n 1)" "1410924278898280307469163 2"
}
