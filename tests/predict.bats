#!/usr/bin/env bats
# rg-predict, rg-summary and the model file.

load helpers

line() {
    printf 'x,y\n0,1\n1,3\n2,5\n' | rg-design | rg-linfit >model
}

@test "other columns pass through with their values unchanged" {
    line
    printf 'id;note;x;v\n007;"a;""b""\n";1,5;NA\n008; c,d ;;-2,50\n' >file
    gives 'rg-predict model file' 'id,note,x,v,pred(y)' '007,"a;""b""' '",1.5,NA,4' '008,"c,d",,-2.50,'
    says '1 of 2 rows have no prediction'
}

@test "a second prediction replaces the first" {
    line
    table file 'pred(y),x' 9,1
    gives 'rg-predict model file' 'x,pred(y)' 1,3
}

@test "a design with roles, odd names and computed categories predicts as its table does" {
    sed '1s/GR/bias/; 1s/RHOB/rho (g)/' wells.csv >raw
    rg-design -y DTS -x 'bias,rho (g),log(RT),ZONE*DT,cat(floor(NPHI*10))' --offset DT/2 --group WELL raw >design
    rg-linfit design >model
    same 'rg-predict model raw | rg-metrics --by WELL' 'rg-predict model design | rg-metrics --by WELL'
}

@test "--fill keeps measured bytes, fills nulls, and needs no measured column" {
    line
    table file x,y 1,7.50 1,-999.25 ,
    gives 'rg-predict --fill model file | cut -d, -f4' 'filled(y)' 7.50 3
    gives "printf 'x\n2\n' | rg-predict --fill model" 'x,pred(y),filled(y)' 2,5,5
}

@test "the threshold is met by an equal probability" {
    printf 'x,y\n0,a\n0,b\n1,a\n1,b\n' | rg-design | rg-logfit >model
    table file x 0
    gives 'rg-predict --odds model file' 'x,prob(y=b),pred(y),logit(y=b),odds(y=b)' 0,0.5,b,0,1
    gives 'rg-predict --threshold 0.51 model file' 'x,prob(y=b),pred(y)' 0,0.5,a
}

@test "a level's interval is that of its own mean, widened by its weight" {
    table file z,w,y a,1,1 a,1,3 b,1,6 b,1,8
    rg-design --weight w file | rg-linfit >model
    printf 'z,w\nb,1\na,2\n' | rg-predict --interval model >scored
    near "$(cell scored b 'high(y)')" 14.45241313525 # 7 + t(2) sqrt(2 + 1)
    near "$(cell scored a 'low(y)')" -4.084869844593 # 2 - t(2) sqrt(1 + 1)
}

@test "--unlog gives the target's own units" {
    printf 'x,k\n0,1\n1,10\n2,100\n' | rg-design -y 'log10(k)' | rg-linfit >model
    gives "printf 'x,k\n1,\n' | rg-predict --unlog --fill model" 'x,k,pred(k),filled(k)' 1,,10,10
}

@test "rows outside the training range are counted, and dealt with as asked" {
    line
    table file x 2 3
    gives 'rg-predict --outside missing model file' 'x,pred(y)' 2,5 3,
    says '1 of 2 rows lie outside' 'in the first, ' 'outside its training range of'
    ends 1 'rg-predict --outside fail model file' 'file:3: x is 3'
}

@test "another unit is refused even when the curve starts late" {
    line
    (echo id,x && seq 90000 | sed 's/$/,/' && echo 1,2300) >file
    ends 1 'rg-predict model file' file:90002 unit --let
    ends 0 'rg-predict --trust model file >/dev/null'
}

@test "a value that the model was trained on is no null" {
    printf 'z,y\n-1000,0\n-999,1\n-998,2\n' | rg-design | rg-linfit >model
    ends 0 "printf 'z\n-999\n-400\n' | rg-predict model"
}

@test "any label survives the model file" {
    printf 'z,y\n"# end",1\n"a\n# end\nb",2\n" pad ",3\n\\x41,4\n\351,5\n"it'"'"'s ""x""",6\n' >file
    rg-design -x z file | rg-linfit | rg-predict - file | rg-metrics -m max_error >error
    near "$(cat error)" 0 1e-14
    rg-design -y z -x y file | rg-logfit --l2 1e-6 | rg-predict - file | rg-metrics -m accuracy | grep -x 1
}

