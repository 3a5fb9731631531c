#!/usr/bin/env bats
# rg-predict --fill --tie.

load helpers

# The model says that y is x.
identity() {
    table line x,y 0,0 9,9 20,20
    rg-design line | rg-linfit >m
}

# series ROWS Y: x is 1 throughout, and Y is awk for row i.
series() {
    awk -v OFS=, -v CONVFMT=%.17g -v OFMT=%.17g "BEGIN { srand(1); print \"x,y\"; for (i = 1; i <= $1; i++) print 1, ($2) }"
}

# worst FILE EXPECTED: the greatest distance of the last column from that awk.
worst() {
    awk -F, "NR > 1 { i = NR - 1; e = \$NF - ($2); if (e < 0) e = -e; if (e > most) most = e } END { print most + 0, NR }" "$1"
}

below() {
    awk -v a="${1% *}" -v b="$2" 'BEGIN { exit !(a != "" && a + 0 < b) }' || fail "$1 is not below $2"
}

@test "a tied fill follows smooth residuals through a gap, and changes nothing else" {
    identity
    series 600 'i > 300 && i < 311 ? "" : 4 + sin(i / 20)' >t
    rg-predict --fill --tie m t >tied
    below "$(worst tied '4 + sin(i / 20)')" 0.005
    same 'rg-predict --fill --interval --explain m t | cut -d, -f1-3,7-' \
        'rg-predict --fill --tie --interval --explain m t | cut -d, -f1-3,7-'
    same tied 'rg-predict --fill --tie --interval --explain m t | cut -d, -f1-4'
}

@test "residuals that are only noise give their mean, not the last of them" {
    identity
    series 2000 'i == 1001 ? "" : i == 1000 || i == 1002 ? 6 : 3 + 2 * rand()' | rg-predict --fill --tie m >tied
    near "$(cell tied @1001 'filled(y)')" 4 0.05
}

@test "a few measured values are enough" {
    identity
    table t x,y 1,3 1,3.1 1, 1,3.3 1,3.4
    rg-predict --fill --tie m t >tied
    near "$(cell tied @3 'filled(y)')" 3.2 0.01
}

@test "far from any measured value the fill is the plain prediction" {
    identity
    series 3000 'i > 1400 && i <= 1600 ? 6 + sin(i / 9) : ""' | rg-predict --fill --tie m >tied
    near "$(cell tied @1 'filled(y)')" 1 1e-6
    near "$(cell tied @3000 'filled(y)')" 1 1e-6
    near "$(cell tied @1601 'filled(y)')" "$(awk 'BEGIN { print 6 + sin(1601 / 9) }')" 0.005
}

@test "values that stand many rows apart, as core plugs do, are tied to" {
    identity
    series 4001 'i % 10 == 1 ? 4 + sin(i / 60) : ""' | rg-predict --fill --tie m >tied
    below "$(worst tied '4 + sin(i / 60)')" 0.02
}

@test "a tie stops at the end of a well, or of a group" {
    identity
    table t WELL,run,x,y A,1,1,3 A,1,1,3 A,1,1,3 A,1,1, B,1,1, B,2,1,
    ends 0 'rg-predict --fill --tie m t >tied' '2 of the filled rows had no measured value'
    below 2 "$(cell tied @4 'filled(y)')"
    near "$(cell tied @5 'filled(y)')" 1
    rg-predict --fill --tie --group run m t >tied
    below 1.5 "$(cell tied @5 'filled(y)')"
    near "$(cell tied @6 'filled(y)')" 1
}

@test "a tie is in the table's unit, and a factor under --unlog" {
    table md 'x,K[mD]' 1,10 2,100 3,1000
    rg-design -y 'log10(K)' md | rg-linfit >m
    awk 'BEGIN { print "x,K[D]"; for (i = 1; i <= 200; i++) print i == 100 ? "3," : "1,0.02" }' >t
    rg-predict --fill --tie --unlog m t >tied
    near "$(cell tied @100 'filled(K)[D]')" 2 0.001
}

@test "a group too long to hold is tied in stretches, alike on any number of threads" {
    identity
    series 600000 'i % 100 > 94 ? "" : 4 + sin(i / 20)' >t
    rg-predict --fill --tie --threads 1 m t >tied
    below "$(worst tied '4 + sin(i / 20)')" 0.005
    same tied 'cat t | rg-predict --fill --tie --threads 4 m'
    same t 'cut -d, -f1,2 tied'
}

@test "--tie needs --fill and a linear model, and does without measured values" {
    identity
    ends 2 'rg-predict --tie m line' '--fill --tie'
    ends 1 'rg-design logs.csv | rg-logfit | rg-predict --fill --tie - logs.csv' classes
    table t x 3
    same 'rg-predict --fill m t' 'rg-predict --fill --tie m t'
}

# errors WELL TARGET TERMS LENGTH: a quarter of a blind well is cut out, in gaps of that length.
# Prints the summed squared errors of the plain, the straight and the tied fill.
errors() {
    local wells=data/wells/volve_three_wells.csv
    rg-design -y "$2" -x "$3" --where "WELL!=$1" "$wells" | rg-linfit --quiet >m
    awk -F, -v OFS=, -v well="$1" -v target="$2" -v n="$4" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == target) at = i; print $0, "truth" }
        $1 == well && $at != "" { truth = $at; if ((row++ + 2 * n) % (4 * n) < n) $at = ""; else truth = ""; print $0, truth }
    ' "$wells" | rg-predict --quiet --fill --tie m | awk -F, '
        NR == 1 { next }
        $11 != "" { n++; wanted[n] = $11 - $12; plain += ($11 - $12) ^ 2; tied += ($11 - $13) ^ 2; next }
        { after = $13 - $12; for (i = 1; i <= n; i++) straight += (wanted[i] - before - (after - before) * i / (n + 1)) ^ 2; n = 0; before = after }
        END { for (i = 1; i <= n; i++) straight += (wanted[i] - before) ^ 2; print plain, straight, tied }'
}

