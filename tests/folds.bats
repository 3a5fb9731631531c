#!/usr/bin/env bats
# Honest folds: terms that learn again, --forward, and a model's error on a new group.

load helpers

# Four groups that lie apart in x. k has two common levels, one for each group, and some of one row.
make_ranges() {
    awk 'function u() { s = s * 48271 % 2147483647; return s / 2147483647 }
        BEGIN { s = 9; print "g,x,k,y"
            for (i = 0; i < 120; i++) {
                g = int(i / 30); x = 10 * (g + u())
                print "g" g "," x "," (i % 3 ? "big" i % 2 : i % 30 < 9 ? "one" i : "own" g) "," (x < 30 ? x * x : 900) / 10 + u()
            } }' >ranges
}

rmse() {
    rg-metrics -m rmse
}

# as_by_hand TABLE FITTER 'PREDICT OPTIONS' DESIGN OPTION...: fold 2 has the predictions of a model
# of the other rows. The table's first column is its group, if the design has one.
as_by_hand() {
    local fit predict columns
    read -ra fit <<<"$2"
    read -ra predict <<<"$3"
    rg-design "${@:4}" "$1" | rg-cv "${fit[@]}" "${predict[@]}" >folded
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "fold") at = i } { print $at }' folded | paste -d, - "$1" >marked
    grep -v '^2,' marked | cut -d, -f2- | rg-design "${@:4}" | "rg-${fit[0]}" "${fit[@]:1}" >model
    grep -e '^fold,' -e '^2,' marked | cut -d, -f2- | rg-predict --trust --unseen missing "${predict[@]}" model >by_hand
    columns=$(head -n 1 folded | grep -oE '(pred|prob|low|high)\(' | wc -l)
    alike "sed 1d by_hand | rev | cut -d, -f1-$columns | rev" \
        "paste -d, marked folded | grep '^2,' | rev | cut -d, -f1-$columns | rev" 1e-7
}

@test "each fold learns its own knots, limits and lumped levels" {
    # From R: lm() on each fold's rows, with ns() and quantile().
    make_ranges
    near "$(rg-design -y y -x 'spline(x,5)' --group g ranges | rg-cv linfit | rmse)" 19.54812043811388 1e-6
    near "$(rg-design -y y -x 'winsor(x,0.1)' --group g ranges | rg-cv linfit | rmse)" 15.88283994087294 1e-6
    near "$(rg-design -y y -x 'lump(k,5)' --group g ranges | rg-cv linfit | rmse)" 45.89583699921018 1e-6
    near "$(rg-design -y y -x 'spline(winsor(log(x),0.05),3)' --group g ranges | rg-cv linfit | rmse)" 9.632896232259338 1e-6
    near "$(rg-design -y y -x 'clip(x,5,35)' --group g ranges | rg-cv linfit | rmse)" 7.343207648267407 1e-8
}

@test "a fold that learns is predicted as by hand, through every kind of term and role" {
    many 900 | awk -F, -v OFS=, 'NR > 1 && NR % 17 == 0 { $3 = "" } NR > 1 && NR % 29 == 0 { $1 = "" } 1' >t
    as_by_hand t linfit '' -y y -x 'impute(g)*spline(winsor(a),3),bins(impute(b),3)'
    as_by_hand t linfit '' -y y -x 'pairs(spline(a,2),spline(b,2)),lump(g,105)'
    as_by_hand t linfit '' --let a=a/2 --let 'w=winsor(a,0.1)' --let 'a=log(a+1)' -y y -x 'poly(w,2),a,cat(hit)*a*b'
    as_by_hand t linfit --interval -y 'winsor(y,0.1)' --weight 'winsor(a,0.2)' --offset 'impute(b)/9' -x a
    as_by_hand t 'linfit --l1 cv' --interval -y y -x 'spline(a,3),impute(b)' --weight a
    as_by_hand t 'logfit --l2 cv' '' -y hit -x 'winsor(a,0.1),b'
    as_by_hand t logfit '' -y g -x 'spline(y,2),winsor(a,0.1)>5'
    as_by_hand t poisfit --interval=mean -y hit -x 'spline(a,3),impute(g)=g1'
}

@test "folds of groups learn through windows, and their intervals are those of a new group" {
    many 900 | sort -s -t, -k1,1 >t
    as_by_hand t linfit --interval -y y -x 'winsor(smooth(a,5),0.1),b' --group g
    as_by_hand t linfit --interval -y y -x a,b --group g
    as_by_hand t 'linfit --l2 cv' --interval -y y -x a,b --group g
}

