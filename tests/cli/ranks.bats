#!/usr/bin/env bats
# Jobs under mpirun, and jobs that are stopped or killed.
load ../helpers
load ../vectors

COFACTOR='(2^107-1)*(2^521-1)'
SWEEP=(ecm "1000003*105567977719747*$COFACTOR" --b1 2000 --sigma 2890204000 --curves 300)

@test "1 rank and 4 ranks give the same factors and residues, which are GMP-ECM's" {
    for ranks in 1 4; do
        on_ranks "$ranks" "${SWEEP[@]}" --dir "$ranks.job" --save "$ranks.txt"
        same "$(final '"\(.factors | join(" ")) \(.curves)"' "$ranks.job")" "1000003 105567977719747 300"
    done
    diff <(sed 's/COMMENT.*//' 1.txt) <(sed 's/COMMENT.*//' 4.txt)
    same "$(residues 4.txt)" "$(oracle_residues "$COFACTOR" 2000 2890204000 300)"
}

@test "a list is shared among ranks, and only rank 0 reads and prints" {
    seq -f '3*2^%.0f+1' 1000 1400 >list.txt
    on_ranks 3 test --method proth --json <list.txt >printed.jsonl
    same "$(jq -r .number printed.jsonl | sort)" "$(sort list.txt)"
    cmp printed.jsonl primefleet.job/results.jsonl
    same "$(on_ranks 3 results --json | wc -l) $(on_ranks 3 --version | wc -l)" "401 1"
}

@test "bad input under mpirun is one message and status 2" {
    run -2 on_ranks 3 test 'M12x'
    same "$(grep -c "^primefleet: 'M12x'" <<<"$output")" 1
    run -2 on_ranks 3 test --no-such-option
    same "$(grep -c "^primefleet:" <<<"$output")" 1
    [[ ! -e primefleet.job ]]
}

@test "a factor found by one rank ends the others' long curves" {
    on_ranks 3 ecm '1000003*M127' '105567977719747*M127' --b1 50000 --sigma 2890204141 --curves 4e6
    same "$(final '"\(.factors[0]) \(.cofactor_status)"' | sort)" "1000003 probable-prime
105567977719747 probable-prime"
}

@test "a signal at any one rank saves and stops the whole job" {
    local signal rank=0
    for signal in TERM INT USR1; do
        start "${MPIRUN[@]}" -n 3 "$PRIMEFLEET" test M756839 M859433 M1257787 --method ll --dir "$signal.job" --checkpoint-every 0.1
        eventually saved '.number == "M1257787" and .iterations > 0' "$signal.job"
        kill -s "$signal" "$(pgrep -P "$job" | sed -n "$((++rank))p")"
        ends_with 75
        contains "$(cat err.txt)" "stopped by SIG$signal"
    done
}

@test "a stop saves what no periodic checkpoint has" {
    run -75 on_ranks 2 test M756839 M859433 --method ll --time-limit 3
    contains "$output" "run the same command again"
    saved '.number == "M756839" and .iterations > 0'
    saved '.number == "M859433" and .iterations > 0'
}

@test "a stop does not wait for long work on the host" {
    run -75 timeout -s KILL 60 "$PRIMEFLEET" ecm 'M107*M127' --b1 1e10 --curves 1 --time-limit 0.5
}

# kill_and_resume KILLS ARGUMENT...: SIGKILL after each new checkpoint, with changing rank counts.
kill_and_resume() {
    local kill before=0 counts=(3 1 4 2)
    for ((kill = 0; kill < $1; kill++)); do
        start "${MPIRUN[@]}" -n "${counts[kill % 4]}" "$PRIMEFLEET" "${@:2}" --checkpoint-every 0.02
        eventually saved ".progress > $before"
        kill_tree "$job"
        wait "$job" || true
        eventually is_free
        before=$(primefleet status --json | jq -s '[.[].progress // 0] | max | if . == 1 then 0 else . end')
    done
    on_ranks 2 "${@:2}"
}

is_free() {
    primefleet status --json | jq -es 'last.running == false'
}

@test "a sweep that is killed again and again loses no curve and counts none twice" {
    kill_and_resume 4 ecm "$COFACTOR" --b1 200000 --b2 0 --sigma 500 --curves 13 --save residues.txt
    same "$(residues residues.txt)" "$(oracle_residues "$COFACTOR" 200000 500 13)"
    same "$(jq -r .curves primefleet.job/results.jsonl)" 13
    same "$(ls primefleet.job/checkpoints)" ""
}

@test "a stage 2 that is killed again and again still reaches its last prime" {
    local number sigma b1 b2 prime
    read -r number sigma b1 b2 _ prime < <(ecm_rows ecm_factors.tsv '$4 == 1000000000')
    primefleet ecm "$number" --b1 "$b1" --b2 0 --sigma "$sigma" --curves 1 --save residues.txt --dir first.job
    kill_and_resume 4 ecm --resume residues.txt --b2 "$b2"
    same "$(final '"\(.factors[0]) \(.stage)"')" "$prime 2"
}

@test "a list that is killed in a shared batch ends as an undisturbed one does" {
    gp -q >list.txt <<<'setrand(1); for(i = 1, 24, print(randomprime([10^12, 10^13]) * nextprime(2^(60 + i)) * (2^61 - 1)))'
    local sweep=(ecm -i list.txt --b1 3000 --b2 300000 --sigma 9 --curves 10) filter='"\(.number) \(.factors) \(.curves)"'
    primefleet "${sweep[@]}" --dir calm.job
    PRIMEFLEET=$TWIN kill_and_resume 2 "${sweep[@]}"
    diff <(final "$filter" calm.job | sort) <(final "$filter" | sort)
}

@test "a test that is killed again and again ends with the right residue" {
    kill_and_resume 4 test M44501 --method ll
    same "$(jq -r .res64 primefleet.job/results.jsonl)" 40755C45A05FA7C0
}

@test "a batch saved on a GPU goes on in mid-curve on CPUs, and theirs on a GPU" {
    local sweep=(ecm 'M107*M127' --b1 12000 --b2 0 --sigma 100 --curves 200 --save residues.txt --checkpoint-every 0.05)
    start "$TWIN" "${sweep[@]}"
    eventually saved '.curves_saved == 200'
    kill -TERM "$job"
    ends_with 75
    start "${MPIRUN[@]}" -n 4 "$PRIMEFLEET" "${sweep[@]}"
    eventually saved '.curves > 0'
    kill -USR1 "$job" || true
    wait "$job" || true
    contains "$(cat err.txt)" "1 part done"
    "$TWIN" "${sweep[@]}"
    same "$(residues residues.txt)" "$(oracle_residues '(2^107-1)*(2^127-1)' 12000 100 200)"
}

@test "a test moves from the GPU to the CPU and back" {
    "$TWIN" test M9697 --method ll --iters 100
    primefleet test M9697 --method ll --iters 9600
    "$TWIN" test M9697 --method ll
    same "$(final '"\(.device) \(.res64)"' | sed -n '1p;3p')" "Twin GPU 3CAC22C5E5E7916B
Twin GPU A23DAD2328692889"
    same "$(ls primefleet.job/kept)" ""
}

@test "ranks take the cards in turn, and sharing one is pointed out" {
    PRIMEFLEET=$TWIN
    run -0 on_ranks 2 test M127 --method ll
    contains "$output" "running on 2 GPUs"
    run -0 on_ranks 2 test M521 --method ll --device 1
    contains "$output" "2 ranks share 1 GPU"
    run -1 on_ranks 2 test M607 --method ll --device 0,2
    contains "$output" "there is no GPU 2"
}
