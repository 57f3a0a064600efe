#!/usr/bin/env bats
# Residues to and from GMP-ECM and Prime95, and stage 2 on residues that PARI/GP makes to order.
load ../helpers
load ../vectors

N='(3^467-1)/2' HARD='(2^107-1)*(2^127-1)'

@test "GMP-ECM resumes our residues in every parametrization, and finds a factor in its stage 2" {
    local param
    for param in 0 1 2 3; do
        primefleet ecm "$HARD" --b1 1000 --sigma "$param:1000" --curves 3 --save "$param.txt" --dir "$param.job"
        run -0 ecm -resume "$param.txt" 1000 2000
        same "$(grep -c "sigma=$param:100[012]" <<<"$output")" 3
    done
    primefleet ecm "$N" --b1 11000 --b2 0 --sigma 516 --curves 1 --save residues.txt
    run ecm -resume residues.txt 11000 1100000
    contains "$output" "Factor found in step 2: 27836167022857"
}

@test "we resume GMP-ECM's, and find what it finds" {
    local param sigma
    for param in 0 1 2 3; do
        for sigma in {1000..1011} 4294967295; do
            ecm -q -savea residues.txt -sigma "$param:$sigma" 150 0 <<<"10000000019*100000000003*$HARD" >/dev/null || true
        done
    done
    primefleet ecm --resume residues.txt --b2 30000
    same "$(final '"\(.factors | join(" "))"' | tail -n 1)" "10000000019 100000000003"
    while read -r param sigma factor; do
        run ecm -sigma "$param:$sigma" 150 30000 <<<"$factor*$HARD"
        contains "$output" "Factor found in step 2: $factor"
    done < <(jq -r 'select(.final | not) | "\(.param) \(.sigma) \(.factors[0])"' primefleet.job/results.jsonl)
}

@test "residues resumed to a larger B1 are those of one run to it" {
    local program curve
    for curve in 0:18446744073709551000 1:77 2:12345678901234567890 2:8 3:99 3:100; do
        ecm -q -savea small.txt -sigma "$curve" 100 0 <<<"$HARD"
        ecm -q -savea large.txt -sigma "$curve" 1024 0 <<<"$HARD"
    done
    for program in "$PRIMEFLEET" "$TWIN"; do
        rm -rf primefleet.job ours.txt
        "$program" ecm --resume small.txt --b1 1024 --save ours.txt
        same "$(residues ours.txt | sort)" "$(residues large.txt | sort)"
    done
}

@test "consecutive sigmas give GMP-ECM's residues in parametrizations 0 to 2" {
    local param sigma
    for param in 0 1 2; do
        primefleet ecm "$HARD" --b1 100 --b2 0 --param "$param" --sigma 30 --curves 5 --save ours.txt
        for sigma in {30..34}; do
            ecm -q -savea theirs.txt -sigma "$param:$sigma" 100 0 <<<"$HARD"
        done
    done
    same "$(residues ours.txt)" "$(residues theirs.txt)"
}

@test "a curve given by A, or by a sigma past 64 bits, goes there and back" {
    ecm -q -save small.txt -A 1234567 -x0 5 100 0 <<<"$HARD"
    ecm -q -savea small.txt -sigma 0:123456789012345678901234567890 100 0 <<<"$HARD"
    ecm -q -save large.txt -A 1234567 -x0 5 500 0 <<<"$HARD"
    ecm -q -savea large.txt -sigma 0:123456789012345678901234567890 500 0 <<<"$HARD"
    primefleet ecm --resume small.txt --b1 500 --save ours.txt
    diff <(grep -o ' X=[^;]*' ours.txt | sort) <(grep -o ' X=[^;]*' large.txt | sort)
    run -0 ecm -resume ours.txt 500 1000
    same "$(grep -c 'Step 2 took' <<<"$output")" 2
}

@test "a division that fails in a curve's set-up is a find" {
    primefleet ecm "1000003*$HARD" --b1 2 --b2 0 --sigma 0:1000003 --curves 1
    same "$(final '"\(.factors[0]) \(.stage)"')" "1000003 1"
}

@test "Prime95's lines are found among its other results" {
    ecm -q -save theirs.txt -sigma 0:20 11000 0 <<<"$N" >/dev/null
    local hex
    hex=$(gp -q <<<"printf(\"%X\", $N)")
    {
        echo '[Tue Jan  5 10:00:00 2016]'
        sed -E "s/.*SIGMA=([0-9]+);.* X=0x([0-9a-f]+);.*/UID: me\/pc, N=0x$hex; QX=0x\U\2; SIGMA=\1/" theirs.txt
        echo 'M1277 completed 1 ECM curve, B1=11000, B2=0'
    } >results.txt
    run -2 primefleet ecm --resume results.txt
    contains "$output" "results.txt:2: Prime95's lines do not say their B1"
    primefleet ecm --resume results.txt --b1 11000 --b2 0 --save ours.txt
    same "$(residues ours.txt)" "$(residues theirs.txt)"
}