@test "a window over a term that learns is worked out again, and stops at the same breaks" {
    many 30000 | sort -s -t, -k1,1 | awk -F, -v OFS=, '$1 != last { depth = 0; last = $1 }
        { depth += NR % 150 ? 1 : 40; print $0, NR == 1 ? "DEPTH" : depth }' >t
    as_by_hand t linfit '' -y y -x 'smooth(winsor(a,0.2),21),spline(lag(winsor(a,0.1),2),2),rescale(winsor(b))' --group g
    rg-design -y y -x 'trail(winsor(a,0.2),5)' --group g --where g!=g3 t >filtered
    same 'rg-cv linfit filtered' "grep -v ^g3, t | rg-design -y y -x 'trail(winsor(a,0.2),5)' --group g | rg-cv linfit"
    near "$(key <(rg-linfit filtered) held_out_rmse)" "$(rg-cv linfit filtered | rmse)" 1e-9
}

# as_typed 'TERMS OF @' OPTION... FILE...: in each fold, the terms of winsor(a,0.2) predict as they do
# with that fold's limits typed in, and their windows run over the whole table.
as_typed() {
    local fold limits
    rg-design -y y -x "${1//@/winsor(a,0.2)}" "${@:2}" | rg-cv linfit --folds 3 >folded
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "fold") at = i } { print $at }' folded >folds
    for fold in 1 2 3; do
        limits=$(rg-design -y y -x a "${@:2}" | paste -d, folds - | grep -v "^$fold," | cut -d, -f2- |
            sed '1s/bias[^,]*/one/' | rg-design -y y -x 'winsor(a,0.2)' | grep -o 'clip([^)]*)')
        rg-design -y y -x "${1//@/$limits}" "${@:2}" | paste -d, folds - >marked
        grep -v "^$fold," marked | cut -d, -f2- | rg-linfit >model
        grep -e ^fold, -e "^$fold," marked | cut -d, -f2- | rg-predict --trust model >by_hand
        alike "sed 1d by_hand | awk -F, '{ print \$NF }'" \
            "paste -d, folds folded | awk -F, '\$1 == $fold { print \$NF }'" 1e-10
    done
}

# Groups that take turns, with gaps in a and breaks in depth; and the same rows sorted by group.
make_logs() {
    many "$1" | awk -F, -v OFS=, 'NR > 1 && NR % 37 == 0 { $2 = "" }
        { depth[$1] += NR % 150 ? 1 : 40; print $0, NR == 1 ? "DEPTH" : depth[$1] }' >turns
    sort -s -t, -k1,1 turns >logs
}

@test "a fold's windows are those of the whole table with the fold's constants typed in" {
    make_logs 30000
    as_typed '@,smooth(@,21),lag(smooth(@,3),2),rescale(@)' --group g logs
    as_typed 'lag(@,1),trail(@,5)' --group g turns
    grep -e ^g, -e ^g1, logs >one
    as_typed 'smooth(@,5),rescale(@)' one
}

@test "a fold's windows stop where the design's did, whatever decided that" {
    make_logs 3000
    as_typed 'smooth(@,5)' --group g --let 'DEPTH=DEPTH^2' -x DEPTH logs
    as_typed 'smooth(@,5)' --group g --trust=window turns
    as_typed 'trail(@,5)' --group g --where 'DEPTH<300' logs
    # Only the second file has depths.
    grep -e ^g, -e '^g[0-2],' logs | cut -d, -f1-5 >first
    grep -v '^g[0-2],' logs >second
    as_typed 'smooth(@,5)' --group g first second
}

@test "a window over a term that learns is refused once rows that it saw are lost or moved" {
    make_logs 3000
    rg-design -y y -x 'smooth(winsor(a),5)' --group g logs >d
    for change in 'sed 2d' 'sed 100d' "sed '\$d'" "sed '100{h;d};101G'" 'sed 100p' \
        "awk -F, '\$1 != \"g2\" || ++n < 50'"; do
        ends 1 "$change d | rg-cv linfit" 'rows have been left out or moved' 'before rg-design'
    done
    ends 1 "sed '1s/as_source({window/as_keep({window/' d | rg-cv linfit" "is not among the design's columns"
    # Whole groups may go.
    same 'grep -v ^g3, d | rg-cv linfit' "grep -v ^g3, logs | rg-design -y y -x 'smooth(winsor(a),5)' --group g | rg-cv linfit"
}

