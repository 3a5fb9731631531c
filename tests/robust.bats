#!/usr/bin/env bats
# Errors beside categories, absorbed and not, in every family.
# crosscheck/figures.R prints the pinned values. Never paste in our own.

load helpers
load panel

# slopes DESIGN FIT <VALUES: each target's slope of x and its error. CAT in the design is cat, and then absorb.
slopes() {
    local values wrapper fit
    values=$(cat)
    for wrapper in cat absorb; do
        echo target,estimate,std_error >slopes
        for fit in y:rg-linfit hit:rg-logfit claims:rg-poisfit; do
            capture "rg-design -q -y ${fit%:*} ${1//CAT/$wrapper} t | ${fit#*:} $2" model
            sed -n "s/^x,/${fit%:*},/p" model | cut -d, -f 1-3 >>slopes
        done
        pinned slopes 1e-6 <<<"$values"
    done
}

BOTH="-x 'x,v,CAT(firm),CAT(year)'"

@test "classical errors are glm's" {
    panel >t
    slopes "$BOTH" '--errors classical' <<'R'
target,estimate,std_error
y,1.04004421,0.09044359166
hit,0.2084062229,0.4090633763
claims,0.229747806,0.110014668
R
}

@test "hc1 errors are fixest's" {
    panel >t
    slopes "$BOTH" '--errors hc1' <<'R'
target,estimate,std_error
y,1.04004421,0.06971808308
hit,0.2084062229,0.4917770903
claims,0.229747806,0.2263978606
R
}

@test "hc3 errors count the level's own leverage, as sandwich's do" {
    panel >t
    slopes "-x 'x,v,CAT(firm)'" '--errors hc3' <<'R'
target,estimate,std_error
y,1.015461329,0.08494230485
hit,0.2186562637,0.5431310359
claims,0.2664522485,0.3380791282
R
}

@test "hac errors are sandwich's" {
    panel >t
    slopes "$BOTH" '--errors hac:2' <<'R'
target,estimate,std_error
y,1.04004421,0.05799658778
hit,0.2084062229,0.4237389598
claims,0.229747806,0.1906544782
R
}

@test "with a group, each is a series of its own, as in the Newey-West errors of fixest" {
    panel >t
    slopes '-x x,v --group firm' '--errors hac:2' <<'R'
target,estimate,std_error
y,0.9732957705,0.08858639414
hit,0.2117965388,0.2302216982
claims,0.4491954812,0.2759677649
R
}

@test "a group whose rows do not stand together has no hac errors" {
    panel >t
    ends 1 'rg-design -y y -x x --group year t | rg-linfit --errors hac:2' together
}

@test "a category that crosses the clusters costs its degrees of freedom" {
    panel >t
    slopes "$BOTH --cluster kind" '' <<'R'
target,estimate,std_error
y,1.04004421,0.0358193055
hit,0.2084062229,0.4920131115
claims,0.229747806,0.3098657172
R
}

@test "a category that is the clusters costs none" {
    panel >t
    slopes "$BOTH --cluster firm" '' <<'R'
target,estimate,std_error
y,1.04004421,0.05917761475
hit,0.2084062229,0.4236852761
claims,0.229747806,0.183294715
R
}

@test "nor does one whose levels lie within the clusters" {
    panel >t
    slopes "$BOTH --cluster sector" '' <<'R'
target,estimate,std_error
y,1.04004421,0.0550291941
hit,0.2084062229,0.5178805024
claims,0.229747806,0.1416093989
R
}

@test "errors clustered two ways are fixest's" {
    panel >t
    slopes "-x 'x,v,CAT(firm),CAT(kind)' --cluster firm,year" '' <<'R'
target,estimate,std_error
y,1.021822332,0.07257165021
hit,0.2355231176,0.3665966093
claims,0.2747426823,0.09191376983
R
}

@test "two ways give every variance that is positive, in any order of the terms" {
    for terms in GR,RHOB,NPHI,DT DT,NPHI,RHOB,GR; do
        pinned "rg-design -y DTS -x $terms --cluster WELL,FACIES wells.csv | rg-linfit" <<'R'
# clusters: 3
term,std_error
bias,10.94195432
GR,0.0338096744
RHOB,5.786076826
NPHI,10.7705362
DT,0.03037537251
R
    done
}

@test "rows that are alone, at once or in turn, change no hc1 error" {
    (panel && lone_rows) >t
    slopes "$BOTH" '--errors hc1' <<'R'
target,estimate,std_error
y,1.04004421,0.06971808308
hit,0.2084062229,0.4917770903
claims,0.229747806,0.2263978606
R
}

@test "nor a clustered one, and the clusters that they leave empty are not counted" {
    (panel && lone_rows) >t
    slopes "$BOTH --cluster sector" '' <<'R'
target,estimate,std_error
y,1.04004421,0.0550291941
hit,0.2084062229,0.5178805024
claims,0.229747806,0.1416093989
R
    pinned 'rg-design -y y -x x,firm,year --cluster sector t | rg-linfit' <<<'# clusters: 8'
}

@test "a level of one row has no robust error, and leaves hc3 defined" {
    (panel && lone_rows | tail -n 1) >t
    rg-design -y y -x x,v,firm t | rg-linfit --errors hc3 >model
    assert_equal "$(cell model firm=f91 std_error)" ''
    near "$(cell model x std_error)" 0.08494230485 1e-8
}

@test "pure levels count as no rows" {
    (panel && pure_rows) >t
    slopes "-x 'x,v,CAT(firm)'" '--errors hc1' <<'R'
target,estimate,std_error
y,0.9843930784,0.07537386134
hit,0.2186562637,0.4705689774
claims,0.2664522485,0.2754678912
R
}

@test "two columns of clusters that give no valid covariance are named as the cause" {
    rg-design -q -y DTS -x GR,RHOB,NPHI,DT --cluster WELL,FACIES wells.csv | rg-linfit -q >m
    ends 1 'rg-summary --anova m' 'two columns of clusters'
    ends 1 'rg-predict --interval m wells.csv' 'two columns of clusters'
    alike 'rg-summary --vif m' 'rg-design -q -y DTS -x GR,RHOB,NPHI,DT wells.csv | rg-linfit -q | rg-summary --vif'
}

@test "balanced classes have the same errors beside an absorbed category" {
    for errors in hc1 cluster; do
        for term in cat absorb; do
            rg-design -q -y 'GR>70' -x "DT,$term(WELL)" --cluster DEPTH wells.csv |
                rg-logfit -q --balanced --errors "$errors" >"$term"
        done
        near "$(cell absorb DT std_error)" "$(cell cat DT std_error)" 1e-6
    done
}
