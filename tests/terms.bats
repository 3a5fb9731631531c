#!/usr/bin/env bats
# The functions of rg-terms(7), from rg-design to rg-predict. Pinned values are R's.
load helpers

# design OPTIONS...: of the sample wells, with DTS for its target.
design() {
    rg-design -y DTS "$@" wells.csv
}

# The header of a design, without what it carries for folds.
learnt() {
    sed -E '1!d; s/as_source\(.*"?bias\(/bias(/; s/"?bias\(.*\)"?,/bias,/'
}
export -f learnt

@test "missing, coalesce and if treat gaps as SQL does, in numbers and in labels" {
    table t a,b,z,y ,2,,1 3,4,p,1 5,,q,1
    gives "rg-design -x 'missing(a),coalesce(a,b),if(b>3,a,0),clip(a,4,4.5),missing(z)' t | tail -n +2" \
        1,2,0,,1,1,1 0,3,3,4,0,1,1 0,5,,4.5,0,1,1
    gives "rg-design -x \"coalesce(z,'none'),if(b>3,z,'low')\" t | tail -n +2" none,low,1,1 p,p,1,1 q,,1,1
}

@test "a function's name may be a column's" {
    table t day,lag,y 1,2,3 4,5,6
    gives "rg-design -x 'day,lag(lag,1)' t" 'day,"lag(lag,1)",bias,y' 1,,1,3 4,2,1,6
}

@test "winsor clips at R's quantiles of the rows that pass the filter" {
    gives "rg-design -y DTS -x 'winsor(RT,0.05)' wells.csv | learnt" '"clip(RT,1.31,39.5025)",bias,DTS'
    table t x,y 1,1 2,1 3,1 ,1 1000,0
    gives "rg-design -x 'winsor(x,0.25)' --where y=1 t" \
        '"clip(x,1.5,2.5)",as_source(x),"bias(where y=1; asked winsor(x,0.25); width 1)",y' 1.5,1,1,1 2,2,1,1 2.5,3,1,1 ,,1,1
}

@test "a spline fits as ns does, and is straight beyond its knots" {
    design -x 'spline(GR,4)' | rg-linfit >model
    near "$(key model r2)" 0.1047460935 1e-8
    table new GR 0 60 200
    pinned 'rg-predict model new' <<<$'GR,pred(DTS)\n0,140.76321775\n60,139.30426720\n200,176.18718226'
    grep -qF 'spline(GR,4)[4]' model
}

@test "a spline times a category or a number spans what R's product does" {
    design -x 'ZONE*spline(GR,4)' | rg-linfit >by_zone
    pinned by_zone <<<$'# r2: 0.16644888933\n# df_residual: 973'
    design -x 'DT*spline(GR,4)' | rg-linfit >by_number
    pinned by_number <<<$'# r2: 0.79993716685\n# df_residual: 973'
}

@test "a spline's number is not fitted twice" {
    gives "rg-design -y DTS -x 'GR,spline(GR,3)' wells.csv | learnt" '"spline(GR,3,7.7,55,88.2,130.1)",bias,DTS'
}

@test "knots and limits that coincide are dropped, with a note unless a dot stood for the column" {
    table t flag,x,y 0,1,1 0,2,3 1,3,2 0,4,5 1,5,4
    gives "rg-design -x 'spline(.,2)' t | learnt" 'flag,"spline(x,2,1,3,5)",bias,y'
    assert_equal "${stderr?}" ''
    table t rain,y 0,1 0,2 0,1 0,3 0,2 1,4 2,5 3,7 5,8 8,8
    gives "rg-design -x 'spline(rain,3)' t | learnt" '"spline(rain,2,0,2,8)",bias,y'
    says 'spline(rain,3) is spline(rain,2)'
    table t flag,y 0,1 0,2 0,3 0,4 1,5
    gives "rg-design -x 'winsor(flag,0.25)' t | learnt" 'flag,bias,y'
    says 'winsor(flag,0.25) is flag'
}

