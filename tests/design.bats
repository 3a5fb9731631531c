#!/usr/bin/env bats
# rg-design and the term language.

load helpers

@test "terms follow the usual precedence, and have one spelling" {
    table file a,b,y 2,3,0
    gives "rg-design -x ' -A ^ 2, a-(b-1), 2^b^a, (a+b)*a/4, a<b and not b=3.0 or 0, max(a,b,7), floor(-b/a)' file" \
        '-a^2,a-(b-1),2^b^a,(a+b)*a/4,a<b and not b=3 or 0,"max(a,b,7)",floor(-b/a),bias,y' -4,0,512,2.5,0,7,-2,1,0
}

@test "missing in is missing out, and what is undefined is counted" {
    table file x,y ,1 0,2 100,3
    gives "rg-design -x 'log10(x),x>5,1/x' file" 'log10(x),x>5,1/x,bias,y' ,,,1,1 ,0,,1,2 2,1,0.01,1,3
    says 'log10(x) is undefined in 1 row'
}

@test "plain numbers keep their bytes" {
    table file x,y +01.50,1E3
    gives 'rg-design file' x,bias,y +01.50,1,1E3
}

@test "odd names are columns as they stand, and braced in terms" {
    table file '"a,b",CO(GT),bias,y' 1,4,3,0
    gives "rg-design -x 'a,b,CO(GT),sqrt({CO(GT)}),bias' file" '"{a,b}",{CO(GT)},sqrt({CO(GT)}),{bias},bias,y' 1,4,2,3,1,0
}

@test "roles come first, and leave the default predictors" {
    table file well,depth,x,w,y A,10,1,2,3
    gives 'rg-design --group well --keep depth --weight 1/w file' \
        'as_group(well),as_keep(depth),as_weight(1/w),x,bias,y' A,10,0.5,1,1,3
}

@test "--where filters before other columns are read, and counts" {
    table file z,x,y 'upper sand,1,2' shale,oops,3 'upper sand,4,5' ,6,7
    gives "rg-design -x x --where \"z='upper sand'\" --where 'y<5' file" "x,bias(where z='upper sand' and y<5),y" 1,1,2
    says 'kept 1 row and left out 3'
}

@test "a literal that is a column or matches nothing is refused" {
    ends 2 'rg-design --where GR=DT wells.csv' 'DT is a column'
    ends 1 'rg-design --where ZONE=Upper wells.csv' '"Upper"' --trust
}

@test "--let renames and converts, and must be used" {
    table file RHOZ,FM,y 2500,a,1
    gives "rg-design --let RHOB=RHOZ/1000 --let RHOB=RHOB*2 --let Zone=FM -x RHOB,Zone file" \
        'RHOB,cat(Zone),"bias(let RHOB=RHOZ/1000; let RHOB=RHOB*2; let Zone=FM)",y' 5,a,1,1
    ends 2 'rg-design --let RHOBB=RHOZ file' 'which no term uses'
}

@test "slopes by level bring both main effects, and --one-hot writes them out" {
    table file z,x,y b,2,0 a,3,0 c,5,0 ,7,0
    gives "rg-design -x 'x*z' file" 'cat(z),x,cat(z)*x,bias,y' b,2,2,1,0 a,3,3,1,0 c,5,5,1,0 ,7,7,1,0
    gives "rg-design -x 'x*z' --one-hot file" 'z=b,z=c,x,(z=b)*x,(z=c)*x,bias(reference z=a),y' \
        1,0,2,2,0,1,0 0,0,3,0,0,1,0 0,1,5,0,5,1,0 ,,7,,,1,0
}

@test "what cannot be meant is refused, with the remedy" {
    ends 2 'rg-design -x GR+DT wells.csv' '(GR+DT)'
    ends 2 'rg-design -x 3 wells.csv' 'by name'
    ends 2 "rg-design -x 'ln(GR)' wells.csv" 'no function ln'
    ends 2 "rg-design -x '1<GR<2' wells.csv" 'a<x and x<b'
    ends 2 'rg-design -x DTS wells.csv' 'both the target and a predictor'
    ends 1 'rg-design -x RHOBB wells.csv' 'Did you mean RHOB?'
}

@test "identifiers are left out of the default predictors, in one note" {
    seq 20 | awk 'BEGIN { print "id,x,name,mail,n,y" } { print "k" $1 "," $1 ",n" $1 ",m" $1 ",2," $1 % 7 }' >crm
    gives 'rg-design crm | head -n 1' x,n,bias,y
    says 'left out as an identifier: id, name, mail'
    gives "rg-design -x '.,name' crm | head -n 1" 'x,n,cat(name),bias,y'
    gives 'rg-design --trust=identifier --drop name,mail,n crm | head -n 1' 'cat(id),x,bias,y'
    # In the expanded table each value stands twice.
    gives 'rg-design --count n --drop name,mail crm | head -n 1' 'as_count(n),cat(id),x,bias,y'
}