@test "a model that is damaged, doubled or newer is refused, and one with CRLF is not" {
    line
    table file x 1
    ends 1 'sed "s/rg-model: 1/rg-model: 99/" model | rg-predict - file' newer
    ends 1 'grep -v ^x, model | rg-predict - file' damaged
    ends 1 'sed "s/^x,2/x,two/" model | rg-predict - file' damaged
    ends 1 'cat model model | rg-predict - file' 'more follows'
    gives 'sed "s/$/\r/" model | rg-predict - file' 'x,pred(y)' 1,3
}

@test "options that the model cannot honour are refused" {
    line
    ends 2 'rg-predict --odds model heights.csv' logistic
    ends 2 'rg-predict --unlog model heights.csv' logarithm
    ends 1 'rg-design heights.csv | rg-linfit --l2 1 | rg-predict --interval - heights.csv' covariance
}

@test "the report has odds ratios and dropped rows" {
    table file 'z,a]b,y' '"q""=1",1,0' '"q""=1",2,1' '"q""=1",3,0' a,1,1 a,2,0 a,4,1 a,,1
    run bash -c 'rg-design file | rg-logfit | rg-summary'
    assert_line --regexp '^term .* odds ratio'
    assert_line --regexp '^z=a +reference$'
    assert_line '{a]b} is missing in 1 row.'
}

@test "a replaced prediction takes its interval and probabilities with it" {
    line
    table file 'x,prob(y=a),pred(y),low(y),low(z)' 1,0.5,9,8,7
    gives 'rg-predict model file' 'x,low(z),pred(y)' 1,7,3
    says 'left out prob(y=a), low(y)'
}

@test "--fill does not mix two units in one column" {
    line
    table file x,y 1,3000 2,
    ends 1 'rg-predict --fill model file' 'y is 3000' unit
    gives 'rg-predict --fill --let y=y/1000 model file | cut -d, -f3,5' 'truth(y),filled(y)' 3,3 ,5
}

@test "one wild first row is no other unit, though the stream pauses after it" {
    line
    gives '(printf "x\n5000\n"; sleep 0.5; echo 2) | rg-predict model' 'x,pred(y)' 5000,10001 2,5
}

@test "the note on rows without a prediction names the columns that they lack" {
    many 200 >train
    rg-design -y y -x 'g,log(a),impute(b)*hit,smooth(a,3)' train | rg-linfit >model
    table new g,a,b,hit,y g1,1,1010,1, g1,2,,1, g1,NA,,1,
    ends 0 'rg-predict model new'
    [[ ${stderr?} == *'1 of 3 rows have no prediction; empty in them: a' ]]
    printf '%s\n' ,1,1010,1, g1,1,1010,-999.25, >>new
    ends 0 'rg-predict model new' '3 of 5 rows have no prediction; empty in them: g, a, hit'
}

@test "a model accepts its own training table, whose left-out rows have levels of their own" {
    table t z,x,w,y a,1,1,2 a,2,1,3 b,1,1,5 b,3,1,9 c,,1,4 d,1,1, e,1,0,3 f,1,1,0
    rg-design -q -y 'log(y)' -x z,x --weight w t | rg-linfit -q >model
    ends 0 'rg-predict model t >predicted' '4 of 8 rows have no prediction' 'such as "c" of cat(z)'
    ends 1 'rg-predict --unseen fail model t' 'has not seen the level "c"'
    ends 1 "printf 'z,x,y\ng,1,1\n' | rg-predict model" 'has not seen the level "g"'
    ends 1 "printf 'z,x\ng,1\n' | rg-predict model" 'has not seen the level "g"'
    rg-design -q --one-hot -y 'log(y)' -x z,x --weight w t | rg-linfit -q >model
    ends 0 'rg-predict model t'
}

@test "an unseen level blanks only its own row's effects" {
    table t z,y a,1 a,3 b,6 b,8
    rg-design t | rg-linfit >model
    { printf 'z\nc\n' && yes a | head -n 199; } >new || true
    gives 'rg-predict -q --unseen missing --explain model new | uniq' \
        'z,pred(y),effect(cat(z)),effect(bias)' c,,, a,2,0,2
}

