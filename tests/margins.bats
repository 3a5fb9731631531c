#!/usr/bin/env bats
# rg-margins. R's values are central differences of predict(), in the column and in each
# coefficient, with the covariance of sandwich::vcovHC(type = "HC1").

load helpers

@test "a logistic model's margins go through products, ratios, logarithms and splines" {
    make_few
    for option in -q --one-hot; do
        rg-design -q "$option" -y ZONE=upper -x 'FACIES*NPHI,log(RT),spline(DT,3),RHOB/NPHI' few |
            rg-logfit -q --errors hc1 >model
        pinned 'rg-margins model few' 1e-5 <<'R'
term,estimate,std_error
NPHI,-0.894173637,2.35024372
RT,-0.0152223072,0.0168375655
DT,0.0312629289,0.023963166
RHOB,0.529061678,0.833311654
FACIES=silt,-0.0897809896,0.130188408
R
    done
}

@test "a Poisson model's margins are counts, and include its exposure" {
    make_few
    rg-design -q -y n -x 'sqrt(GR),ZONE' --offset 'log(RT)' few | rg-poisfit -q >model
    pinned 'rg-margins model few' 1e-5 <<'R'
term,estimate,std_error
GR,0.0429543077,0.00430885541
RT,0.332701251,0.0301661501
ZONE=upper,0.321780935,0.275205127
R
}

@test "each class has its margins, as statsmodels' MNLogit.get_margeff gives them" {
    make_few
    rg-design -q -y WELL -x NPHI,ZONE few | rg-logfit -q | rg-margins - few >margins
    pinned margins 1e-6 <<'PYTHON'
term,estimate,std_error,class
@1,-0.47678151,1.22143218,A-1
@5,1.25757288,1.21609754,B-1
PYTHON
}

@test "a plain linear model's margins are its own table" {
    rg-design -q -y DTS -x GR,FACIES,DT --group WELL wells.csv | rg-linfit -q --errors cluster >model
    alike 'rg-margins model wells.csv' "grep -v '^#\|^bias\|^FACIES=sand' model" 1e-9
    rg-margins --level 0.5 model wells.csv >margins
    rg-summary --level 0.5 --test GR model >contrast
    near "$(cell margins GR ci_low)" "$(cell contrast GR ci_low)"
}

# mean_prediction OPTION...
mean_prediction() {
    rg-predict -q "$@" model t | awk -F, 'NR > 1 && $NF != "" { sum += $NF; n++ } END { printf "%.17g", sum / n }'
}

@test "each function's slope is the difference of two predictions" {
    many 400 | awk -F, -v OFS=, 'NR % 17 == 0 { $2 = "" } 1' >t
    for terms in 'log2(a+1),log10(a*b+1),exp(a/9)' '1/(a+1),a^a/1e9,(-a)^3' 'sin(a),cos(a*b/1000),abs(a-5)' \
        'min(a,7,b/150),max(a,3),clip(a,2,b/120)' 'impute(a),coalesce(log(b-1025)*a,a,0)' "if(g=g1,a^2,-a),g*spline(a,3)"; do
        rg-design -q -y y -x "$terms" t | rg-linfit -q >model
        rg-margins -q model t >margins
        near "$(cell margins a estimate)" "$(awk -v above="$(mean_prediction --let a=a+1e-6)" \
            -v below="$(mean_prediction --let a=a-1e-6)" 'BEGIN { printf "%.17g", (above - below) / 2e-6 }')" 1e-6
    done
}

@test "--at gives the mean of the predictions with the column set, through --let" {
    many 400 >t
    rg-design -q -y y --let 'c=a*b' --let a=a/2 -x 'g*a,sqrt(c),a>2' t | rg-linfit -q >model
    rg-margins --at a=3.0,8 --at g=g2 --at c=5000 model t >margins
    gives 'cut -d, -f1 margins' term a=3 a=8 g=g2 c=5000
    near "$(cell margins g=g2 estimate)" "$(mean_prediction --let "g='g2'")"
    near "$(cell margins c=5000 estimate)" "$(mean_prediction --let c=5000)"
    sed -i -E '2,$s/,[^,]*/,8/' t
    near "$(cell margins a=8 estimate)" "$(mean_prediction)"
    ends 1 'rg-margins --at g=G2 model t' 'has not seen the level "G2"'
    ends 1 'rg-margins --at hit=1 model t' 'do not depend on hit'
    ends 1 'rg-margins --at z=1 model t' 'z'
    ends 2 'rg-margins --at a model t' 'its values'
    ends 2 'rg-margins --at a=high model t' label
}