@test "in real wells a tie beats the plain fill and straight residuals, for gaps short and long" {
    needs_data
    wells=$(sed 1d data/wells/volve_three_wells.csv | cut -d, -f1 | uniq)
    for recipe in 'DT GR,NPHI,RHOB' 'DTS GR,NPHI,RHOB,DT'; do
        for length in 3 10 40 150 600; do
            for well in $wells; do
                errors "$well" "${recipe% *}" "${recipe#* }" "$length"
            done | awk '{ for (i = 1; i <= 3; i++) sum[i] += $i } END { print sum[1], sum[2], sum[3] }' >sums
            read -r plain straight tied <sums
            below "$tied" "$plain"
            below "$tied" "$straight"
        done
    done
}

@test "a jump in depth counts as the rows that are lacking, whichever way the log runs" {
    identity
    for step in 0.5 -0.5; do
        series 3000 'i > 300 && i < 2700 ? "" : 4 + sin(i / 20)' |
            awk -v step=$step '{ print (NR == 1 ? "DEPTH" : 2000 + NR * step) "," $0 }' >whole
        lacking='306,1499d; 1510,2695d'
        alike "sed '$lacking' whole | rg-predict --fill --tie m" "rg-predict --fill --tie m whole | sed '$lacking'" 1e-12
    done
}

@test "a missing depth is no jump" {
    identity
    series 600 'i > 300 && i < 311 ? "" : 4 + sin(i / 20)' >t
    awk '{ print (NR == 1 ? "DEPTH" : NR == 305 ? -999.25 : NR) "," $0 }' t >logged
    alike 'rg-predict --fill --tie m logged | cut -d, -f2-' 'rg-predict --fill --tie m t' 1e-12
}

# The values are from NumPy: the variogram by scipy.optimize.nnls, and kriging by a dense solve.
# The model is exact, so the band is the kriging's alone.
@test "a tied fill and its band are those of kriging with the whole covariance matrix" {
    identity
    series 120 '(s = (i == 1 ? 1 : s) * 16807 % 2147483647) && i > 60 && i < 67 ? "" :'\
'4 + sin(i / 7) + 0.6 * sin(i / 2.3) + 0.15 * s / 2147483647' | rg-predict --fill --tie --interval m >tied
    pinned tied 1e-5 <<'NUMPY'
row,filled(y),low(y),high(y)
@61,5.11692231,4.9055391,5.32830552
@63,4.68088543,4.15282341,5.20894745
@66,3.79142141,3.5800382,4.00280462
NUMPY
}

@test "a gap's band is narrow beside a measurement, and the plain one far from any" {
    table line x,y 0,1 1,0 2,3 3,2
    rg-design line | rg-linfit >m
    series 3000 'i <= 200 ? 6 + sin(i / 9) : ""' >t
    rg-predict --fill --interval m t >plain
    rg-predict --fill --tie --interval m t >tied
    same 'head -n 201 plain' 'head -n 201 tied'
    alike 'tail -n 2 plain' 'tail -n 2 tied' 1e-6
    near "$(cell tied @201 'low(y)')" "$(cell tied @201 'filled(y)')" 0.02
    awk -F, 'NR > 201 && !($5 < $4 && $4 < $6) { exit 1 }' tied
    same 'rg-predict --fill --interval=mean m t | cut -d, -f5-' 'rg-predict --fill --tie --interval=mean m t | cut -d, -f5-'
}

@test "in real wells the band of a tie covers 90% to 98% of short gaps and long" {
    needs_data
    wells=data/wells/volve_three_wells.csv
    rg-design -y DTS -x GR,NPHI,RHOB,DT --group WELL "$wells" | rg-linfit --quiet >m
    for length in 3 10 40 150 600; do
        awk -F, -v OFS=, -v n="$length" '
            NR == 1 { for (i = 1; i <= NF; i++) if ($i == "DTS") at = i; print $0, "truth"; next }
            $at != "" { truth = $at; if ((row++ + 2 * n) % (4 * n) < n) $at = ""; else truth = ""; print $0, truth }
        ' "$wells" | rg-predict --quiet --fill --tie --interval m |
            awk -F, 'NR > 1 && $11 != "" && $14 != "" { n++; held += $14 <= $11 && $11 <= $15 } END { print held / n }' >share
        near "$(<share)" 0.94 0.0425
    done
}

@test "a group that comes back is refused, unless it is trusted" {
    identity
    table t WELL,x,y A,1,3 B,1,5 A,1, B,1,
    ends 1 'rg-predict --fill --tie m t' t:4 'the group "A" comes back' sort
    ends 0 'rg-predict --fill --tie --trust=window m t' '2 of the filled rows had no measured value'
    ends 0 "rg-predict --fill --tie --where 'WELL=A' m t >tied"
    below 1.5 "$(cell tied @2 'filled(y)')"
}
