#!/usr/bin/env bats
# primefleet-ecm, as GMP-ECM's wrappers call it and beside GMP-ECM itself.
load ../helpers
load ../vectors

DROP_IN=$BUILD/primefleet-ecm
SMALL=2432902008176640001 # 20639383 * 117876683047
LUCKY=157837143573100731635608040342067927917 FACTOR=105567977719747 SIGMA=2890204141 # at B1 = 2000
HARD='(2^107-1)*(2^127-1)'

# on NUMBERS ARGUMENT...
on() {
    "$DROP_IN" "${@:2}" <<<"$1"
}

# Without what differs by design: the banner, times, a residue's origin, and proofs of primality.
plain() {
    sed -E 's/^(GMP-ECM|Resuming ECM residue).*/\1/; s/took [0-9]+ms$/took/; s/^\[.{24}\]$/[time]/
            s/probable prime/prime/; s/^Probable prime/Prime/'
}

# agrees STATUS NUMBERS ARGUMENT...: both programs give that status and the same lines.
agrees() {
    run "-$1" --separate-stderr ecm "${@:3}" <<<"$2"
    local theirs=$output
    run "-$1" --separate-stderr on "${@:2}"
    diff <(plain <<<"$theirs") <(plain <<<"$output")
}

count() {
    grep -cE "$1" <<<"$output" || true
}

sigmas() {
    sed -nE 's/^Using.*sigma=[0-3]:([0-9]+)$/\1/p' "$@"
}

job_directories() {
    find . -maxdepth 1 -name 'primefleet-ecm.*' | wc -l
}

@test "lines and statuses are GMP-ECM's" {
    agrees 0 "$SMALL" -sigma 3:9 1000 0
    agrees 0 "$HARD" -timestamp -sigma 7 1000 2e4
    agrees 0 "$HARD" -param 1 -sigma 7 1000 1
    agrees 0 "$HARD" -sigma 2:7 1000 2e4
    agrees 6 "$FACTOR*$HARD" -sigma "3:$SIGMA" 2000 1e4
    agrees 14 "$SMALL" -sigma 3:9 1000 51606
    agrees 14 "$LUCKY" -one -sigma "3:$SIGMA" 2000 0
    agrees 14 '20! + 1' -sigma 3:677 1000 0
    agrees 6 "2*$HARD" -one 1000 0
    agrees 0 '' 1000
    same "$(job_directories)" 0
}

# twins COFACTOR: a residue whose point has the order 101 modulo two long primes, which nothing can then part.
twins() {
    gp -q -s 100M <<<"setrand(1); rest = $1; "'\
        parts = vector(2, i, p = nextprime(i * 10^18); \
            until(ellcard(e) % 101 == 0 && (point = ellmul(e, random(e), ellcard(e) / 101)) != [0], \
                a = Mod(random(p), p); e = ellinit([0, a, 0, 1, 0])); [a, point[1]]); \
        [a, x] = vector(2, j, chinese([parts[1][j], parts[2][j], Mod(1234567 * j, rest)])); \
        print("METHOD=ECM; ETYPE=1; A=", lift(a), "; B1=50; N=", a.mod, "; X=", lift(x), ";")'
}

@test "a composite factor has GMP-ECM's lines and statuses" {
    local case theirs
    for case in "2 $HARD" "10 2^61-1"; do
        twins "${case#* }" >residue.txt
        run "-${case% *}" ecm -resume residue.txt 50 1000
        theirs=$(plain <<<"$output" | sed -n '/Factor found/,$p')
        run "-${case% *}" --separate-stderr "$DROP_IN" -resume residue.txt 50 1000
        same "$(plain <<<"$output" | sed -n '/Factor found/,$p')" "$theirs"
    done
}

@test "inputs are answered in order, repeats too, and the latest find decides the status" {
    local list="$LUCKY"$'\n# a comment\n'"$HARD;$FACTOR*$HARD"$'\n2^127-1\n'"$HARD"
    agrees 6 "$list" -primetest -sigma "3:$SIGMA" 2000 0
    agrees 14 "$list;$LUCKY;3^2^3*0+$HARD" -q -sigma "3:$SIGMA" 2000 0
    run -0 on "$HARD;$HARD" 100
    same "$(sigmas <<<"$output" | sort -u | wc -l)" 2
}

@test "a curve that catches the whole number still splits it" {
    run -8 ecm -sigma 3:1098 1000 0 <<<"$SMALL"
    run -14 on "$SMALL" -q -sigma 3:1098 1000 0
    same "$output" "20639383 117876683047"
}

@test "YAFU's calls" {
    run -14 on "$SMALL" -sigma 9 1000
    [[ $(grep -m1 -F '**********' <<<"$output") =~ step\ 1:\ (20639383|117876683047)$ ]]
    run -0 --separate-stderr on "$SMALL" -sigma 3:1000 -save all.txt -gpu -cgbn -gpudevice 0 -gpucurves 20 10 1
    [[ $(grep -m1 'Computing ' <<<"$output") == "Computing 32 Step 1 took "* ]]
    same "$(residues all.txt)" "$(oracle_residues "$SMALL" 10 1000 32)"
    run -14 "$DROP_IN" -resume all.txt 1000
    contains "$output" "Using B1=10-1000, "
}

