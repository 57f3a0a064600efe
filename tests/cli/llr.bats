#!/usr/bin/env bats
# primefleet-llr, as LLR's users and wrappers call it.
load ../helpers

LLR=$BUILD/primefleet-llr

untimed() {
    sed 's/  Time : .*//' "$@" | sort
}

job_directories() {
    find . -maxdepth 1 -name 'primefleet-llr.*' | wc -l
}

# A NewPGen file of 3*2^n+1, which is prime for n = 2208 alone.
write_sieve() {
    { echo 1000:P:1:2:257 && printf '3 %s\n' {2200..2219}; } >in.npg
}

@test "an expression's line is appended, and printed with -d" {
    run -0 --separate-stderr "$LLR" -q'3*2^2208+1' -d -t4 -a1 -oOutputIterations=100 -oFBase=3
    contains "$output" "3*2^2208+1 is prime! (666 decimal digits)  Time : "
    same "$(cat lresults.txt)" "$output"
    run -0 --separate-stderr "$LLR" -q'2^1277-1'
    same "$output" ""
    "$LLR" -oForcePRP=1 -q'3*2^2208+1'
    contains "$(sed -n 2p lresults.txt)" "2^1277-1 is not prime.  RES64: "
    contains "$(sed -n 3p lresults.txt)" "3*2^2208+1 is base 3-Fermat PRP!"
    same "$(job_directories)" 0
}

@test "the lines are those of results --format llr, alone and under mpirun" {
    printf '%s\n' '3 * 2^2208 + 1' '3*2^1274-1' M1277 M1279 F7 '5*2^1000+1' '10^100+267' '10^100+1' >list.txt
    primefleet test -i list.txt
    "$LLR" list.txt primes.txt
    diff <(untimed lresults.txt) <(primefleet results --format llr | untimed)
    diff <(sort primes.txt) <(printf '%s\n' '3*2^2208+1' '3*2^1274-1' M1279 '10^100+267' | sort)
    mv lresults.txt alone.txt
    "${MPIRUN[@]}" -n 3 "$LLR" -d list.txt >printed.txt
    diff <(untimed lresults.txt) <(untimed alone.txt)
    cmp lresults.txt printed.txt
    same "$(job_directories)" 0
}

@test "-oStopOnPrimedK=1 leaves the larger n without a line" {
    write_sieve
    "$LLR" -oStopOnPrimedK=1 in.npg
    same "$(wc -l <lresults.txt)" 9
}

@test "copies share a folder" {
    write_sieve
    for _ in 1 2 3 4; do
        start "$LLR" in.npg primes.txt
    done
    for job in "${started[@]}"; do
        ends_with 0
    done
    same "$(untimed lresults.txt | uniq -c | grep -c '^ *4 3\*2^')" 20
    same "$(wc -l <lresults.txt) $(wc -l <primes.txt) $(job_directories)" "80 4 0"
}

@test "an interrupted call is resumed by the same call alone, and repeats no line" {
    printf '%s\n' M1279 M19937 M21701 >list.txt
    start "$LLR" list.txt primes.txt
    eventually grep -q 'M1279 is prime' lresults.txt
    kill -TERM "$job"
    ends_with 75
    "$LLR" -qM127
    same "$(job_directories)" 1
    run -0 "$LLR" list.txt primes.txt
    contains "$output" "resuming in primefleet-llr."
    same "$(untimed lresults.txt | uniq -d)" ""
    same "$(grep -c 'is prime' lresults.txt) $(job_directories)" "4 0"
    diff <(sort primes.txt) list.txt
}

@test "lines that could not be written are written by the next call" {
    ln -s /dev/full lresults.txt
    run -1 "$LLR" -qM1277
    contains "$output" "cannot write lresults.txt"
    rm lresults.txt
    "$LLR" -qM1277
    same "$(wc -l <lresults.txt) $(job_directories)" "1 0"
}

@test "what cannot be honoured is refused, and leaves nothing behind" {
    local option
    for option in -oVerify=1 -oFBase=5 -oStopOnPrimedK=2 -oKey -t -q -m; do
        run -2 "$LLR" "$option" -qM127
        contains "$output" "'$option': "
    done
    run -2 "$LLR"
    run -2 "$LLR" -q'3*2^'
    run -2 "$LLR" absent.txt
    run -1 "$LLR" - absent/primes.txt <<<M127
    run -0 "$LLR" -v
    run -0 "$LLR" -h
    same "$(ls)" ""
}
