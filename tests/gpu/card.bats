#!/usr/bin/env bats
# What only a real card can show. Two ranks may share one.
load ../helpers
load ../vectors

on_gpu() {
    same "$(jq -r 'select(.method != "trial" and .res64 != null or .curves > 0) | .device == "CPU"' \
        "${1:-primefleet.job}/results.jsonl" | sort -u)" false
}

@test "residues of all the tests" {
    check_residues 'bits > 4096 && steps * (bits + 1e7) < 1e12 && length($1) < 22' --device gpu
    on_gpu
}

@test "ECM residues" {
    check_ecm_residues 1 --device gpu
    on_gpu
}

@test "ECM factors" {
    check_ecm_factors 'steps < 1e6' --device gpu
    on_gpu 0.job
}

# One curve keeps a card busy for minutes, as it is all latency.
@test "ECM factors that need a long stage 2" {
    check_ecm_factors 'steps >= 1e6' --device gpu
    on_gpu 0.job
}

@test "--digits 35 finds a planted factor of that size" {
    primefleet ecm -i "$DATA/planted.txt" --digits 35 --sigma 1000 --device gpu
    same "$(final '.factors[0]')" "$(rows planted.txt | sed 's/.* //')"
    on_gpu
}

@test "a list that is stopped in its shared batch ends with what the CPU finds" {
    local p sweep=(ecm -i list.txt --b1 20000 --b2 2e7 --sigma 9 --curves 4)
    for p in 2000000000000021 3000000000000037 5000000000000023 7000000000000037 100000000000000003; do
        printf "$p*%s\n" M89*M107 M89*M127 M107*M127 M61*M127 M89*M89*M61
    done >list.txt
    stop_once_saved '.progress > 0.4' "${sweep[@]}"
    primefleet "${sweep[@]}" --device gpu
    primefleet "${sweep[@]}" --device cpu --dir cpu.job
    diff <(final '"\(.number) \(.factors)"' | sort) <(final '"\(.number) \(.factors)"' cpu.job | sort)
    contains "$(final .stage | xargs)" 2
    on_gpu
}

@test "a modulus of 32,768 bits gives the CPU's residues, and its factor in stage 2" {
    local number='(2^32693-1)*117876683047*274877906951' device
    for device in gpu cpu; do
        primefleet ecm "$number" --b1 1000 --b2 20000 --sigma 1004 --curves 2 --device "$device" --dir "$device.job" \
            --save "$device.txt"
    done
    contains "$(final '.factors | join(" ")' gpu.job)" 117876683047
    same "$(residues gpu.txt | wc -l) $(residues gpu.txt)" "2 $(residues cpu.txt)"
    on_gpu gpu.job
}

@test "primefleet-ecm runs a batch on the card" {
    run -14 "$PRIMEFLEET-ecm" -n -v -gpu -gpucurves 32 -one -c 32 -sigma 3:500 11000 1100000 <<<'(3^467-1)/2'
    contains "$output" "Computing 32 Step 2 on GPU"
    contains "$output" "Found prime factor of 14 digits: 27836167022857"
}

@test "two ranks find the factor of (3^467-1)/2" {
    on_ranks 2 ecm '(3^467-1)/2' --b1 11000 --curves 20000 --device gpu
    same "$(final '"\(.factors | join(" ")) \(.cofactor_status)"')" "27836167022857 probable-prime"
    on_gpu
}

@test "two ranks prove 5*2^1282755+1 prime and reach iteration 10000 of M57885161" {
    on_ranks 2 test M57885161 M43112609 --method ll --iters 10000 --device gpu
    on_ranks 2 test '5*2^1282755+1' --method proth --device gpu
    same "$(final '"\(.number) \(.status) \(.res64)"' | sort)" "5*2^1282755+1 prime 0000000000000000
M43112609 interim E86891EBF6CD70C4
M57885161 interim 76C27556683CD84D"
    on_gpu
}

