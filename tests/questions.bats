#!/usr/bin/env bats
# rg-summary's tests, comparisons and report. The pinned values are R's, by the calls named.

load helpers

# linear MODEL TERMS [FITTER'S OPTION...]
linear() {
    rg-design -q -y DTS -x "$2" --group WELL few | rg-linfit -q -o "$1" "${@:3}"
}

@test "terms are tested as by car::Anova, with weights, a product and a spline" {
    make_few
    rg-design -q -y DTS -x 'FACIES*DT,spline(GR,3)' --weight RT few | rg-linfit -q >model
    pinned 'rg-summary --anova model' <<'R'
term,df,statistic,p_value
cat(FACIES),2,3.7345453293,2.685511706e-02
DT,1,344.6878602589,2.954232445e-36
cat(FACIES)*DT,2,0.4871878033,6.156248217e-01
R
}

@test "terms are tested with counts and vcovHC, written out by --one-hot or not" {
    make_few
    for option in -q --one-hot; do
        rg-design -q "$option" -y DTS -x 'FACIES*DT,GR' --count n few | rg-linfit -q --errors hc1 >model
        pinned 'rg-summary --anova model' <<'R'
term,df,statistic,p_value
cat(FACIES),2,8.6129456847,2.694347858e-04
DT,1,653.5669183329,2.568662620e-61
GR,1,48.2388266920,6.921143378e-11
cat(FACIES)*DT,2,0.9831235236,3.761741800e-01
R
    done
}

@test "a logistic model has car's Wald tests, and anova's likelihood ratio" {
    make_few
    rg-design -q -y FACIES=sand -x 'ZONE*NPHI,WELL' few | rg-logfit -q >large
    rg-design -q -y FACIES=sand -x NPHI few | rg-logfit -q >small
    pinned 'rg-summary --anova large' <<'R'
term,df,statistic,p_value
cat(ZONE),1,0.03797168292,0.8455000115
NPHI,1,0.22243977332,0.6371871885
cat(WELL),3,0.13276675884,0.9876342455
cat(ZONE)*NPHI,1,1.42783981360,0.2321173058
R
    pinned 'rg-summary --anova small large' <<'R'
model,df_residual,deviance,df,statistic,p_value
small,148,199.8961835,,,
large,143,197.9774477,5,1.918735813,0.8602713778
R
}

@test "many classes are tested as by nnet::multinom" {
    make_few
    rg-design -q -y WELL -x NPHI,ZONE few | rg-logfit -q >large
    rg-design -q -y WELL -x NPHI few | rg-logfit -q >small
    pinned 'rg-summary --anova large' 1e-5 <<<$'term,df,statistic\nNPHI,3,1.100063'
    pinned 'rg-summary --anova small large' 1e-5 <<<$'model,df,statistic,p_value\nlarge,3,0.01554490138,0.9994869303'
    run rg-summary --compare small large
    assert_line 'term,class,figure,small,large'
    assert_line --regexp '^ZONE=upper,A-2,estimate,,-?[0-9]'
    ends 1 'rg-summary --vif large' '4 classes'
    ends 1 'rg-summary --test NPHI large' '4 classes'
}

@test "nested models are tested as by anova, in whatever order they come" {
    make_few
    linear a DT && linear b DT,FACIES && linear c 'FACIES*DT,GR'
    pinned 'rg-summary --anova c a b' <<'R'
model,df_residual,deviance,df,statistic,p_value
a,121,5943.953347,,,
b,119,2851.612433,2,82.02893309,6.283366559e-23
c,116,2186.494037,3,11.76216851,8.762975711e-07
R
}

@test "nested models and contrasts use robust errors, as car::linearHypothesis does" {
    make_few
    linear small DT && linear large DT,FACIES,GR --errors hc3
    pinned 'rg-summary --anova small large' <<<$'model,df,statistic,p_value\nlarge,3,54.26058143,4.093736989e-22'
    pinned "rg-summary --test 'DT-2*GR' --test '(FACIES=shale)-(FACIES=silt)' large" <<'R'
contrast,estimate,std_error,statistic,p_value,ci_low,ci_high
DT-2*GR,1.560624188,0.108995881,14.31819417,1.442055771e-27,1.344782669,1.776465706
(FACIES=shale)-(FACIES=silt),3.532322089,1.48556519,2.377763099,0.01902485044,0.5904985697,6.474145609
R
}