@test "ecm.py's call gets two step lines a curve" {
    run -0 --separate-stderr on "$HARD" -c 300 -one -maxmem 1 -sigma 3:100 200
    same "$(count '^GMP-ECM') $(count '^Using [^,]+,[^,]+,.+') $(count '^Step 1 took [0-9]+ms$')" "1 300 300"
    same "$(count '^Step 2 took [0-9]+ms$') $(count '^Run [0-9]+ out of 300:$')" "300 299"
    same "$(sigmas <<<"$output")" "$(seq 100 399)"
    same "$stderr" ""
}

@test "aliqueit's and ECMNet's calls" {
    run -0 on "$HARD" -k 2 -maxmem 100 1000
    local b2
    b2=$(sed -nE 's/^Using B1=1000, B2=([0-9]+), .*sigma=3:[0-9]+$/\1/p' <<<"$output")
    run -0 on "$HARD" -one -c 2 -B2scale 0.5 1000
    same "$(count "^Using B1=1000, B2=$((b2 / 2)),")" 2
    run -14 on "$SMALL" -one -c 1000000 -I 1 1
    same "$(count 'Factor found in step [12]: (20639383|117876683047)$')" 1
    run -0 on "$HARD" -one -c 100 -I 1 1
    same "$(count '^Using')" 100
    [[ $(grep '^Using' <<<"$output" | tail -1) == "Using B1=2"[45]??,* ]]
}

@test "after a find the other curves run on the cofactor, unless -one is given" {
    run -6 on "$FACTOR*$HARD" -c 5 -sigma "3:$((SIGMA - 1))" -save all.txt 2000 0
    same "$(count '^Step 1') $(wc -l <all.txt)" "5 5"
    contains "$(grep -B2 'Factor found' <<<"$output")" "sigma=3:$SIGMA"
    run -6 on "$FACTOR*$HARD" -one -c 5 -sigma "3:$((SIGMA - 1))" 2000 0
    same "$(count '^Step 1')" 2
}

@test "with -gpu and no card, the CPU runs the batches" {
    run -0 --separate-stderr on '(2^61-1)*(2^89-1)' -timestamp -save timer -sigma 1000 -gpu 11000 0
    contains "$stderr" "running on the CPU"
    contains "$output" $']\nUsing B1=11000, B2=0, sigma=3:1000-1000 (1 curves)\nComputing 1 Step 1 took '
    run --separate-stderr on '(2^61-1)*(2^89-1)' -timestamp -save long -gpu 11000000 0
    same "$(count '^Computing 1 Step 1 took [0-9]+ms of CPU time / 0ms of GPU time$')" 1
    run -0 on "$HARD" -n -v -gpu -gpucurves 32 -one -c 32 11000
    same "$(count '^Computing 32 Step [12] ')" 2
}

@test "on a card, batches are whole and lucky curves are named" {
    mkdir twin && ln -s "$TWIN" twin/primefleet-ecm
    DROP_IN=twin/primefleet-ecm
    run -14 --separate-stderr on "$SMALL" -gpu -gpucurves 32 -c 99 -sigma 6050 20 0
    same "$(sed -E '1,2d; s/[0-9]+ms/T/g' <<<"$output")" "Using B1=20, B2=0, sigma=3:6050-6081 (32 curves)
Computing 32 Step 1 took T of CPU time / T of GPU time
Using B1=20, B2=0, sigma=3:6082-6113 (32 curves)
GPU: factor 20639383 found in Step 1 with curve 9 (-sigma 3:6091)
Computing 32 Step 1 took T of CPU time / T of GPU time
********** Factor found in step 1: 20639383
Found prime factor of 8 digits: 20639383
Prime cofactor 117876683047 has 12 digits"
    run -0 on "$HARD" -gpu -c 2 -save full.txt 20 100
    (($(wc -l <full.txt) > 32))
    same "$(count "^Computing $(wc -l <full.txt) Step (1|2 on GPU) took")" 2
    run -1 on "$HARD" -gpu -gpudevice 99 20
    contains "$output" "there is no GPU 99"
    run -0 on "$HARD" -c 40 20
    same "$(count GPU) $(job_directories)" "0 0"
}

@test "each program resumes the other's residues" {
    ecm -q -save theirs.txt -sigma 3:9 1000 0 <<<"$SMALL"
    on "$SMALL" -save ours.txt -sigma 3:9 1000 0
    agrees 14 '' -resume theirs.txt 1000 51606
    agrees 14 "$(cat ours.txt)" -resume - 1000 51606
    on "$HARD" -c 3 -sigma 7 -save three.txt 500 0
    agrees 0 '' -resume three.txt 500 1e4
    agrees 0 "$(sed 's/CHECKSUM=/&1/' ours.txt)" -resume - 1000
}