stop_once_saved() {
    start "${MPIRUN[@]}" -n 2 "$PRIMEFLEET" "${@:2}" --device gpu --checkpoint-every 0.2
    eventually saved "$1"
    kill -USR1 "$(pgrep -P "$job" | tail -n 1)"
    ends_with 75
}

@test "an ECM batch is stopped and resumed, in part on the CPU, and ends right" {
    local number
    number=$(ecm_rows ecm_stage1.tsv '$2 == "3:3737804491"' | cut -f 1)
    local sweep=(ecm "$number" --b1 50000 --b2 0 --sigma 3737744491 --curves 60001)
    stop_once_saved '.curves_saved == 60001' "${sweep[@]}" --save gpu.txt
    cp -r primefleet.job cpu.job
    run -0 on_ranks 2 "${sweep[@]}" --save gpu.txt --device gpu
    contains "$output" "1 part done"
    same "$(residues gpu.txt | cut -d ' ' -f 1 | sort -u | wc -l) $(wc -l <gpu.txt)" "60001 60001"
    same "$(residues gpu.txt | tail -n 1)" "$(ecm_rows ecm_stage1.tsv '$2 == "3:3737804491"' | cut -f 2,4 | tr '\t' ' ' | cut -c 3-)"

    run -0 on_ranks 2 ecm "$number" --b1 50000 --b2 0 --sigma 3737804482 --curves 10 --save cpu.txt --device cpu --dir cpu.job
    contains "$output" "1 part done"
    same "$(residues cpu.txt)" "$(residues gpu.txt | tail -n 10)"
}

@test "a Lucas-Lehmer test is stopped and resumed, and ends right" {
    stop_once_saved '.iterations > 0' test M132049 M86249 --method ll
    run -0 on_ranks 2 test M132049 M86249 --method ll --device gpu
    contains "$output" "part done"
    same "$(final .res64 | sort | xargs)" "0000000000000000 422C56C4F9E3F2E3"
    on_gpu
}

@test "a test saved on the GPU goes on on the CPU" {
    primefleet test M57885161 --method ll --iters 9995 --device gpu
    primefleet test M57885161 --method ll --iters 10000 --device cpu
    same "$(final '"\(.device) \(.res64)"' | tail -n 1)" "CPU 76C27556683CD84D"
}

@test "a prime is proved and confirmed, through a stop in each run" {
    stop_once_saved '.iterations > 0' test M132049
    on_ranks 2 test M132049 '5*2^23473+1' '3*2^18819-1' --device gpu
    same "$(final '"\(.method) \(.status) \(.confirmed) \(.divides) \(.errors | add)"' | sort)" "ll prime true null 0
llr prime true null 0
proth prime true F23471 0"
    on_gpu
}

@test "a batch of candidates is stopped and resumed, and gets the residues of the CPU" {
    local filter='"\(.number) \(.status) \(.res64) \(.factors) \(.errors | add)"'
    printf '%s\n' 5'*2^'{23441..23499}{+1,-1} {3..41}'*2^23473+1' >list.txt
    stop_once_saved '.state == "started"' test -i list.txt
    on_ranks 2 test -i list.txt --device gpu
    on_ranks 8 test -i list.txt --device cpu --dir cpu.job
    diff <(final "$filter" cpu.job | sort) <(final "$filter" | sort)
    on_gpu
}

@test "M1000000007 agrees with the CPU, in under 1 GB of host memory" {
    local method
    for method in ll prp; do
        /usr/bin/time -f %M -o memory.txt "$PRIMEFLEET" test M1000000007 --method "$method" --iters 40 --device gpu \
            --checkpoint-every 0.05
        (($(cat memory.txt) < 1000000))
    done
    cp -r primefleet.job cpu.job
    primefleet test M1000000007 --method ll --iters 41 --device gpu
    primefleet test M1000000007 --method ll --iters 41 --device cpu --dir cpu.job
    same "$(final .res64)" "$(final .res64 cpu.job)"
    on_gpu
}