@test "--where chooses the rows, after windows have seen them all" {
    table t x,y 1,0 2,1 3,3 4,5 5,7
    rg-design -y y -x 'lag(x,1)' t | rg-linfit -q >model
    gives 'rg-predict -q --where "x>3" model t' 'x,y,pred(y)' 4,5,5 5,7,7
    rg-design -q -y DTS -x GR,ZONE --where 'WELL!=B-2' wells.csv | rg-linfit -q >model
    ends 0 'rg-predict --influence --where "WELL!=B-2" model wells.csv >rows'
    ends 1 'rg-predict --influence model wells.csv >rows' --where
}

@test "--unlog undoes a reciprocal, and turns its interval round" {
    table t x,DTS 1,100 2,52 3,33 4,25.5
    rg-design -y '1/DTS' t | rg-linfit >model
    rg-predict --interval model t >velocity
    rg-predict --interval --unlog model t >slowness
    for pair in pred,pred low,high high,low; do
        near "$(cell slowness @2 "${pair%,*}(DTS)")" "$(awk -v v="$(cell velocity @2 "${pair#*,}(1/DTS)")" 'BEGIN { printf "%.17g", 1 / v }')"
    done
    printf 'x\n0.1\n' | rg-predict -q --interval --unlog model >far
    assert_equal "$(cell far @1 'high(DTS)')" ''
}

@test "a column that the model's --let defines for its terms is written, to be drawn along" {
    table t x,y 1,2 2,8 3,18
    rg-design --let 'square=x^2' --let 'half=y/2' -y half -x square t | rg-linfit >model
    gives 'rg-predict model t | head -n 3' 'x,y,square,truth(half),pred(half)' 1,2,1,1,1 2,8,4,4,4
}

# R: glm(y ~ x + offset(log(t)), poisson), with predict, hatvalues, rstudent and cooks.distance.
@test "a Poisson model predicts a mean, with its interval, influence and effects" {
    table t x,t,y 1,2,1 2,1,0 3,3,4 4,2,2 5,1,3 6,4,11 7,2,4 8,3,12
    rg-design -y y -x x --offset 'log(t)' t | rg-poisfit --errors classical >model
    pinned 'rg-predict --interval --influence model t' 1e-7 <<'R'
x,pred(y),high(y),leverage(y),studentized(y),cooks(y)
2,0.7990558016,1.7055556679,0.11958210576,-1.30638538083,0.061636162065
6,9.3170024224,12.8656743908,0.25260209390,0.62445861631,0.068737537613
R
    rg-predict --explain model t | awk -F, 'NR == 3 { printf "%.15g\n", exp($5 + $6 + $7) }' >mean
    near "$(<mean)" 0.7990558016 1e-7
    pinned 'rg-summary --ratios model' 1e-7 <<<$'term,ci_low,ci_high\nx,1.10561009096,1.5442498226'
    rg-summary model | grep -q 'rate ratio'
    ends 1 'rg-predict --fill --tie model t' counts
    ends 2 'rg-predict --odds model t' logistic
    rg-design -y y -x x --offset 'log(t)' t | rg-poisfit >robust
    alike 'rg-predict --influence robust t' 'rg-predict --influence model t' 1e-8
}

# R: with s = 3 and the lm's hat value h at x = 10, the fit + qt(0.975, 2) * s * sqrt(1 + h).
@test "the interval for a new observation uses the held-out error, where that is the greater" {
    table t x,y 0,1 1,0 2,3 3,2
    table new x 10
    for errors in classical hc3; do
        rg-design t | rg-linfit --errors $errors >plain
        sed '/^# sigma/a# held_out_rmse: 3\n# held_out_df: 2' plain >model
        pinned 'rg-predict -q --interval model new' <<<$'x,high(y)\n10,57.745493824'
        same 'rg-predict -q --interval=mean model new' 'rg-predict -q --interval=mean plain new'
    done
    sed 's/held_out_rmse: 3/held_out_rmse: 0.1/' model >lesser
    alike 'rg-predict -q --interval lesser new' 'rg-design t | rg-linfit | rg-predict -q --interval - new'
}