@test "a step has a row of its own, and a date can be set" {
    table t day,x,y 2024-01-10,1,1 2024-02-10,6,4 2024-03-10,2,2 2024-05-10,8,9 2024-06-10,3,3 2024-08-10,9,7
    rg-design -y y --let 'large=x>5' -x 'month(day),large' t | rg-linfit >model
    alike 'rg-margins model t' "grep -v '^#\|^bias' model" 1e-9
    rg-margins --at day=2024-03-01,2024-04-01 model t | awk -F, 'NR > 1 { step = $2 - step } END { printf "%.15g", step }' >step
    near "$(<step)" "$(cell model 'month(day)' estimate)"
}

@test "a slope is in the table's units" {
    table feet 'DT[us/ft],DTS[us/ft]' 60,120 80,160 70,140
    table metres 'DT[us/m]' 200 300
    rg-design feet | rg-linfit -q | rg-margins -q - metres >margins
    near "$(cell margins DT estimate)" 0.6096
}

@test "counts weigh as the expanded table, and threads and the order of rows change nothing" {
    make_few
    rg-design -q -y ZONE=upper -x 'FACIES*GR' --count n few | rg-logfit -q >counted
    awk -F, 'NR == 1 { print } NR > 1 { for (i = 0; i < $NF; i++) print }' few >expanded
    alike 'rg-margins counted few' 'rg-design -y ZONE=upper -x FACIES*GR expanded | rg-logfit | rg-margins - expanded' 1e-7
    many 60000 >t
    rg-design -q -y hit -x 'g*a,b' t | rg-logfit -q >model
    same 'rg-margins --threads 1 model t' 'cat t | rg-margins --threads 4 model'
    alike 'rg-margins model t' '(head -n 1 t; sed 1d t | sort) | rg-margins model' 1e-9
    alike 'rg-margins --where g=g1 model t' 'grep ^g[1,] t | rg-margins model' 1e-9
}

@test "a margin that the model cannot determine is empty, and one without errors has its estimate" {
    table t field,well,x,y N,A,3,1 N,A,1,2 N,B,4,9 N,B,1,10 S,C,5,1.5 S,C,9,2.5 S,D,2,9.5 S,D,6,10.5
    rg-design -y y -x field,well,x t | rg-linfit -q >model
    ends 0 'rg-margins model t >margins' 'no margin for field=S, well=C, well=D'
    near "$(cell margins well=B estimate)" "$(cell model well=B estimate)"
    rg-design -y y -x well,x t | rg-linfit -q --l2 0.1 >model
    rg-margins model t >margins
    pinned margins <<<"term,estimate,std_error"$'\n'"x,$(cell model x estimate),"
    rg-design -y y -x 'sqrt(x-1),lump(x,2)' t | rg-linfit -q >model
    ends 0 'rg-margins model t'
    rg-design -y y -x 'sqrt(x-1)' t | rg-linfit -q >model
    ends 0 'rg-margins model t' 'no margin for x'
}

@test "windows, a design and a table without predictions are refused" {
    rg-design -y DTS -x 'smooth(GR,5)' --group WELL wells.csv | rg-linfit -q >model
    ends 1 'rg-margins model wells.csv' 'smooth(GR,5) looks at other rows'
    rg-design -y DTS -x 'log(GR)' wells.csv | tee design | rg-linfit -q >model
    ends 1 'rg-margins model design' 'not its design'
    ends 1 "printf 'GR,x\n,1\n' | rg-margins model" 'no row has a prediction'
    ends 2 'rg-margins' 'no model'
}
