#!/usr/bin/env bats
# What ECM does with its finds, its curves and its save file.
load ../helpers
load ../vectors

HARD='M107*M127'

@test "both factors come out when every curve catches both at once" {
    primefleet ecm 2432902008176640001 --b1 20 --b2 0 --sigma 6091 --curves 1 --dir small.job
    primefleet ecm 2432902008176640001 --b1 1000 --dir default.job
    primefleet ecm 2432902008176640001 --b1 1e6 --curves 4 --dir large.job
    for job in small.job default.job large.job; do
        same "$(final '.factors + [.cofactor] | sort | join(" ")' "$job")" "117876683047 20639383"
    done
}

@test "primes, even numbers and powers get an answer without a curve" {
    primefleet ecm 3 2 1024 M127 'M61^3' '2*M61' --b1 1e9
    same "$(final '"\(.status) \(.factors // [] | length) \(.cofactor_status) \(.curves)"')" "prime 0 prime 0
prime 0 prime 0
factor 9 prime 0
probable-prime 0 probable-prime 0
factor 2 prime 0
factor 1 prime 0"
    run -2 primefleet ecm 1 --b1 100
}

@test "a factor is reported as often as it divides" {
    primefleet ecm '(1123047674690129*66049336315331)^2' 87567239118838619296100386576471206763 --b1 11000 --sigma 2
    same "$(final '.factors + [.cofactor] | sort | join(" ")' | sort)" \
        "1123047674690129 1123047674690129 66049336315331 66049336315331
16055056483 21529 23080289344401529 47 47 4969"
}

@test "numbers made of many small primes come apart as PARI takes them" {
    primefleet ecm '2000!' '6000#/4096#' 1887477913574741 41109303320141217397 --b1 2000 --sigma 3917214488 --curves 20 >/dev/null
    diff <(final '.factors + [.cofactor] | sort_by(length, .) | join(" ")' | sort) <(gp -q <<<'
        foreach([2000!, vecprod(primes([4097, 6000])), 1887477913574741, 41109303320141217397], n, f = factor(n); \
            print(strjoin(concat(vector(#f~, i, vector(f[i, 2], j, f[i, 1]))), " ")))' | sort)
}

@test "--one leaves a number at its first factor, and a later run goes on with the cofactor" {
    primefleet ecm "1000003*105567977719747*$HARD" --b1 2000 --b2 0 --sigma 2890204140 --curves 1 --one
    primefleet ecm "1000003*105567977719747*$HARD" --b1 2000 --b2 0 --sigma 2890204140 --curves 2 --one
    primefleet ecm "1000003*105567977719747*$HARD" --b1 2000 --b2 0 --sigma 2890204140 --curves 2
    same "$(final '"\(.curves) \(.factors | join(" "))"')" "1 1000003
0 1000003
2 1000003 105567977719747"
}

@test "curves count for the number under any spelling, and for its cofactor" {
    primefleet ecm "7*$HARD" --b1 500 --curves 30 --save residues.txt
    primefleet ecm '(2^127-1)*(2^107-1)' --b1 500 --curves 50 --save residues.txt
    same "$(final .curves | xargs)" "30 50"
    same "$(residues residues.txt | cut -d ' ' -f 1 | sort -u | wc -l) $(wc -l <residues.txt)" "50 50"
}

@test "only the missing curves of a --sigma range are run, and the file holds each once" {
    primefleet ecm "$HARD" --b1 500 --sigma 10 --curves 3 --save residues.txt
    primefleet ecm "$HARD" --b1 500 --sigma 20 --curves 2 --save residues.txt
    primefleet ecm "$HARD" --b1 500 --sigma 11 --curves 10 --save residues.txt
    same "$(residues residues.txt | sort)" "$(oracle_residues '(2^107-1)*(2^127-1)' 500 10 12)"
    same "$(h5dump -r -d rows -w 0 primefleet.job/ledger/*.a.h5 | grep -oE 'first=[0-9]+.{1,8}count=[0-9]+' |
        sed 's/.*=//' | paste -sd +)" "3+2+7"
}

@test "residues are GMP-ECM's for a divisor of 2^512+1 and around multiples of 32 bits" {
    local number program
    for number in 'F9/2424833' $(gp -q <<<'foreach([64, 96, 250, 256], b, p = precprime(2^(b/2 - 1)); print(p * precprime(2^b \ p), " ", p * nextprime(2^b \ p + 1)))'); do
        for program in "$PRIMEFLEET" "$TWIN"; do
            rm -rf primefleet.job residues.txt
            "$program" ecm "$number" --b1 7 --b2 0 --sigma 4294967294 --curves 2 --save residues.txt
            same "$(residues residues.txt)" "$(oracle_residues "${number/F9/(2^512+1)}" 7 4294967294 2)"
        done
    done
}

@test "a foreign save file is never overwritten" {
    echo 'my notes' >notes.txt
    run -2 primefleet ecm "$HARD" --b1 500 --curves 1 --save notes.txt
    contains "$output" "notes.txt:1: this line is not from this job"
    same "$(cat notes.txt)" "my notes"
    primefleet ecm "$HARD" --b1 500 --curves 1 --save residues.txt
    run -2 primefleet ecm "$HARD" --b1 500 --curves 1 --save residues.txt --dir other.job
    run -2 primefleet ecm "$HARD" --b1 500 --curves 1 --save no/such/place.txt
    run -2 primefleet ecm "$HARD" --b1 500 --curves 1 --save .
}

@test "a deleted save file comes back, and curves that were not kept are owned up to" {
    primefleet ecm "$HARD" --b1 500 --sigma 10 --curves 2
    run -0 primefleet ecm "$HARD" --b1 500 --sigma 10 --curves 5 --save residues.txt
    contains "$output" "lacks 2 curves"
    mv residues.txt before.txt
    primefleet ecm "$HARD" --b1 500 --sigma 10 --curves 5 --save residues.txt
    same "$(wc -l <residues.txt)" 3
    cmp before.txt residues.txt
}

@test "a curve that finds a factor in stage 1 does not cost the others their stage 2" {
    local program
    for program in "$PRIMEFLEET" "$TWIN"; do
        rm -rf primefleet.job
        "$program" ecm '4099*1000003*27836167022857*M127' --b1 11000 --b2 1100000 --sigma 515 --curves 3
        same "$(jq -r 'select(.final | not) | "\(.factors[0]) \(.stage)"' primefleet.job/results.jsonl | xargs)" \
            "4099 1 1000003 1 27836167022857 2"
    done
}

@test "two factors that one curve catches in stage 2 come out apart, even on the same prime" {
    primefleet ecm 2432902008176640001 --b1 1000 --b2 50000 --sigma 762 --curves 1
    same "$(final '"\(.factors) \(.cofactor) \(.stage)"')" '["20639383"] 117876683047 2'
    # Two primes modulo which the order of sigma 5's start point ends on the same prime, between the bounds.
    local pair
    pair=$(gp -q <<<'seen = Map();
        forprime(p = 10^6, , d = Mod(5, p) / 2^32; b = 16 * d + 2; \
            f = factor(ellorder(ellinit([0, (4 * d - 2) * b, 0, b^2, 0]), [2 * b, b^2])); q = f[#f~, 1]; \
            if(q > 500 && q < 20000 && lcm([1..500]) % (factorback(f) / q) == 0, \
                if(mapisdefined(seen, q, &other), print(other, " ", p); break); mapput(seen, q, p)))')
    primefleet ecm "${pair/ /*}*M127" --b1 500 --b2 20000 --sigma 5 --curves 1 --dir same.job
    same "$(final '"\(.factors | join(" ")) \(.stage)"' same.job)" "$pair 2"
}

@test "the B2 that was chosen for a number stays, so that more curves add up" {
    "$TWIN" ecm "$HARD" --b1 500 --curves 3 --max-memory 128K
    primefleet ecm "$HARD" --b1 500 --curves 5
    same "$(final .curves | xargs) $(final .b2 | uniq | wc -l) $(final '.b2 > 500' | uniq)" "3 5 1 true"
}

@test "curves that were kept with no stage 2 go on to one" {
    primefleet ecm '(3^467-1)/2' --b1 11000 --b2 0 --sigma 516 --curves 1 --save residues.txt
    run -0 primefleet ecm '(3^467-1)/2' --b1 11000 --b2 1100000 --sigma 516 --curves 1
    contains "$output" "1 part done"
    same "$(final '"\(.status) \(.stage)"' | xargs)" "no-factor null factor 2"
}

@test "a list of different numbers shares batches on a GPU, and gives what the CPU gives" {
    gp -q >list.txt <<<'setrand(1); for(i = 1, 40, print(randomprime([10^9, 10^10]) * nextprime(2^(130 + i)) * (2^61 - 1)))'
    local sweep=(ecm -i list.txt --b1 300 --b2 20000 --sigma 9 --curves 3)
    "$TWIN" "${sweep[@]}" --dir gpu.job --save gpu.txt
    primefleet "${sweep[@]}" --dir cpu.job --save cpu.txt
    diff <(final '"\(.number) \(.factors) \(.curves)"' gpu.job | sort) <(final '"\(.number) \(.factors) \(.curves)"' cpu.job | sort)
    diff <(sed 's/COMMENT.*//' gpu.txt | sort) <(sed 's/COMMENT.*//' cpu.txt | sort)
    same "$(final .status gpu.job | sort -u | xargs) $(final .device gpu.job | uniq)" "factor no-factor Twin GPU"
}

@test "stage 2 to 1e13 starts and stops in bounded memory" {
    ulimit -v 1500000
    run -75 primefleet ecm "$HARD" --b1 100 --b2 1e13 --curves 1 --time-limit 1.5
    saved '.curves_saved == 1 and .progress > 0'
}
