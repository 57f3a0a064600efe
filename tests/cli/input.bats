#!/usr/bin/env bats
# Command lines and lists, good and bad.
load ../helpers

numbers_in() {
    rm -rf primefleet.job
    printf '%b' "$1" >list.txt
    primefleet test -i list.txt --json | jq -r '"\(.number) \(.status)"' | xargs
}

@test "a list gives the same however it was saved" {
    local list
    for list in 'M7\nM11\n' 'M7\r\nM11\r\n' 'M7\rM11' '\xef\xbb\xbfM7\n\n\n\tM11  \n' '# title\nM7 // note\nM11' \
        'M7;M11;\n' 'M7\nM1\\\n1\n' 'M7\nM11\n2^7-1\n' '# ends in \\\nM7\nM11'; do
        same "$(numbers_in "$list")" "M7 prime M11 factor"
    done
    same "$(numbers_in '101 // note\n103')" "101 prime 103 prime"
}

@test "all bad lines are listed and nothing starts, unless --skip-bad is given" {
    printf 'M7\n1 000\nM11\n2^3^2+1\n3*2^100-\n' >list.txt
    run -2 primefleet test -i list.txt
    contains "$output" "list.txt:2: '1 000': there is a blank between digits"
    contains "$output" "list.txt:4: '2^3^2+1': a^b^c is ambiguous"
    contains "$output" "list.txt:5: '3*2^100-': it ends where"
    [[ ! -e primefleet.job ]]
    run -0 primefleet test -i list.txt --skip-bad
    contains "$output" "skipping 3 bad lines"
    same "$(final .number | xargs)" "M7 M11"
    run -2 primefleet test M13 '1 000' --skip-bad
}

refused() {
    run -2 primefleet "${@:2}" </dev/null
    contains "$output" "$1"
    [[ ! -e primefleet.job ]]
}

@test "a file that is no list is refused with the cause" {
    printf 'M\0007\0' >wide.txt
    refused UTF-16 test -i wide.txt
    head -c 2000000 /dev/zero | tr '\0' 7 >long.txt
    refused "limit of 1 MB" test -i long.txt
    refused "No such file" test -i missing.txt
    refused "Is a directory" test -i .
    refused "put -i before it" test long.txt
    refused "no number" test
}

@test "a bad command line is refused with a hint" {
    refused "write --b1 11000" ecm 'M107*M127' 11000
    refused "--b1" ecm 'M107*M127' 11e6 --b1 100
    refused "--curves needs --b1" ecm 'M107*M127' --curves 5
    refused "--curves does not go" ecm 'M107*M127' --digits 30 --curves 5
    refused "over a billion curves" ecm 'M107*M127' --digits 60 --b1 1000
    refused "from 5 to 80 digits" ecm 'M107*M127' --digits 150
    refused "CURVES@B1" ecm 'M107*M127' --done 5000
    refused "ambiguous" ecm 'M107*M127' --done 100@50,000
    refused "from 6 to" ecm 'M107*M127' --b1 100 --sigma 0:5
    refused "another parametrization" ecm 'M107*M127' --b1 100 --sigma 1:5 --param 2
    refused "from its file" ecm --resume residues.txt --curves 5
    refused "not a whole number" ecm 'M107*M127' --b1 11,000
    refused "needs a value" ecm 'M107*M127' --b1
    refused "last sigma" ecm 'M107*M127' --b1 100 --sigma 4294967295 --curves 2
    refused "no option '--cur'" ecm 'M107*M127' --b1 100 --cur 5
    refused "no option '--b1'" test M7 --b1 100
    refused "--method ll is for" test F5 --method ll
    refused "write I/N" test M7 --shard 3/2
    refused "one --dir" test M7 --dir a --dir b
    refused "no command" factor 15
    refused "no job in primefleet.job" status
}

@test "numbers past the limits are refused under a memory cap" {
    ulimit -v 1500000
    refused "limit of 32768 bits" ecm 'M32771' --b1 100
    refused "limit of 32768 bits" ecm '3^2000000000+2' --b1 100
    refused "limit of 4294967296 bits" test '9^(9^(9^9))' '99999999999!' F32
    PRIMEFLEET=$TWIN refused "GiB of GPU memory" test M1000000007
    PRIMEFLEET=$TWIN refused "1.0 MiB is available" test M57885161 --max-memory 1M
}

@test "running out of memory inside GMP is status 1" {
    ulimit -v 1500000
    run -1 primefleet test '(F31+F30+(F31+F30+(F31+F30+(F31+F30+(F31+F30+(F31+F30))))))'
    contains "$output" "out of host memory"
}

@test "a bare integer is that integer, with a hint" {
    run -0 primefleet test 86243
    contains "$output" "write M86243"
    contains "$output" "86243 is prime"
}

@test "shards numbered from 0 or from 1 share out the whole list once" {
    { seq -f '5*2^%.0f+1' 100 119 && seq -f '10*2^%.0f+1' 99 104; } >list.txt
    for first in 0 1; do
        for ((i = first; i < first + 3; i++)); do
            primefleet test -i list.txt --shard "$i/3" --dir "$first/$i" --json
        done | jq -r .number | sort | diff - <(head -n 20 list.txt)
    done
    run -0 primefleet test M7 --shard 2/2
    contains "$output" "no numbers"
}

@test "a number's text stays text in the JSON" {
    primefleet test '"M7"' "'M13'"
    same "$(final .number)" "\"M7\"
'M13'"
}

@test "a stop is obeyed while input is awaited or evaluated" {
    mkfifo silent
    run -75 timeout -s KILL 60 "$PRIMEFLEET" test --time-limit 1 <>silent
    contains "$output" "stopped while reading the input"
    run -75 timeout -s KILL 60 "$PRIMEFLEET" test -i silent --time-limit 1
    run -75 timeout -s KILL 60 "$PRIMEFLEET" test '3^1000000000+2' --time-limit 1
    [[ ! -e primefleet.job ]]
}

@test "a stop signal that the parent left blocked is obeyed" {
    mkfifo list
    start env --block-signal=TERM "$PRIMEFLEET" test -i list
    { kill -TERM "$job"; } >list
    ends_with 75
}
