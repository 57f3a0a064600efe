#!/usr/bin/env bats
# --check on the lines of other programs.
load ../helpers

@test "each line is run again by its own method, and said to match" {
    printf '%s\r\n' '5*2^1015+1 is not prime.  Proth RES64: 2169C9EF9F36AF8A.  Time : 144.499 ms.' \
        '15015*2^3005+1 is not prime.  Base-17 Proth RES64: C3B3EB877DB18F7B.  Time : 1.2 sec.' \
        '3*2^1000-1 is not prime.  LLR Res64: 75B1B346F44CE145  Time : 1.2 sec.' \
        '2^9697-1 is not prime.  RES64: 797E6D157DFD5794.  OLD64: 0000000000000000  Time : 1.2 sec.' \
        '3*2^1274-1 is a Fermat Probable prime! (384 decimal digits)  Time : 1.2 sec.' \
        '3*2^1274-1 is prime! (384 decimal digits)  Time : 1.2 sec.' '3*2^1003+1 has a small factor : 5 !!' '' \
        '5*2^1015+1 is not prime. RES64: 2169C9EF9F36AF8A, time: 1 s.' \
        '3 * 2^2208 + 1 is prime, a = 11, time = 00:00:01   ' \
        'M( 523 )C, 0x42154e4ab2f76faf, offset = 7, n = 4K, CUDALucas v2.06' \
        '{"status":"C","exponent":2699,"worktype":"PRP-3","res64":"52500f9a3dd786fc","residue-type":5,"known-factors":["5399"]}' \
        '{"status":"NF","exponent":2699,"worktype":"TF"}' '{"status":"P","exponent":521,"worktype":"LL"}' >results.txt
    primefleet test --check results.txt
    same "$(final .method | xargs)" "proth proth llr prp prp llr proth ll prp ll"
    same "$(final .matches | uniq)" true
}

@test "a wrong residue, a false prime and a missed prime do not match" {
    printf '%s\n' 'M( 523 )C, 0x42154e4ab2f76fae, offset = 7' '5*2^1015+1 is prime! Time: 1 s.' \
        '3*2^2208+1 is not prime.  Proth RES64: 0123456789ABCDEF.  Time : 1.2 sec.' >results.txt
    run -0 primefleet test --check results.txt
    same "$(final .matches | xargs) $(grep -c 'DOES NOT MATCH' <<<"$output")" "false false false 3"
}

@test "a line that cannot be checked is named with the cause" {
    printf '%s\n' '3*2^1000-1 is not prime. RES64: 75B1B346F44CE145, time: 1 s.' 'M127' \
        '5*2^1015+1 is not prime.  Base-7 Proth RES64: 2169C9EF9F36AF8A.' '5*2^1015+1 is not prime.  Proth RES64: 2169C9' \
        '{"status":"C","exponent":9697,"worktype":"PRP-3","res64":"797E6D157DFD5794","residue-type":4}' >results.txt
    run -2 primefleet test --check results.txt
    local line=0 cause
    for cause in "PRST does not say" "this is no result line" "it is to the base 7" "it has no residue" "only LL, and PRP-3"; do
        contains "$output" "results.txt:$((++line)): $cause"
    done
    run -2 primefleet test --check results.txt M127
    [[ ! -e primefleet.job ]]
}