@test "variance inflation is car::vif's, whatever the errors" {
    make_few
    for option in -q --errors=cluster; do
        linear model DT,FACIES,GR "$option"
        pinned 'rg-summary --vif model' <<<$'term,df,vif\nDT,1,1.210917573\ncat(FACIES),2,6.003963677\nGR,1,6.219988321'
    done
    rg-design -q -y FACIES=sand -x ZONE,NPHI,WELL few | rg-logfit -q >model
    pinned 'rg-summary --vif model' <<<$'term,df,vif\nNPHI,1,1.018760868\ncat(WELL),3,1.007300866'
}

@test "models of other rows, other targets or terms that are not nested have no test" {
    make_few
    linear a DT && linear b GR,RHOB
    ends 1 'rg-summary --anova a b' 'not nested' DT
    head -n 100 few | rg-design -q -y DTS -x DT,GR | rg-linfit -q >c
    ends 1 'rg-summary --anova a c' 'different rows'
    sed '2s/,[^,]*,\([0-3]\)$/,140,\1/' few | rg-design -q -y DTS -x DT,GR | rg-linfit -q >c
    ends 1 'rg-summary --anova a c' 'different rows' DTS
    rg-design -q -y 'log(DTS)' -x DT,GR few | rg-linfit -q >c
    ends 1 'rg-summary --anova a c' 'targets differ'
}

@test "what a model cannot answer is refused, or empty, with the reason" {
    make_few
    linear model DT,GR --l2 1
    for question in --anova --vif '--test DT'; do
        ends 1 "rg-summary $question model" 'penalised fit has no tests'
    done
    linear model 'spline(DT,4),GR' --errors cluster
    ends 0 'rg-summary --anova model' 'no test of spline(DT,4)'
    assert_line '"spline(DT,4)",4,,'
    linear model 'impute(DT),GR,2*GR,FACIES'
    ends 1 "rg-summary --test DT model" 'no one coefficient DT' 'coalesce(DT,'
    ends 1 "rg-summary --test '{2*GR}' model" aliased
    ends 2 "rg-summary --test '(FACIES=silt)=(FACIES=shale)' model" difference
    ends 2 'rg-summary --vif --anova model' 'only one'
}

@test "the test of one coefficient in a model of format 1 is that of its table" {
    model=$ROOT/tests/format-1/logistic.model
    rg-summary --test GR "$model" >contrast
    rg-summary --anova "$model" >terms
    near "$(cell contrast GR std_error)" "$(cell "$model" GR std_error)"
    near "$(cell terms GR p_value)" "$(cell "$model" GR p_value)"
    ends 1 "rg-summary --anova '$ROOT/tests/format-1/classes.model'" 'needs the covariance'
}

@test "models stand side by side, and are said to be unlike" {
    make_few
    linear a DT && linear b DT,GR
    run rg-summary --compare a b
    assert_line "DT,estimate,$(cell a DT estimate),$(cell b DT estimate)"
    assert_line "GR,std_error,,$(cell b GR std_error)"
    assert_line "aic,fit,$(key a aic),$(key b aic)"
    table feet 'DT[us/ft],y' 60,1 70,3 90,4
    table metres 'DT[us/m],y' 200,1 230,3 300,4 310,5
    rg-design feet | rg-linfit -q >a
    rg-design metres | rg-linfit -q >b
    ends 0 'rg-summary --compare a b' 'differ in their rows' 'differ in their units'
}

@test "the report fits 80 columns, and names the positive class and the errors" {
    make_few
    rg-design -q -y FACIES=sand -x 'ZONE*NPHI,spline(DT,3)' --group WELL few | rg-logfit -q --errors cluster >model
    run rg-summary model
    assert_line 'Positive class: 1'
    assert_line 'Errors: clustered by WELL'
    assert_line --regexp '^term +odds ratio'
    refute_line --regexp '.{81}|^='
}