@test "bins have equal shares of the rows, include their upper ends, and stay in order" {
    (echo x,y && seq -3 13 | sed 's/.*/&,&/') >t
    gives "rg-design -x 'bins(x,4)' t | learnt" '"cat(cut(x,1,5,9))",bias,y'
    rg-design -x 'cut(x,-1,2,10)' t | rg-linfit >model
    gives 'grep -v "^#" model | cut -d, -f1,2' term,estimate "x='..-1',0" "x='-1..2',3" "x='2..10',8.5" "x='10..',14" bias,-2
    table new x,k -50,a 2,b 2.01,c ,d
    gives 'rg-predict model new' 'x,k,pred(y)' -50,a,-2 2,b,1 2.01,c,6.5 ,d,
    table t x,y 1,1 1,2 1,3 1,4 0,5
    gives "rg-design -x 'bins(x,3)' t | learnt" '"cat(cut(x,0))",bias,y'
    ends 2 "rg-design -x 'cut(x,2,1)' t" 'must rise'
    ends 2 "rg-design -x 'bins(x,1)' t" 'from 2 to 64'
}

@test "impute fills a category that had no gap with its commonest level" {
    table t z,y a,1 b,5 b,6 b,7 a,3 ,
    rg-design -x 'impute(z)' t | rg-linfit >model
    table new z,k ,1 a,2
    gives 'rg-predict model new' 'z,k,pred(y)' ,1,6 a,2,2
}

@test "true and false are the same two values in any case" {
    table t f,z,y TRUE,a,10 true,b,11 FALSE,a,0 False,b,1 tRUE,a,10 false,a,0
    table new f,z True,a fALSE,b
    for terms in f,z f=true,z 'f*z' 'lump(f,2),z'; do
        rg-design -x "$terms" t | rg-linfit >model
        alike 'rg-predict model new' "printf 'f,z,pred(y)\nTrue,a,10\nfALSE,b,1\n'"
    done
    gives 'rg-design -x f=1 t | cut -d, -f1 | paste -sd,' f=1,1,1,0,0,1,0
    gives 'rg-design -y f -x z t | rg-logfit | grep "^# class"' '# class: FALSE' '# class: TRUE'
}

@test "a comparison refuses a label that differs from its literal only in case" {
    table t zone,y shale,1 Shale,2 sand,3
    ends 1 'rg-design -x zone=shale t' t:3 '"Shale"' --trust=label
    gives 'rg-design --trust=label -x zone=shale t' zone=shale,bias,y 1,1,1 0,1,2 0,1,3
    gives "rg-design -x 'zone=shale or zone=Shale' t | sed 1d" 1,1,1 1,1,2 0,1,3
    table t zone,y grès,1 GRÈS,2
    ends 1 'rg-design -x zone=grès t' GRÈS
}

@test "terms learn from trials as from the expanded table" {
    table t x,n,y 1,1,0 2,1,1 3,9,4
    gives "rg-design -y y --trials n -x 'impute(x)' t | learnt" 'as_trials(n),"coalesce(x,3)",bias,y'
}

@test "impute keeps every row, and flags only a column that had gaps" {
    rg-design -y FACIES=shale -x 'impute(DTS),impute(GR)' wells.csv >d
    gives "learnt <d | sed 's/GR,[0-9.]*/GR,M/'" '"coalesce(DTS,140.2)",missing(DTS),"coalesce(GR,M)",bias,FACIES=shale'
    rg-design -y FACIES=shale -x 'impute(DTS)' wells.csv | rg-logfit >model
    pinned model <<<$'# rows: 1200\nterm,estimate,std_error\nmissing(DTS),1.21927604267,0.156058161483'
}

@test "a note on missing values names a spline without its knots" {
    rg-design -y GR -x 'spline(DTS,4)' wells.csv | rg-linfit 2>notes >model
    grep -F 'missing values: spline(DTS,4) 217' notes
}

@test "lump joins rare levels, and takes unseen ones for them" {
    table t z,y a,1 a,2 a,3 b,10 c,20 d,30
    rg-design -x 'lump(z,3)' t | rg-linfit >model
    table new z,n a,1 b,2 unseen,3 ,4
    gives 'rg-predict model new' 'z,n,pred(y)' a,1,2 b,2,20 unseen,3,20 ,4,
}

@test "an unseen level is not guessed at where nothing was lumped" {
    table t z,y a,1 a,2 b,10 b,12
    rg-design -x 'lump(z,2)' t | rg-linfit >model
    ends 1 "printf 'z\nc\n' | rg-predict model" 'has not seen'
}

