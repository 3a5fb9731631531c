#!/usr/bin/env bats
# Categories too large to solve densely. tests/crosscheck/absorbed.R holds more shapes to lm and glm.
load helpers
load panel

# visits ROWS USERS SHOPS: y is linear in x, user and shop, and z is logistic. age is the user's.
visits() {
    awk -v rows="$1" -v users="$2" -v shops="$3" '
        function u() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 17
            print "user,shop,x,age,w,n,y,z"
            for (i = 0; i < rows; i++) {
                a = i % users; b = int(u() * shops); x = u() + a % 7 / 7; e = x + a % 5 / 5 - b % 3 / 3 - 1
                printf "u%d,s%d,%.4f,%d,%.2f,%d,%.4f,%d\n", a, b, x, 20 + a % 50, 0.1 + u(), 1 + 3 * u(), e + u(),
                    (u() * (1 + exp(-e / 2)) < 1)
            }
        }'
}

# padded FILE: with so many levels more that both categories are absorbed. Each pair of rows has a
# user of its own and the same numbers, so it adds a degree of freedom and nothing to any slope.
padded() {
    cat "$1"
    awk 'BEGIN { for (i = 0; i < 10200; i++) printf "v%d,t%d,0,0,1,1,0,%d\n", i / 2, int(i / 2) % 1100, i % 2 }'
}

@test "one category is absorbed, with fixest's estimates and errors" {
    visits 24000 6000 1500 >t
    pinned 'rg-design -y y -x x,user t | rg-linfit' <<'END'
# rg-model: 2
# absorbed: cat(user)
# df_residual: 17999
term,estimate,std_error
x,0.98747464529,0.010201018279
END
}

@test "two are, with weights, and with robust and clustered errors" {
    visits 24000 6000 1500 >t
    rg-design -y y -x x,user,shop --weight w --group shop t >design
    pinned 'rg-linfit design' <<<$'# df_residual: 16500\nterm,estimate,std_error\nx,0.98959630685,0.0077295641231'
    pinned 'rg-linfit --errors hc1 design' <<<$'term,std_error\nx,0.0080147418508'
    pinned 'rg-linfit --errors cluster design' <<<$'# clusters: 1500\nterm,std_error\nx,0.00767041447312'
    ends 0 'rg-linfit --errors cluster design >/dev/null'
    assert_equal "${stderr?}" ''
}