@test "an identifier is judged on the whole table" {
    # The first rows of a panel have no repeats either.
    awk 'BEGIN { print "user,y"; for (i = 0; i < 60000; i++) print "u" i % 20000 "," i % 7 }' >panel
    gives 'rg-design <panel | sed -n "1p;\$="' 'cat(user),bias,y' 60001
    gives 'head -n 22000 panel | rg-design | sed -n "1p;\$="' bias,y 22000
    # One that shows itself late can no longer be left out.
    awk 'BEGIN { print "user,y"; for (i = 0; i < 60000; i++) print "u" (i < 3000 ? 0 : i) "," i % 7 }' >late
    ends 1 'rg-design late' 'like an identifier: user' --drop
}

@test "a product of two numbers, beside neither, gets a note" {
    ends 0 "rg-design -y DTS -x 'GR*DT' wells.csv" 'pairs(GR,DT)'
    for terms in 'GR,GR*DT' '(GR*DT)' '2*GR' 'pairs(GR,DT)'; do
        ends 0 "rg-design -y DTS -x '$terms' wells.csv"
        assert_equal "${stderr?}" ''
    done
}

@test "cat names the reference class of a target" {
    table t x,y 1,bad 2,good 3,bad 4,bad 5,good 6,good
    rg-design -y 'cat(y,good)' t | rg-logfit >model
    near "$(cell model x estimate)" -0.6736468906496271 1e-7
    assert_equal "$(key model positive)" bad
    ends 1 "rg-design -y 'cat(y,best)' t | rg-logfit" 'reference class "best"'
    ends 1 "rg-design -y 'cat(y,good)' t | rg-logfit --positive good" 'also the --positive'
    rg-design -y 'cat(ZONE,upper)' -x GR wells.csv | rg-logfit >model
    assert_equal "$(key model class | head -n 1)" upper
}

@test "a term that the shell took for a file is told so" {
    ends 1 'rg-design -y DTS -x GR, RHOB wells.csv' 'RHOB: No such file' 'with commas and in quotes'
}

@test "clusters travel as roles, and are no default predictors" {
    table t firm,year,x,y a,1,1,2 b,2,3,4
    gives 'rg-design --cluster firm,year t' 'as_cluster(firm),as_cluster(year),x,bias,y' a,1,1,1,2 b,2,3,1,4
    ends 2 'rg-design --cluster firm,year,x t' 'one column or two'
}

@test "absorb makes a category, wherever its column stands" {
    table t g,x,y 1,1,2 2,3,4
    gives "rg-design -x '.,absorb(g)' t | head -n 1" 'x,absorb(g),bias,y'
    gives "rg-design -x 'absorb(g),cat(g)*x' t | head -n 1" 'absorb(g),x,absorb(g)*x,bias,y'
}

@test "help lists every function of the manual, the dot, and the options of tables" {
    rg-design --help >help
    grep -cF 'impute(.)' help
    grep '^\.It Li' "$ROOT/man/rg-terms.7" | grep -oE '[a-z][a-z0-9]*\(' | sort -u | tr -d '(' >functions
    [[ $(wc -l <functions) -gt 30 ]]
    while read -r name; do grep -qw "$name" help || fail "help lacks $name"; done <functions
    for option in $(rg-design --completions zsh | grep -oE "^ +'\*?--[a-z-]+" | tr -d "'*"); do
        grep -qe "$option" help || fail "help lacks $option"
    done
}

@test "one note tells of all the terms that are undefined somewhere" {
    table t a,b,y 0,0,1 0,1,2 1,1,3
    ends 0 "rg-design -x 'log(.)' t"
    assert_equal "${stderr?}" 'rg-design: log(a) is undefined in 2 rows, and is left missing there; so is log(b) in 1'
}

@test "a large category is told from an identifier without keeping the table" {
    needs_plain_build
    awk 'BEGIN { print "user,x,y"; for (i = 0; i < 1500000; i++) printf "user number %d,%d,%d\r\n", i % 30011, i % 97, i % 13 }' >t
    head -n 20000 t >start
    same 'rg-design -q start t start' 'rg-design -q --trust=identifier start t start'
    ends 0 'cat t | TMPDIR=/nonexistent rg-design --memory 16M >d'
}
