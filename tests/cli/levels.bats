#!/usr/bin/env bats
# t-levels: --digits, --done, --dry-run, and what is left afterwards.
load ../helpers
load ../vectors

HARD='M107*M127'

@test "--digits reaches its level, and a higher one adds only what is missing" {
    primefleet ecm "$HARD" --digits 15
    primefleet ecm "$HARD" --digits 18
    same "$(final '.t_level | floor' | xargs)" "15 18"
    same "$(primefleet status --json | jq -s '[.[].t_level // empty | floor] | unique | .[]')" 18
    run -0 primefleet ecm "7*$HARD" --digits 17 --json
    same "$(final .curves | tail -n 1)" 0
}

@test "with no bounds it climbs until the number is factored, and with --sigma the same way every time" {
    for job in a.job b.job; do
        primefleet ecm '1000003*105567977719747*14781817615485358957*M89' --sigma 100 --dir "$job"
        same "$(final '.factors + [.cofactor_status] | join(" ")' "$job")" \
            "1000003 105567977719747 14781817615485358957 probable-prime"
    done
    diff <(jq -c '[.sigma, .b1, .b2]' a.job/results.jsonl) <(jq -c '[.sigma, .b1, .b2]' b.job/results.jsonl)
}

@test "--digits with --b1 keeps to that bound" {
    primefleet ecm "$HARD" --digits 15 --b1 3000 --b2 100000
    same "$(final '"\(.b1) \(.b2) \(.t_level | floor)"')" "3000 100000 15"
}

@test "a climb that is stopped goes on at its bounds, on other ranks too" {
    run -75 primefleet ecm M1277 --done t30 --time-limit 1
    local before
    before=$(primefleet status --json | jq -c 'select(.number) | [.b1, .b2, .total_curves]')
    run -75 on_ranks 2 ecm M1277 --done t30 --time-limit 2
    contains "$output" "1 part done"
    same "$(primefleet status --json | jq -c 'select(.number) | [.b1, .b2, .total_curves]')" "$before"
    contains "$(primefleet status)" "t30.0"
}

level_after() {
    primefleet ecm "$@" --b1 2 --b2 0 --curves 1 >&2
    primefleet status --json | jq -s 'map(.t_level // empty) | last'
}

@test "work done elsewhere is credited once, from an option or from a number's line" {
    same "$(level_after "$HARD" --done t40)" 40
    same "$(level_after "$HARD" --done t40 --done t35)" 40
    same "$(level_after "$HARD t45")" 45
    same "$(level_after M1277 --done 12452@11e6,11e8)" 45
    printf 'M1277\t12452@11M,1.1e9\r\n' >list.txt
    same "$(level_after -i list.txt)" 45
    echo 'M1061 --done 17880@1e6,0 // note' >list.txt
    same "$(level_after -i list.txt)" 35
    same "$(final .number | xargs)" "$HARD M1277 M1061"
    primefleet ecm M1277 --digits 44
}

@test "a curve that was run at two pairs of bounds counts once" {
    primefleet ecm "$HARD" --b1 500 --b2 50000 --sigma 7 --curves 100 --dir once.job
    primefleet ecm "$HARD" --b1 500 --b2 40000 --sigma 7 --curves 100
    primefleet ecm "$HARD" --b1 500 --b2 50000 --sigma 7 --curves 100
    same "$(final .t_level | tail -n 1)" "$(final .t_level once.job)"
}

@test "--dry-run shows the way to a level from the work so far, and writes nothing" {
    run -0 --separate-stderr primefleet ecm M1277 --digits 45 --dry-run --json
    jq -es '(.[:-1] | last.t_level == 45 and all(.b2 > .b1 and .memory > 0)) and
            (last.seconds / (.[:-1] | map(.seconds) | add) - 1 | fabs) < 0.02' <<<"$output"
    [[ ! -e primefleet.job ]]

    primefleet ecm "$HARD" --digits 15
    primefleet test M9697 --method ll --iters 1000
    cp -r primefleet.job before.job
    same "$(primefleet ecm "$HARD" --digits 25 --done t20 --dry-run --json | jq -r .kind | xargs)" "work total"
    contains "$(primefleet ecm "$HARD" --digits 15 --dry-run)" "0 tasks to do"
    contains "$(primefleet test M9697 M127 --method ll --dry-run)" "8695 iterations"
    contains "$(primefleet ecm "$HARD" --dry-run)" "to t35.0"
    diff -r before.job primefleet.job
    run -2 primefleet test M12x --dry-run
}

@test "what remains is handed on: composite cofactors once, and untested candidates" {
    primefleet ecm "1000003*$HARD" "7*$HARD" '1000003*M127' M127 --b1 1000 --sigma 7 --curves 5
    primefleet test M521 --method ll
    primefleet test M9697 M607 --method ll --iters 100
    primefleet test M607 --method ll
    primefleet results --format remaining >left.txt
    same "$(xargs <left.txt)" "$(gp -q <<<'print((2^107-1)*(2^127-1))') M9697"
    same "$(primefleet results --format remaining --json | jq -c '.t_level > 5' | xargs)" "true false"
    head -n 1 left.txt | primefleet ecm --digits 10
}