@test "the report sums up a category of hundreds of levels in a line" {
    many 3000 | rg-design -q -y y -x 'cat(floor(a*30)),b' | rg-linfit -q >model
    run rg-summary model
    assert_line --regexp '^cat\(floor\(a\*30\)\): 300 levels, with estimates from'
    ((${#lines[@]} < 25))
}

@test "beside an absorbed category, the other terms have the tests of the full model" {
    many 16000 | awk -F, -v OFS=, '{ print $0, NR == 1 ? "user" : "u" NR % 5200 }' >users
    rg-design -q -y y -x user,g,a,b users | rg-linfit -q >full
    rg-design -q -y y -x user,a,b users | rg-linfit -q >fewer
    rg-design -q -y y -x g,a,b users | rg-linfit -q >plain
    ends 0 'rg-summary --anova full >terms' 'no test of cat(user): an absorbed'
    assert_equal "$(grep user terms)" 'cat(user),,,'
    rg-summary --anova fewer full >nested
    near "$(cell terms 'cat(g)' statistic)" "$(cell nested full statistic)" 1e-8
    rg-summary --anova plain full >nested
    assert_equal "$(cell nested full df)" 5199

    rg-design -q -y y -x 'user,cat(g,g2),a,b' --group user users | rg-linfit -q --errors cluster >from_g2
    rg-design -q -y y -x user,g,a,b --group user users | rg-linfit -q --errors cluster >model
    rg-summary --test '(g=g1)-(g=g2)' model >contrast
    near "$(cell contrast @1 std_error)" "$(cell from_g2 g=g1 std_error)" 1e-8
    ends 0 "rg-summary --test '(user=u1)-(user=u2)' model" 'has no test'
    ends 1 'rg-summary --vif model' 'cat(user) is absorbed'
}

@test "a contrast written as an equation is told the way" {
    rg-design -y DTS -x GR,ZONE wells.csv | rg-linfit >model
    ends 1 'rg-summary --test GR=1 model' 'write GR-1'
    ends 1 'rg-summary --test ZONE=upper-ZONE=lower model' '(Zone=a)-(Zone=b)'
}

@test "an odds ratio near 1 has the digits to tell it from 1" {
    # The odds go from 1 to 3 over 100,000, so each unit multiplies them by 1.00001099.
    table t x,y 0,0 0,1 100000,0 100000,1 100000,1 100000,1
    ends 0 'rg-design t | rg-logfit | rg-summary'
    assert_output --partial ' 1.000011 '
}

@test "a term that aliased columns confound has no test and no inflation, however it is spelt" {
    table wells field,well,x,y N,A,3,1 N,A,1,2 N,B,4,9 N,B,1,10 S,C,5,1.5 S,C,9,2.5 S,D,2,9.5 S,D,6,10.5
    for name in C E; do
        sed "s/,C,/,$name,/" wells | rg-design -y y -x field,well,x | rg-linfit -q >model
        ends 0 'rg-summary --anova model >terms' 'no test of cat(field): aliased'
        assert_equal "$(grep field terms)" 'cat(field),,,'
        # anova(lm(y ~ field + x), lm(y ~ field + well + x)), and likewise for x.
        pinned terms <<<$'term,df,statistic\ncat(well),2,92.621425611\nx,1,0.15789473684'
        rg-summary -q --vif model >inflations
        pinned inflations <<<$'term,vif\ncat(field),\ncat(well),\nx,2.35'
    done
    rg-design -y y -x well,field wells | rg-linfit -q | rg-summary -q --anova >terms
    pinned terms <<<$'term,p_value\ncat(field),\ncat(well),'
}

@test "a cell without rows leaves each term its test, whichever level is the reference" {
    table t a,b,y p,u,1 p,u,2 p,v,4 p,v,6 q,u,3 q,u,5 q,v,9 q,v,8 r,u,2 r,u,7
    rg-design -x 'a*b' t | rg-linfit -q | rg-summary --anova >first
    [[ $(cell first 'cat(a)' p_value) == 0.* ]]
    alike first "sed s/u/w/ t | rg-design -x 'a*b' | rg-linfit -q | rg-summary --anova"

    # A column that is aliased elsewhere does not take those tests away.
    awk '{ print $0 "," (NR == 1 ? "x" : NR * NR % 7) }' t >wider
    rg-design -y y -x 'a*b,x,2*x' wider | rg-linfit -q | rg-summary -q --anova >first
    [[ $(cell first 'cat(a)' p_value) == 0.* ]]
    alike first "sed s/u/w/ wider | rg-design -y y -x 'a*b,x,2*x' | rg-linfit -q | rg-summary -q --anova"
}

@test "odds ratios are those of exp(confint.default), at any level" {
    make_few
    rg-design -q -y FACIES=sand -x ZONE,NPHI few | rg-logfit -q >model
    pinned 'rg-summary --ratios --level 0.9 model' 1e-7 <<'R'
term,ratio,ci_low,ci_high,p_value
ZONE=upper,0.93377514557,0.53237186436,1.6378326521,0.84102678823
NPHI,0.05377002784,3.5474569071e-06,815.0108569786,0.61745174972
R
    gives 'rg-summary --ratios model | cut -d, -f1' term ZONE=lower ZONE=upper NPHI
    run rg-summary --level 0.9 model
    assert_line --regexp ' 5% +95%$'
    rg-summary --level 0.9 --test NPHI model >contrast
    near "$(cell contrast NPHI ci_high)" 6.7032014346 1e-7
    ends 2 'rg-summary --level 90 model' 'between 0 and 1'
    ends 2 'rg-summary --level 0.9 --anova model' 'intervals'
    linear model DT
    ends 1 'rg-summary --ratios model' linear
}

@test "Markdown has a header and a rule, rounds, and leaves users' text as text" {
    table t '- z_1,y' a,1 a,3 '<b>|*c*_,6' '<b>|*c*_,8' ,5
    rg-design t | rg-linfit -q >model
    gives 'rg-summary --anova --markdown model' \
        '| term         | df | statistic | p_value |' \
        '|--------------|---:|----------:|--------:|' \
        '| cat({- z_1}) |  1 |      12.5 |  0.0715 |'
    run rg-summary --markdown model
    assert_line --index 0 '**Linear model of y**'
    assert_output --partial '\<b\>\|\*c\*\_'
    assert_line --regexp '^\| Rows fitted +\| +4 \|$'
    ends 2 'rg-summary --markdown --export sql model' --markdown
}

@test "the report does not bury slopes under the levels of a fixed effect" {
    many 3000 >t
    run bash -c "rg-design -q -y y -x 'cat(floor(a*8)),b,hit' t | rg-linfit -q | rg-summary"
    assert_line --regexp '^cat\(floor\(a\*8\)\): 80 levels'
    ((${#lines[@]} < 25))
    run bash -c "rg-design -q -y y -x 'cat(floor(a*8))' t | rg-linfit -q | rg-summary"
    assert_line --regexp '^floor\(a\*8\)=79 '
}

@test "the report names what was learnt as the user did, and says which rows were asked for" {
    rg-design -q -y DTS -x 'impute(GR),ZONE*winsor(RT),spline(winsor(DT),2),clip(NPHI,0,0.3)' --where 'DEPTH>0' \
        --cluster WELL,DEPTH wells.csv | rg-linfit -q >model
    run rg-summary model
    for name in 'impute(GR)' '(ZONE=upper)*winsor(RT)' 'spline(winsor(DT),2)[2]' 'clip(NPHI,0,0.3)'; do
        assert_output --partial $'\n'"$name "
    done
    assert_line 'With --where DEPTH>0'
    assert_line 'Errors: clustered by WELL and DEPTH'
    ends 0 "rg-design -y DTS -x 'impute(GR),DT' wells.csv | rg-linfit | rg-summary --test 'impute(GR)'"
}
