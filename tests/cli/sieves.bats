#!/usr/bin/env bats
# Sieve files through the commands. tests/formats/test_sieves.c has the details of each layout.
# shellcheck disable=SC2016 # the templates have $a and $b
load ../helpers

# A line for each sample: its file, its count of candidates, and its primes.
samples() {
    awk -F'|' '/^\| `/ { gsub("`", ""); print $2, $3, $4 }' "$DATA/sieves/README.md"
}

candidates() {
    primefleet ecm --b1 2 --dry-run --json "$@" | jq -r 'select(.kind == "work") | .number'
}

@test "every sample expands to the candidates of its note" {
    same "$(samples | wc -l)" 9
    while read -r file count primes; do
        candidates -i "$DATA/sieves/$file" >got.txt
        same "$file $(wc -l <got.txt)" "$file $count"
        same "$(xargs -n 1 <<<"$primes" | grep -vxFf got.txt)" ""
    done < <(samples)
}

@test "every sample gives the primes of its note" {
    while read -r file count primes; do
        rm -rf primefleet.job
        primefleet test -i "$DATA/sieves/$file" </dev/null
        same "$file $(final .number | wc -l)" "$file $count"
        same "$(final 'select(.status == "prime") | .number' | sort)" "$(xargs -n 1 <<<"$primes" | sort)"
    done < <(samples)
}

@test "a sieve file's candidates are taken once and shared among shards" {
    local file=$DATA/sieves/riesel.abcd
    cat "$file" "$file" >twice.abcd
    same "$(for i in 1 2 3; do candidates -i - --shard "$i/3" <twice.abcd; done | sort)" "$(candidates -i "$file" | sort)"
}

@test "bad lines of a sieve file are listed, and --skip-bad takes no k or n for a candidate" {
    printf '%s\n' '1000:P:1:3:1' '4 101' 'ABC $a*2^$b+1' '3 189' '101' '5 127' >sieve.txt
    run -2 primefleet test -i sieve.txt
    contains "$output" "sieve.txt:1: '1000:P:1:3:1': the base is 3"
    contains "$output" "sieve.txt:5: '101': the header calls for 2 values, not 1"
    [[ ! -e primefleet.job ]]
    run -0 primefleet test -i sieve.txt --skip-bad
    contains "$output" "skipping 2 bad lines"
    same "$(final .number | sort | xargs)" "3*2^189+1 5*2^127+1"
}

@test "a header with many bad candidates lists only the first" {
    printf '%s\n' 'ABC2 3*2^$a+1' 'a: from 40000 to 50000' >wide.abc
    run -2 primefleet ecm --b1 2 -i wide.abc
    contains "$output" "wide.abc:1: more numbers of this line are bad"
    contains "$output" "1 bad line,"
    same "${#lines[@]}" 12
}

@test "an ABC2 file past the limit is refused before it is expanded" {
    local ranges
    for ranges in 'a: from 1 to 4000\nb: from 1 to 4000' 'a: in { 3 }\nb: primes from 1 to 99999999999999999999999' \
        'a: from 1 to 99999999999999999999999\nb: in { 9 }' \
        'a: in { 3 }\nb: from 1 to 6000000\nABC2 5*2^$a+1\na: from 1 to 6000000'; do
        printf 'ABC2 $a*2^$b+1\n%b\n' "$ranges" >huge.abc
        run -2 primefleet test -i huge.abc --skip-bad --time-limit 5
        contains "$output" "limit of 10000000 tasks"
    done
}

@test "a number_primes directive that is not for one prime of each k gets a note" {
    printf '%s\n' 'ABC $a*2^$b+1 // {number_primes,$b,1}' '3 189' >sieve.abc
    run -0 primefleet test -i sieve.abc
    contains "$output" "sieve.abc:1: number_primes is ignored"
}