@test "products of categories have R's coefficients" {
    design -x 'ZONE*FACIES*GR' | rg-linfit >model
    pinned model <<'END'
term,estimate,std_error
ZONE=upper,4.735316403398,2.96963017444
(ZONE=upper)*(FACIES=silt),7.232814803365,6.66162107544
(FACIES=shale)*GR,0.132381942512,0.06758842001
(ZONE=upper)*(FACIES=shale)*GR,0.185324828546,0.10338081569
END
}

@test "a named reference holds in products, and must be a level" {
    design -x 'cat(ZONE,upper),ZONE*FACIES' | rg-linfit >model
    pinned model <<'END'
term,estimate,std_error
ZONE=lower,-3.509802956,0.8490848684
(ZONE=lower)*(FACIES=silt),-2.220006020,1.3372436298
bias,141.094285714,0.6410588338
END
    ends 1 "rg-design -y DTS -x 'cat(ZONE,uper)' wells.csv | rg-linfit" 'no row has the reference level "uper"' '"upper"'
    ends 1 "rg-design -y DTS -x 'cat(ZONE,uper)' --one-hot wells.csv" 'no row has the reference level'
}

@test "levels never seen together get no prediction, with or without --one-hot" {
    table t a,b,y p,u,1 p,u,2 'p,v:w,4' q,u,7 q,u,8
    table new a,b q,u q,v:w
    for option in --threads=1 --one-hot; do
        rg-design -x 'a*b' $option t | rg-linfit >model
        gives 'rg-predict model new' 'a,b,pred(y)' q,u,7.5 q,v:w,
    done
}

@test "pairs gives every term and every product of two" {
    design -x 'pairs(GR,DT,ZONE)' | rg-linfit >model
    pinned model <<<$'# r2: 0.78250325754\n# df_residual: 976'
}

@test "a dot is each default predictor, and a function leaves alone what it cannot take" {
    table t x,z,w,y 1,a,5,1 2,a,6,2 3,b,,3 4,a,8,5 5,b,9,4 6,a,9,4
    gives "rg-design -x 'log(.)' --drop w t | sed -n 1p" 'log(x),cat(z),bias,y'
    gives "rg-design -x 'lump(.,3)' --drop w t | learnt" 'x,"cat(lump(z,3,a))",bias,y'
    gives "rg-design -x '.,impute(w),cat(z,b)' t | learnt" 'x,"coalesce(w,8)",missing(w),"cat(z,b)",bias,y'
    ends 2 'rg-design -x x --drop w t' 'unless that has a dot'
}

@test "what a term cannot mean is refused, with the remedy" {
    ends 2 "rg-design -y DTS -x 'smooth(GR,20)' wells.csv" 'odd number' 'smooth(x,21)'
    ends 2 "rg-design -y DTS -x 'trail(GR,10001)' wells.csv" 'limit of 10,000'
    ends 2 "rg-design -y DTS -x 'log(spline(GR,3))' wells.csv" 'whole predictor'
    ends 2 "rg-design -y DTS -x GR --where 'winsor(GR)>50' wells.csv" 'learns from the rows'
    ends 2 "rg-design -y DTS -x 'clip(GR,10,0)' wells.csv" 'lower limit first'
}

@test "learning from a pipe, or beyond --memory, gives the same design" {
    many 60000 >t
    local terms='spline(winsor(a),3),impute(b),lump(g,8500)'
    rg-design -y y -x "$terms" t >whole
    same whole "cat t | rg-design -y y -x '$terms' --memory 64K --threads 3"
}

@test "terms learn from several files whose columns differ in order" {
    table first x,z,y 1,10,1 2,20,2
    table second y,z,x 3,30,3 4,40,4
    gives "rg-design -x 'z,impute(x)' first second | sed 1d" 10,1,1,1,1 20,2,2,1,2 30,3,3,1,3 40,4,4,1,4
    gives "rg-design -x 'z,impute(x)' first second | learnt" 'z,"coalesce(x,2.5)",bias,y'
}

@test "shards that learnt different constants are refused, and agree once given one spelling" {
    for well in A-1 B-2; do
        design -x 'spline(GR,3)' --where WELL=$well | rg-linfit --partial >$well.part
    done
    ends 1 'rg-linfit --merge A-1.part B-2.part' 'in place of spline(GR,3,' 'header spells them'
    local terms='ZONE*spline(GR,2,10,60,150),ZONE*FACIES'
    design -x "$terms" --where WELL=A-1 | rg-linfit --partial >1.part
    design -x "$terms" --where WELL!=A-1 | rg-linfit --partial >2.part
    alike 'rg-linfit --merge 1.part 2.part' "rg-design -y DTS -x '$terms' wells.csv | rg-linfit" 1e-9 1-3
}

