#!/usr/bin/env bats
# Known answers, on the CPU and on the twin GPU.
load ../helpers
load ../vectors

@test "residues of all the tests on the CPU" {
    check_residues 'bits ^ 1.4 * steps < 4e10'
}

@test "the tests that take a CPU minutes" {
    only_long
    check_residues 'bits ^ 1.4 * steps < 1e13'
    check_ecm_factors 'steps >= 1e6'
}

@test "ECM residues on the CPU" {
    check_ecm_residues 1
}

@test "ECM factors on the CPU" {
    check_ecm_factors 'steps < 1e6'
}

@test "known answers on the twin GPU" {
    export PRIMEFLEET=$TWIN
    check_residues 'bits > 4096 && bits * steps < 2.6e7 && steps > 1'
    same "$(final .device | sort -u)" "Twin GPU"
    check_ecm_residues 'bits * bits * steps < 2e9'
    check_ecm_factors 'bits * bits * steps < 2e9'
    same "$(final .device 0.job)" "Twin GPU"
}

@test "a Fermat number's Proth residue is its Pepin residue plus one" {
    primefleet test F14 --method proth
    primefleet test F14 --method pepin
    same "$(final .res64 | xargs)" "CC52BC3C94F9774B CC52BC3C94F9774A"
    same "$(final '.selfridge_hurwitz // empty | join(" ")')" "15173315214 1986493987 54038984522"
}

# verdicts_agree OPTION...: on the lines "NUMBER 0|1" of expected.txt; and every factor divides.
verdicts_agree() {
    rm -rf primefleet.job
    cut -d ' ' -f 1 expected.txt | primefleet test "$@" >/dev/null
    diff <(sort expected.txt) <(final '"\(.number) \(if .status | test("prime") then 1 else 0 end)"' | sort)
    final 'select(.factors) | "\(.number | sub("^M(?<p>.*)"; "2^\(.p)-1")), \(.factors[0])"' |
        sed 's/.*/[n, f] = [&]; print(n % f == 0 \&\& 1 < f \&\& f < n)/' | gp -q >divides.txt
    same "$(echo 1 | sort -u - divides.txt)" 1
}

@test "every small number gets PARI's verdict" {
    gp -q >expected.txt <<<'
        for(n = 2, 400, print(n, " ", isprime(n)));
        for(n = 9, 130, print("M", n, " ", isprime(2^n - 1)));
        for(n = 9, 110, forstep(k = 3, 29, 2, foreach([1, -1], c, printf("%d*2^%d%+d %d\n", k, n, c, isprime(k * 2^n + c)))));
        for(n = 1, 300, print("10^30+", n, " ", isprime(10^30 + n)));
        foreach([61, 89], p, print("(2^", p, "-1)^2 0"))'
    verdicts_agree
}

@test "so it does from each test alone, down to the smallest n" {
    gp -q >expected.txt <<<'for(n = 3, 70, forstep(k = 1, min(45, 2^n), 2, print(k, "*2^", n, "-1 ", isprime(k * 2^n - 1))))'
    verdicts_agree --method llr
    gp -q >expected.txt <<<'for(n = 2, 70, forstep(k = 1, min(45, 2^n), 2, print(k, "*2^", n, "+1 ", isprime(k * 2^n + 1))))'
    verdicts_agree --method proth
    gp -q >expected.txt <<<'forprime(p = 3, 700, print("M", p, " ", ispseudoprime(2^p - 1)))'
    verdicts_agree --method ll
    verdicts_agree --method prp
    printf 'F%d %d\n' 1 1 2 1 3 1 4 1 5 0 6 0 >expected.txt
    verdicts_agree --method lucas5
    verdicts_agree --method pepin
}

# GMP-ECM prints an expression as it was given, so it is asked to divide instead: only equal values divide each other.
@test "expressions have the values that GMP-ECM gives them" {
    local expression value
    for expression in 'Phi(105,3)' 'PhiL(100,2)' 'PhiM(90,3)' 'PhiL(75,5)' 'PhiM(60,6)' 'PhiL(70,28)' 'PhiM(60,10)' \
        'PhiL(66,11)' 'PhiM(110,11)' 'U(3,-1,50)' 'primU(1,-1,210)' '41!3+2' '61#17+2' '2^64%1001.7' '[0xff]*{3}'; do
        value=$(primefleet ecm "$expression" --b1 2 --b2 0 --curves 1 --json 2>/dev/null |
            jq -r 'select(.final) | (.factors // []) + [.cofactor] | join("*")')
        ecm -q 2 0 <<<"(($expression)/($value))*(($value)/($expression))*(2^61-1)"
    done
}
