# Runs the known answers of tests/data. Each function takes an awk condition that picks rows, and then
# options for primefleet. In a condition, `bits` is the size of the number and `steps` the length of the run.

# residues FILE: the sigma and X of each save line.
residues() {
    sed -E 's/.*SIGMA=([0-9]+);.* X=(0x[0-9a-f]+);.*/\1 \2/' "$1"
}

# The condition may also name a `method`.
check_residues() {
    local checked=0 number method iteration base verdict value
    while read -r number method iteration base verdict value _; do
        run -0 --separate-stderr primefleet test "$number" --method "$method" --iters "${iteration/final/1e10}" --json "${@:2}"
        same "$(jq -r '"\(.number) \(.method) \(.base // "-") \(.status) \(.res64 // .factors[0])"' <<<"$output")" \
            "$number $method $base $verdict $value"
        ((++checked))
    done < <(rows residues.tsv | awk '{
        split($1, part, /[MF^+-]/); method = $2
        bits = $1 ~ /^F/ ? 2 ^ part[2] : part[2] + 0; steps = $3 == "final" ? bits : $3 + 0 } '"$1")
    ((checked > 0))
}

ecm_rows() {
    rows "$1" | awk "{ bits = \$1 ~ /\\^/ ? 1277 : 3.322 * length(\$1); steps = 1.44 * \$3 + (NF > 4) * \$4 / 256 } $2"
}

check_ecm_residues() {
    local checked=0 number sigma b1 x
    while read -r number sigma b1 x; do
        primefleet ecm "$number" --sigma "$sigma" --curves 1 --b1 "$b1" --b2 0 --save "$checked.txt" "${@:2}" </dev/null
        same "$(residues "$checked.txt")" "${sigma#*:} $x"
        ((++checked))
    done < <(ecm_rows ecm_stage1.tsv "$1")
    ((checked > 0))
}

# Where the curve catches the whole number, the last of its primes is the cofactor.
check_ecm_factors() {
    local checked=0 number sigma b1 b2 stage primes
    while read -r number sigma b1 b2 stage primes; do
        primefleet ecm "$number" --sigma "$sigma" --curves 1 --b1 "$b1" --b2 "$b2" --dir "$checked.job" "${@:2}" </dev/null
        same "$(final '"\(.sigma) \(.stage)"' "$checked.job")" "$sigma $stage"
        contains " $(final '.factors + [.cofactor] | sort_by(length, .) | join(" ")' "$checked.job") " " $primes "
        ((++checked))
    done < <(ecm_rows ecm_factors.tsv "$1")
    ((checked > 0))
}

# oracle_residues N B1 FIRST COUNT: the same from GMP-ECM.
oracle_residues() {
    local sigma
    for ((sigma = $3; sigma < $3 + $4; sigma++)); do
        ecm -q -savea oracle.txt -sigma "3:$sigma" "$2" 0 <<<"$1" >/dev/null
    done
    residues oracle.txt
    rm oracle.txt
}

# saved FILTER [DIR]: whether `status` shows a task for which the jq filter holds.
saved() {
    primefleet status --json "${2:-primefleet.job}" | jq -es "any(.[]; .kind == \"task\" and ($1))"
}