@test "a new term makes a model of format 2, and an old one does not" {
    for term in 'clip(GR,0,99)' 'cat(ZONE,upper)' 'ZONE*FACIES' 'spline(GR,2)'; do
        gives "rg-design -y DTS -x '$term' wells.csv | rg-linfit | sed -n 1p" '# rg-model: 2'
    done
    gives "rg-design -y DTS -x 'ZONE*log(GR),min(DT,80)' wells.csv | rg-linfit | sed -n 1p" '# rg-model: 1'
}

@test "clipping does not hide a column in another unit, but takes one spike" {
    design -x 'winsor(NPHI)' | rg-linfit >model
    ends 1 "rg-predict --let 'NPHI=100*NPHI' model wells.csv" 'unit is probably another'
    ends 0 "printf 'NPHI\n25\n' | rg-predict model"
}

# A seeded nest of functions over the columns of `many`, up to that depth.
nest() {
    local columns=(a b) inner
    if (($1 == 0)); then
        REPLY=${columns[RANDOM % 2]}
        return
    fi
    nest $(($1 - 1))
    inner=$REPLY
    local forms=("winsor($inner,0.1)" "impute($inner)" "smooth($inner,5)" "trail($inner,3)" "lag($inner,-2)"
        "rescale($inner)" "sin($inner)" "if(a>5,$inner,b)" "coalesce(lag($inner,1),a)" "($inner*a)")
    REPLY=${forms[RANDOM % ${#forms[@]}]}
}

# A seeded list of predictors.
random_terms() {
    nest $((RANDOM % 3 + 1))
    local wholes=("$REPLY" "spline($REPLY,3)" "g*spline($REPLY,2)" "lump(g,570)*$REPLY" "poly($REPLY,2)")
    local first=${wholes[RANDOM % ${#wholes[@]}]}
    nest 2
    REPLY="$first,$REPLY"
}

@test "for random nests of terms, predicting the training rows gives the fit's own residuals" {
    many 4000 | sort -s -t, -k1,1 >t
    RANDOM=7
    for _ in {1..12}; do
        random_terms
        rg-design -y y -x "$REPLY" --group g t >d
        rg-linfit d >model
        for input in t d; do
            near "$(rg-predict model $input | rg-metrics -m r2)" "$(key model r2)" 1e-9 || fail "$REPLY on $input"
        done
    done
}

@test "for random nests of terms, the learnt spelling gives the same design" {
    many 4000 | sort -s -t, -k1,1 >t
    RANDOM=11
    for _ in {1..12}; do
        random_terms
        rg-design -y y -x "$REPLY" --group g t >d
        rg-design -y y --group g -x "$(learnt <d | sed 's/^as_group(g),//; s/,bias,y$//; s/"//g')" t >spelt
        # Either may come first among a fitter's files, though only one has the sources.
        same 'rg-linfit d spelt | grep -v "^#"' 'rg-linfit spelt d | grep -v "^#"'
    done
}

@test "a name with blanks or signs needs no braces where the term could mean nothing else" {
    table crm 'Close Date,Close,Amount ($),# Staff,Lead Source,a-b,a,b,y' \
        '2024-03-09,7,100,10,Trade Show,50,3,1,1' '2024-04-27,8,1000,100,Web,60,5,2,2'
    gives "rg-design -y y -x 'month(Close Date),min(log10(Amount (\$)),# Staff),Close' crm" \
        'month({Close Date}),"min(log10({Amount ($)}),{# Staff})",Close,bias,y' 3,2,7,1,1 4,3,8,1,2
    gives "rg-design -y y --let 'z=# Staff+a-b' -x z --where \"Lead Source='Trade Show'\" crm | tail -n +2" 12,1,1
    ends 1 "rg-design -x 'Lead  Source' crm" 'Did you mean Lead Source?'
}

@test "a habit from another language is answered with our spelling" {
    ends 2 "rg-design --where 'GR>1 & DT>2' wells.csv" 'the words and, or'
    ends 2 "rg-design --where 'ZONE in (a,b)' wells.csv" 'Test each label'
    ends 2 "rg-design --where 'ZONE=upper sand' wells.csv" 'stands in quotes'
    ends 2 "rg-design --where 'GR>10%' wells.csv" '10 for 10%'
    ends 2 "rg-design -x 'GR**2' wells.csv" 'x^2'
    ends 2 "rg-design -x GR:DT wells.csv" 'a*b'
    ends 2 "rg-design -x 'DTS~GR' wells.csv" 'target to -y'
    ends 2 "rg-design -x 'factor(ZONE)' wells.csv" 'Did you mean cat?'
    ends 2 "rg-design -x 'ln(RT)' wells.csv" 'Did you mean log?'
}

@test "a constant in a product is refused, where it would be a column of its own" {
    table file x,z,y 1,a,2 2,b,3 4,a,3 5,b,9
    for term in '2*poly(x,2)' 'spline(x,2)*0.5' 'cat(z)*2' 'pairs(x,2)'; do
        ends 2 "rg-design -x '$term' file" 'a constant'
    done
    gives 'rg-design -x "2*x*z" file | head -n 1' 'cat(z),2*x,cat(z)*(2*x),bias,y'
}

@test "a counted table teaches what its expansion does" {
    local rows terms='winsor(a,0.07),impute(b),spline(a,5),spline(winsor(b,0.1),3)'
    for rows in 23 150 40000; do
        many "$rows" | awk -F, -v OFS=, 'NR == 1 { print $0, "n"; next }
            NR % 11 == 0 { $3 = "" } { print $0, NR % 13 ? int($2 * $2 / 15) : "" }' >counted
        awk -F, 'NR == 1 { print; next } { for (i = 0; i < $NF + 0; i++) print }' counted >expanded
        local design="rg-design -y y --where 'g!=g3' -x '$terms,lump(g,$((rows * 2 / 9)))'"
        same "$design --count n --memory 1M counted | sed -n '1s/^as_count(n),//p'" "$design expanded | sed -n 1p"
    done
}

@test "counts may be huge, or learnt, and a row of none teaches nothing" {
    table t x,n,y 1,1000000000,1 2,1,1 3,1000000000,1 ,0,1 9,0,1
    gives "rg-design --count n -x 'impute(x),winsor(x,0.4)' t | learnt" 'as_count(n),"coalesce(x,2)","clip(x,1,3)",bias,y'
    table t x,n,y 1,1,1 2,5,1 3,9,1 4,,1
    gives "rg-design --let 'm=impute(n)' --count m+m -x 'impute(x)' t | sed -n 1p | grep -o 'coalesce(x,[^)]*)'" 'coalesce(x,3)'
    # Too many values for one bin to be collected.
    { echo x,n,y; seq -f '1.%07g,2,1' 140001; echo 1e300,0,1; echo -1e300,2,1; echo 1e299,2,1; } >t
    gives "rg-design --trust=null --count n -x 'impute(x)' t | learnt" 'as_count(n),"coalesce(x,1.0070001)",bias,y'
}

@test "what has no expanded table is refused" {
    table t x,n,y 1,1,1 2,0.5,1 3,2,1
    ends 1 "rg-design --count n -x 'impute(x)' t" t:3 '0.5 rows' --weight
    ends 1 "rg-design --count 'n*4e14' -x 'impute(x)' t" 'add up to more'
    ends 2 "rg-design --count n -x 'rescale(x)' t" 'stands for several'
}

@test "lump does not hide another spelling of a level" {
    table t z,y Web,1 Web,2 Web,3 b,10 c,20 d,30
    table new z,n Web,1 WEB,2 Shop,3
    for option in --threads=1 --one-hot; do
        rg-design "$option" -x 'lump(z,3)' t | rg-linfit >model
        ends 1 'rg-predict model new' new:3 'has not seen the level "WEB"' '"Web"'
        gives 'rg-predict --unseen missing model new' 'z,n,pred(y)' Web,1,2 WEB,2, Shop,3,20
    done
    echo WEB,7 >>t
    ends 0 "rg-design -x 'lump(z,3)' t | rg-linfit >model" 'differ only in case'
    gives 'rg-predict model new' 'z,n,pred(y)' Web,1,2 WEB,2,7 Shop,3,20
}
