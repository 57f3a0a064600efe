#!/usr/bin/env bats
# results --format. tests/formats/test_result_formats.c has each kind of line.
load ../helpers

@test "csv has one header and every record, with a column for each key" {
    primefleet test M127 '3*2^209+1' '3*2^1000+1' --dir a
    primefleet ecm M67 --b1 1000 --sigma 1000 --curves 20 --dir b
    primefleet results --format csv a b >results.csv
    same "$(cut -d, -f1 results.csv)" "$(echo id && primefleet results --json a b | jq -r .id)"
    same "$(grep -c $'\r$' results.csv)" "$(wc -l <results.csv)"
    same "$(awk -F, '{ print NF }' results.csv | sort -u | wc -l)" 1
    head -n 1 results.csv | tr -d '\r' | tr , '\n' >columns.txt
    same "$(primefleet results --json a b | jq -r '. + .errors | del(.errors) | keys[]' | grep -vxFf columns.txt)" ""
}

@test "llr has one verdict for each number" {
    primefleet test '3 * 2^2208 + 1'
    primefleet test M9697 --method ll
    primefleet test M9697 --method ll --iters 10
    run -0 primefleet results --format llr
    same "${#lines[@]}" 2
    contains "${lines[0]}" "3*2^2208+1 is prime! (666 decimal digits)  Time : "
    contains "${lines[1]}" "M9697 is not prime.  LLR Res64: A23DAD2328692889  Time : "
}

primenet() {
    primefleet results --format primenet | jq -c "$1"
}

@test "primenet has the tests of Mersenne numbers alone" {
    primefleet test M9697 --method ll
    primefleet test '3*2^2208+1'
    same "$(primenet '[.status, .exponent, .worktype, .res64, .program.name]')" '["C",9697,"LL","A23DAD2328692889","primefleet"]'
}

@test "primenet claims each curve once, and a factor with its curve" {
    primefleet ecm M1277 --b1 100 --curves 3
    primefleet ecm M1277 --b1 100 --curves 8
    same "$(primenet '[.status, .b1, .curves]')" '["NF",100,3]
["NF",100,5]'
    primefleet ecm M103 --b1 2000 --sigma 0:1000 --curves 40
    same "$(primenet 'select(.status == "F") | [.exponent, .factors, .sigma >= 1000, .stage > 0]')" '[103,["2550183799"],true,true]'
}

@test "an unknown format is refused, and one that is not JSON under --json" {
    run -2 primefleet results --format xml
    contains "$output" "csv, llr, primenet"
    run -2 primefleet results --format csv --json
    contains "$output" "--json does not go"
}