@test "a count that is shared out teaches each fold its share" {
    make_few
    awk -F, 'NR == 1 { print; next } { for (i = 0; i < $NF; i++) print }' few >expanded
    local terms=(-y DTS -x 'spline(winsor(GR,0.1),3),impute(NPHI)')
    near "$(rg-design "${terms[@]}" --count n few | rg-cv linfit | rmse)" \
        "$(rg-design "${terms[@]}" expanded | rg-cv linfit | rmse)"
}

@test "what cannot be learnt again is refused, with its remedy" {
    make_ranges
    ends 1 "rg-design -y y -x 'winsor(x)' --one-hot ranges | rg-cv linfit" 'Leave out --one-hot'
    ends 1 "rg-design -y y -x 'smooth(winsor(x),3)' --where 'x>1' ranges | rg-cv linfit" 'window over a term that learns' 'winsor(smooth('
    ends 1 "rg-design -y 'bins(y,2)' -x x ranges | rg-cv logfit" 'bins(y,2) gives the classes' 'type its constants'
    rg-design -y y -x 'log(x),impute(x)' ranges >d
    ends 1 "sed '1s/as_source(x)/as_keep(x)/' d | rg-cv linfit" "x is not among the design's columns"
    ends 1 'cut -d, -f2- d | rg-cv linfit' 'cut from it'
    rg-design -y y -x "log(x),$(head -n 1 d | grep -o 'coalesce(x,[^)]*)')" ranges >typed
    ends 1 'rg-cv linfit d typed' 'from every file' 'as_source(x)'
    ends 1 "rg-design -y y -x 'lump(k,40)' ranges | rg-cv linfit" 'without fold 1' 'lump(k,40): no level has so many'
    # A fit goes ahead without the figure.
    ends 0 "rg-design -y y -x 'smooth(winsor(x),3)' --where 'x>1' --group g ranges | rg-linfit" 'no held_out_rmse'
    refute_output --partial held_out_rmse
}

@test "a row's fold does not depend on the predictors" {
    many 500 | awk -F, -v OFS=, 'NR > 1 && NR % 7 == 0 { $3 = "" } $1 == "g2" { $3 = "" } 1' >t
    for options in '-y hit' '-y y' '-y y --group g' '-y y --count floor(a)'; do
        same "rg-design ${options/floor(a)/\'floor(a)\'} -x a t | rg-cv linfit --folds 3 | rev | cut -d, -f2- | rev" \
            "rg-design ${options/floor(a)/\'floor(a)\'} -x a,b t | rg-cv linfit --folds 3 | rev | cut -d, -f2- | rev"
    done
    same 'rg-design -y hit -x a t | rg-cv logfit | cut -d, -f1' 'rg-design -y hit -x b t | rg-cv logfit | cut -d, -f1'
}

@test "--forward predicts each run of times from the runs before it" {
    table t year,x,y 2003,1,9 2001,1,1 2002,1,3 2004,1,20 2001,1,2 ,1,50 2005,1,30
    gives "rg-design -y y -x '' --keep year t | rg-cv linfit --forward year --folds 2" \
        'year,fold,y,pred(y)' 2003,1,9,2 2001,,1, 2002,,3, 2004,1,20,2 2001,,2, ,,50, 2005,2,30,7
    ends 1 "rg-design -y y -x '' --keep year t | rg-cv linfit --forward year" 'need 6 different values, and there are 5'
    ends 2 'rg-design -y y -x x t | rg-cv linfit --forward year' '--keep'
    ends 2 'rg-design -y y -x x --keep year t | rg-cv linfit --forward year --seed 1' 'cannot be combined'
}

@test "--forward orders dates and periods in time, and refuses other text" {
    table t day,quarter,month,y 13/01/2024,2024-Q1,Jan,1 02/03/2023,2023-Q1,Mar,2 01/12/2023,2023-Q4,Dec,4
    for column in day quarter; do
        gives "rg-design -y y -x '' --keep $column t | rg-cv linfit --forward $column --folds 2 | cut -d, -f2-" \
            'fold,y,pred(y)' 2,1,3 ,2, 1,4,2
    done
    ends 1 "rg-design -y y -x '' --keep month t | rg-cv linfit --forward month --folds 2" 'where "Jan" comes in time'
}

@test "with --forward, terms learn only from the past" {
    many 600 | awk -F, -v OFS=, '{ print $0, NR == 1 ? "t" : int(NR / 100) % 6 }' >t
    rg-design -y y -x 'spline(winsor(a,0.1),3)' --keep t t | rg-cv linfit --forward t --folds 2 >folded
    rg-design -y y -x 'spline(winsor(a,0.1),3)' --where 't<2' t | rg-linfit >model
    alike "rg-predict --where 't=2 or t=3' model t | cut -d, -f7" "grep -e ^t -e '^[23],' folded | cut -d, -f4"
}