@test "an absorbed fit has the dense fit's estimates and predictions" {
    visits 2000 20 6 >small
    padded small >large
    for fit in 'y rg-linfit' 'z rg-logfit'; do
        for role in '' '--weight w' '--count n' '--offset w'; do
            design="rg-design -y ${fit% *} -x x,user,shop $role"
            $design small | ${fit#* } >dense
            $design large | ${fit#* } >absorbed
            assert_equal "$(key absorbed absorbed | xargs)" 'cat(user) cat(shop)'
            assert_equal "$(key absorbed df_residual)" $(($(key dense df_residual) + 5100))
            for term in x user=u7 shop=s3 bias; do
                near "$(cell absorbed $term estimate)" "$(cell dense $term estimate)" 1e-7
            done
            alike 'rg-predict dense small' 'rg-predict absorbed small' 1e-6
        done
    done
}

@test "a logistic fit has the dense fit's errors" {
    visits 2000 20 6 >small
    padded small >large
    rg-design -y z -x x,user,shop small | rg-logfit >dense
    rg-design -y z -x x,user,shop large | rg-logfit >absorbed
    near "$(cell absorbed x std_error)" "$(cell dense x std_error)" 1e-7
}

@test "singletons change no slope, error or degree of freedom" {
    visits 300 20 6 >small
    (cat small && seq -f 'v%g,s1,3,0,1,1,7,0' 5100) >large
    rg-design -y y -x x,shop,user small | rg-linfit >dense
    rg-design -y y -x x,shop,user large | rg-linfit >absorbed
    assert_equal "$(key absorbed df_residual)" "$(key dense df_residual)"
    alike 'grep -E "^(term|x|shop=s[1-5])," dense' 'grep -E "^(term|x|shop=s[1-5])," absorbed' 1e-9
}

@test "a row that joins unlinked levels gets no prediction" {
    visits 300 20 6 >small
    padded small | rg-design -y y -x x,user,shop | rg-linfit >model
    table new user,shop,x v0,t0,0 u1,t0,0 v0,t1,0
    rg-predict model new >out
    assert_equal "$(awk -F, 'NR > 1 { print $4 == "" ? "empty" : "given" }' out | xargs)" 'given empty empty'
}

@test "a term that is constant within levels is aliased" {
    visits 24000 6000 1500 >t
    for categories in user user,shop; do
        ends 0 "rg-design -y y -x age,x,$categories t | rg-linfit >with" 'no estimate for age'
        rg-design -y y -x x,$categories t | rg-linfit >without
        assert_equal "$(cell with age estimate)" ''
        near "$(cell with x std_error)" "$(cell without x std_error)" 1e-9
    done
}

@test "pure levels are shrunk, and the probabilities add up to the events" {
    visits 24000 6000 1500 >t
    ends 0 'rg-design -y z -x x,user,shop t | rg-logfit >model' 'separated by user='
    assert_equal "$(key model method)" shrunk-levels
    near "$(rg-predict model t | awk -F, 'NR > 1 { p += $9; z += $8 } END { print p / z }')" 1 1e-5
    ends 1 'rg-design -y z -x x,user t | rg-logfit --separation fail' 'no maximum'
}

@test "a term that separates beside absorbed levels is named" {
    visits 24000 6000 1500 >t
    ends 1 "rg-design -y 'x>1' --let 'v=x' -x v,user t | rg-logfit" 'separated by v,'
}

@test "threads change no byte" {
    visits 60000 6000 1500 >t
    for fit in 'y rg-linfit' 'z rg-logfit'; do
        rg-design -y "${fit% *}" -x x,w,n,x^2,x^3,user,shop t >design
        same "${fit#* } --threads 1 design" "${fit#* } --threads 5 design"
    done
}

@test "rows that are summed in shares give the dense fit, at any thread count" {
    visits 90000 5100 1 | rg-design -y z -x x,user --offset 'w/4' >design
    same 'rg-logfit --threads 1 design' 'rg-logfit --threads 3 --memory 1M design'
    visits 90000 30 1 >small
    rg-design -y z -x x,user small | rg-logfit >dense
    padded small | rg-design -y z -x x,user | rg-logfit >absorbed
    alike 'grep -E "^(term|x)," dense' 'grep -E "^(term|x)," absorbed' 1e-7 1-3
}

@test "a large product of categories predicts each cell's mean" {
    visits 24000 6000 1 >t
    rg-design -y y -x 'cat(user)*cat(n)' t | rg-linfit | rg-predict - t >out
    near "$(awk -F, 'NR == FNR { sum[$1, $6] += $7; rows[$1, $6]++; next }
        FNR > 1 && ($9 - sum[$1, $6] / rows[$1, $6]) ^ 2 < 1e-16 { right++ }
        END { print right }' t out)" 24000 0
}

@test "linear shards merge into the whole fit" {
    visits 24000 6000 1500 >t
    for categories in user user,shop; do
        rg-design -y y -x x,$categories t >design
        head -n 3000 design | rg-linfit --partial >parts
        sed 2,3000d design | rg-linfit --partial >>parts
        alike 'rg-linfit --merge parts | grep -E "^(term|x|user=u7|bias),"' \
            'rg-linfit design | grep -E "^(term|x|user=u7|bias),"' 1e-8
    done
}

@test "a fold's predictions are those of a fit without it" {
    visits 24000 6000 1500 >t
    rg-design -y y -x x,user,shop --group n t | rg-cv linfit >folds
    rg-design -y y -x x,user,shop --where 'n!=2' t | rg-linfit >model
    alike 'awk -F, "NR == 1 || \$1 == 2 { print \$NF }" folds' \
        'rg-predict --unseen missing model t | awk -F, "NR == 1 || \$6 == 2 { print \$NF }"' 1e-6
}

@test "the report sums up an absorbed category" {
    visits 24000 6000 1500 | rg-design -y y -x x,user | rg-linfit | rg-summary >report
    assert [ "$(wc -l <report)" -lt 30 ]
    grep -q 'user.*6000 levels' report
}

@test "what absorbing cannot do is refused by name" {
    visits 24000 6000 1500 >t
    rg-design -y y -x x,user,shop t >linear
    rg-design -y z -x x,user t >logistic
    ends 1 'rg-linfit --l1 0.1 linear' 'cat(user) is absorbed' --l1
    ends 1 'rg-linfit --l2 cv linear' '--l2 cv'
    ends 1 'rg-linfit --errors hc3 linear' hc3
    ends 1 'rg-logfit --firth logistic' --firth
    ends 1 'rg-logfit --partial logistic' shards
    ends 1 "rg-design -y n -x x,user t | rg-logfit" 'more than two classes'
    ends 1 "rg-design -y y -x 'cat(user)*x' t | rg-linfit" 'but not slopes'
    ends 1 'rg-linfit linear | rg-predict --interval - t' absorb
}

@test "default categories that leave no degree of freedom are refused, however long the table" {
    awk 'BEGIN { print "a,b,c,y"; for (i = 0; i < 60000; i++) printf "a%d,b%d,c%d,%d\n", i / 3, (i + 1) / 3, (i + 2) / 3, i % 7 }' >t
    ends 1 'rg-design t >/dev/null' 'levels in 60000 rows'
}

@test "an endless model file is refused" {
    needs_plain_build
    ends 1 "ulimit -v 300000; set +o pipefail; (echo '# rg-model: 1'; yes '# a: b') | rg-summary" 'passes the limit'
}

# on_grid EXPRESSION <VALUES: those of lm, which crosscheck/figures.R prints.
on_grid() {
    grid 12 "$1" >t
    pinned "rg-design -y y -x 'x,absorb(a),absorb(b),absorb(c)' t | rg-linfit"
}

@test "age, period and cohort have lm's degrees of freedom" {
    on_grid 'a - b' <<'R'
# df_residual: 243
term,estimate,std_error
x,-0.04860682058,0.07639209274
R
    on_grid '2 * a + b' <<'R'
# df_residual: 233
term,estimate,std_error
x,-0.07377626289,0.07835776448
R
}

@test "so have the rows, columns and blocks of a grid" {
    on_grid 'int(a / 3) * 10 + int(b / 3)' <<'R'
# df_residual: 255
term,estimate,std_error
x,-0.04106546208,0.07226863047
R
}

@test "so has a third category that is tied to neither of the others" {
    on_grid '(a + b) % 4' <<'R'
# df_residual: 261
term,estimate,std_error
x,-0.04670202454,0.07294234459
R
}

@test "a third category is aliased where it groups the levels of either other one" {
    for third in 'int(a / 2)' 'int(b / 2)'; do
        on_grid "$third" <<'R'
# df_residual: 264
term,estimate,std_error
x,-0.04725189762,0.07238658722
R
        ends 0 "rg-design -y y -x 'x,absorb(a),absorb(b),absorb(c)' t | rg-linfit >model" 'no estimate for c=1, c=2'
        assert_equal "$(grep -c '^c=[1-5],,' model)" 5
        alike 'rg-predict model t' "rg-design -y y -x 'x,cat(a),cat(b)' t | rg-linfit | rg-predict - t" 1e-8
    done
}

@test "a ridge penalty is no part of the residual squares" {
    rg-design -q -y DTS -x GR,DT,WELL wells.csv | rg-linfit -q --l2 0.1 >dense
    rg-design -q -y DTS -x 'GR,DT,absorb(WELL)' wells.csv | rg-linfit -q --l2 0.1 >absorbed
    near "$(key absorbed r2)" "$(key dense r2)"
}