# to_order PRIMES: for each, a residue whose point has just that order modulo a factor of its N.
to_order() {
    gp -q <<<"setrand(1); foreach($1, q, "'\
        until(ellcard(e) % q == 0 && (point = ellmul(e, random(e), ellcard(e) / q)) != [0] && point[1] != 0, \
            p = nextprime(4 * q * (1 + 1100 \ q) + random(sqrtint(q) + 50)); a = 3 + random(p - 6); e = ellinit([0, a, 0, 1, 0], p)); \
        n = p * nextprime(2^80 + q * 1000); \
        print("METHOD=ECM; ETYPE=1; A=", a + p * 2^70, "; B1=2; N=", n, "; X=", lift(point[1]) + p * 3^40, ";"))'
}

all_found_in_stage_2() {
    same "$(final '"\(.status) \(.stage)"' "$2" | uniq -c | xargs)" "$(wc -l <"$1") factor 2"
}

@test "stage 2 catches a point of every prime order up to B2" {
    to_order 'primes([3, 2003])' >residues.txt
    primefleet ecm --resume residues.txt --b2 2003 --dir cpu.job >/dev/null
    all_found_in_stage_2 residues.txt cpu.job
    "$TWIN" ecm --resume residues.txt --b2 2003 --dir gpu.job >/dev/null
    all_found_in_stage_2 residues.txt gpu.job
}

@test "it does so for large primes, and on a card with room for few giant steps" {
    to_order 'concat(vector(30, i, randomprime([10^4, 10^6])), [999983])' >residues.txt
    primefleet ecm --resume residues.txt --b2 999983 --dir cpu.job >/dev/null
    all_found_in_stage_2 residues.txt cpu.job
    "$TWIN" ecm --resume residues.txt --b2 999983 --dir gpu.job --max-memory 256K >/dev/null
    all_found_in_stage_2 residues.txt gpu.job
}

GOOD='METHOD=ECM; PARAM=3; SIGMA=1000; B1=1000; N=2^137-1; X=0x6d47dcd4ceac796e1c3c6a74b71e99c1bd; CHECKSUM=1439083732;'

@test "a save file gives the same however it was saved" {
    local file expected
    expected=$(oracle_residues 2^137-1 1100 1000 1)
    for file in "$GOOD" "\xef\xbb\xbf$GOOD\r\n\r\n" "# note\n  ${GOOD// /}\t\n$GOOD\n" "${GOOD,,}\r" "${GOOD//=/ = }\n"; do
        rm -rf primefleet.job ours.txt
        printf '%b' "$file" | primefleet ecm --resume - --b1 1100 --b2 0 --save ours.txt
        same "$(residues ours.txt)" "$expected"
    done
}

@test "bad save lines are listed with their causes, and nothing starts" {
    printf '%s\n' "$GOOD" "${GOOD/6d47/6d48}" "${GOOD%???}" "${GOOD/ECM/P-1}" "$GOOD$GOOD" "$GOOD COLOUR=red;" \
        "${GOOD/SIGMA=1000;/}" "${GOOD/0x6d/0xzz}" "${GOOD/2^137/2^40000}" 2^137-1 >residues.txt
    run -2 primefleet ecm --resume residues.txt
    local line=1 cause
    for cause in "the checksum is wrong" "the line does not end in ';'" "this is a residue of P-1" "METHOD stands twice" \
        "'COLOUR' is not an item" "a residue needs" "X=0xzz" "N: it is past the limit" "this is not a save line"; do
        contains "$output" "residues.txt:$((++line)): $cause"
    done
    [[ ! -e primefleet.job ]]
    primefleet ecm --resume residues.txt --skip-bad
    same "$(final .curves)" 1
}

@test "shards of a save file take each curve once" {
    primefleet ecm "$HARD" --b1 100 --b2 0 --sigma 7 --curves 10 --save residues.txt
    for shard in 1 2 3; do
        primefleet ecm --resume residues.txt --shard "$shard/3" --dir "$shard.job" --save "$shard.txt"
    done
    same "$(cat [123].txt | residues -)" "$(residues residues.txt)"
}