@test "very many groups are fitted in batches, to the same predictions" {
    many 6000 | awk -F, -v OFS=, '{ print $0, NR == 1 ? "id" : NR % 1500 }' >t
    rg-design -y y -x a,b,g --group id --keep hit t >d
    alike 'rg-cv linfit d' 'rg-cv linfit --memory 256K d'
    alike 'rg-cv linfit --forward id --folds 400 d' 'rg-cv linfit --forward id --folds 400 --memory 256K d'
}

@test "a note on the fits is said once" {
    ends 0 "rg-design -y DTS -x 'GR,2*GR' wells.csv | rg-cv linfit" 'in 5 of the fits, first without fold 1: no estimate for 2*GR'
    assert_equal "$(grep -c 'no estimate' <<<"${stderr?}")" 1
}

@test "held_out_rmse is the rmse of leaving out each group" {
    make_ranges
    for terms in x 'x,k' 'spline(x,5)' 'x,x>35'; do
        for fit in '' '--l2 0.1'; do
            rg-design -y y -x "$terms" --group g ranges >d
            # shellcheck disable=SC2086
            near "$(key <(rg-linfit $fit d) held_out_rmse)" "$(rg-cv linfit $fit d | rmse)" 1e-9
        done
    done
    rg-linfit --l1 cv d >model
    near "$(key model held_out_rmse)" "$(rg-cv linfit --l1 "$(key model l1)" d | rmse)" 1e-7
}

@test "a long table gives it from sums, without the rows whose level only one group has" {
    many 200000 | awk -F, -v OFS=, 'NR == 1 { print $0, "k"; next } { print $0, NR % 5000 ? "k" NR % 3 : "own" NR }' >t
    rg-design -y y -x a,b,k --group g t >d
    near "$(key <(rg-linfit d) held_out_rmse)" "$(rg-cv linfit d | rmse)" 1e-9
    same 'rg-linfit --threads 1 d' 'rg-linfit --threads 3 d'
}

@test "a penalised fit has it with more columns than rows, and leaves out rows without a group" {
    awk 'function u() { s = s * 48271 % 2147483647; return s / 2147483647 }
        BEGIN { s = 3; for (j = 0; j < 600; j++) printf "x%d,", j; print "g,y"
            for (i = 0; i < 41; i++) { y = u(); for (j = 0; j < 600; j++) { x = u(); y += j < 3 ? x : 0; printf "%s,", x }
                print (i ? i % 4 : "") "," y } }' | rg-design --group g >d
    near "$(key <(rg-linfit --l2 1 d) held_out_rmse)" "$(rg-cv linfit --l2 1 d | rmse)" 1e-8
}

@test "over 20 groups are dealt by their labels, whatever the order of the rows and whether terms learn" {
    many 30000 | awk -F, -v OFS=, '{ print $0, NR == 1 ? "id" : int(NR / 600) }' >t
    (head -n 1 t && sed 1d t | sort -t, -k2,2) >mixed
    figure=$(key <(rg-design -y y -x a,b --group id t | rg-linfit) held_out_rmse)
    near "$(key <(rg-design -y y -x a,b --group id mixed | rg-linfit) held_out_rmse)" "$figure"
    near "$(key <(rg-design -y y -x 'impute(a),b' --group id t | rg-linfit) held_out_rmse)" "$figure"
}

@test "there is no held_out_rmse where a new group cannot be predicted" {
    make_ranges
    for options in "-x x,g --group g" "-x x --group g --where g=g1" "-x x,absorb(k) --group g" "-x x,cat(floor(x/10)) --group g"; do
        read -ra words <<<"$options"
        rg-design -y y "${words[@]}" ranges | rg-linfit >model
        assert_equal "$(key model held_out_rmse)" ''
        [[ -n $(key model sigma) ]]
    done
}

@test "without a group, a chosen penalty gives its least held-out loss, on the scale of the weights" {
    rg-design -y DTS -x GR,RHOB,DT wells.csv | rg-linfit --l2 cv --path p >model
    near "$(key model held_out_rmse)" "$(sed 1d p | cut -d, -f2 | sort -g | awk 'NR == 1 { printf "%.15g", sqrt($1) }')"
    rg-design -y DTS -x GR,RHOB,DT --weight 'GR*0+100' wells.csv | rg-linfit --l2 cv >weighted
    near "$(key weighted held_out_rmse)" "$(key model held_out_rmse | awk '{ printf "%.15g", 10 * $1 }')" 1e-6
}