@test "Prime95's residues get stage 2 alone with B1 = 1" {
    ecm -q -save theirs.txt -sigma 0:9 100 0 <<<"$SMALL"
    sed -E 's/.*SIGMA=([0-9]+);.* X=(0x[0-9a-f]+);.*/N=0x21C3677C82B40001; QX=\2; SIGMA=\1/' theirs.txt >results.txt
    run -14 ecm -q -resume results.txt 1 1e5
    local theirs=$output
    run -14 "$DROP_IN" -q -resume results.txt 1 1e5
    same "${output%% *}" "${theirs%% *}"
}

@test "-save refuses a file that exists, and -savea appends to any" {
    printf 'a line without an end' >old.txt
    run -1 on "$HARD" -save old.txt 100 0
    contains "$output" "old.txt exists"
    on "$HARD;$SMALL" -savea old.txt -sigma 3:9 100 0
    on "$HARD" -savea old.txt -sigma 3:9 100 0
    same "$(head -1 old.txt) $(grep -c '^METHOD' old.txt)" "a line without an end 3"
    run -1 on "$HARD" -savea no/such/folder 100 0
    same "$(job_directories)" 0
}

@test "copies of one call in one folder run curves of their own" {
    local copy
    for copy in 1 2 3 4 5 6; do
        on "$HARD" -c 50 -savea all.txt 1000 >"$copy.out" 3>&- &
        started+=("$!")
    done
    for copy in "${started[@]}"; do
        wait "$copy"
    done
    started=()
    same "$(sigmas ./*.out | sort -u | wc -l)" 300
    same "$(residues all.txt | cut -d' ' -f1 | sort)" "$(sigmas ./*.out | sort)"
    same "$(job_directories)" 0
}

@test "an interrupted call is resumed by the same call alone" {
    printf '%s\n' "$SMALL" "$HARD" >list.txt
    local call=(-inp list.txt -c 1500 -save all.txt 2000) signal
    for signal in INT:143 KILL:137; do
        rm -f all.txt
        start "$DROP_IN" "${call[@]}"
        eventually grep -q 'Run 300 out' out.txt
        kill -s "${signal%:*}" "$job"
        ends_with "${signal#*:}"
        on "$HARD" -c 2 2000
        same "$(job_directories)" 1

        run -14 --separate-stderr "$DROP_IN" "${call[@]}"
        contains "$stderr" "resuming in primefleet-ecm."
        same "$(count 'Factor found') $(count '^Run 1500 out') $(job_directories)" "1 1 0"
        same "$(sigmas out.txt | head -1)" "$(sigmas <<<"$output" | head -1)"
        same "$(residues all.txt | cut -d' ' -f1 | sort)" "$(sigmas <<<"$output" | tail -1500 | sort)"
    done
}

@test "without -save, the status names the signal" {
    echo "$HARD" >list.txt
    local signal
    for signal in INT:130 TERM:143; do
        start "$DROP_IN" -inp list.txt -c 1e6 1e6
        eventually grep -q '^Using' out.txt
        kill -s "${signal%:*}" "$job"
        ends_with "${signal#*:}"
        same "$(job_directories)" 1
    done
}

@test "a reader that goes away leaves nothing behind" {
    on "$HARD" -c 1e6 100 | head -3
    same "$(job_directories)" 0
}

@test "under mpirun, rank 0 prints and the status comes through" {
    local ranks=("${MPIRUN[@]}" -n 3 "$DROP_IN")
    run -14 --separate-stderr "${ranks[@]}" -one -c 900 -sigma "3:$((SIGMA - 1))" 2000 0 <<<"$LUCKY;$LUCKY;$HARD"
    same "$(count '^GMP-ECM') $(count '^Input') $(count "Factor found in step 1: $FACTOR")" "1 3 2"
    same "$(sigmas <<<"$output" | tail -900 | sort)" "$(seq $((SIGMA - 1)) $((SIGMA + 898)))"
    run -0 --separate-stderr "${ranks[@]}" -gpu -c 4 100 <<<"$HARD"
    same "$(count '^Computing 3 Step 1')" 2
    run -1 "${ranks[@]}" -pm1 100
    same "$(count '^primefleet:') $(job_directories)" "1 0"
}

@test "what cannot be honoured is refused with status 1" {
    local call words
    for call in '-pm1 100' '-pp1 100' '-x0 2 100' '-A 5 100' '-go 7 100' '-torsion Z5 100' '-chkpnt f 100' \
        '-nonsense 100' '' '-c' '-c 0 100' '100 -one' 'x' '100 x' '100 1e4-' '1e11' '-sigma 5 100' '-I -1 100' \
        '-sigma 3:4294967295 -c 2 100' '-sigma 1:7 -param 2 100' '-resume f -c 2 100' '-inp missing 100'; do
        read -ra words <<<"$call"
        run -1 --separate-stderr on "$HARD" "${words[@]}"
        same "$output" ""
        contains "$stderr" "primefleet: "
    done
    run -1 on "$HARD;7/2" 100
    contains "$output" "the division is not exact"
    same "$(job_directories)" 0

    mkdir gone && cd gone && rmdir ../gone
    run -1 on "$HARD" 100
    contains "$output" "cannot make a job directory in the current folder"
}
