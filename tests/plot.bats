#!/usr/bin/env bats
# rg-plot, through the real gnuplot.

load helpers
load pictures

scored() {
    rg-design -x GR,DT wells.csv | rg-linfit >model
    rg-design -x GR,DT wells.csv | rg-linfit | rg-predict --interval - wells.csv >numbers
    rg-design -x DT wells.csv | rg-linfit | rg-predict --interval - wells.csv >line
    rg-design logs.csv | rg-logfit --trace trace | rg-predict - logs.csv >classes
    rg-design -x GR logs.csv | rg-logfit | rg-predict - logs.csv >sigmoid
}

@test "each kind is drawn with its axes named" {
    scored
    while IFS='|' read -r arguments label; do
        ends 0 "rg-plot $arguments -o picture.svg"
        assert_equal "${stderr?}" ''
        grep -c ">$label<" picture.svg
        ends 0 "rg-plot $arguments"
        assert_output --partial '+--'
    done <<'KINDS'
scatter -x GR -y RT:log --by FACIES wells.csv|shale
estimates model|estimate
fit numbers|predicted DTS
fit -x DT line|interval
fit -x GR sigmoid|probability
residuals numbers|measured less predicted DTS
track -x DEPTH numbers|B-2
roc classes|false positive rate
pr classes|precision
calibration classes|observed frequency
confusion classes|actual pay
trace trace|mean loss
KINDS
}

@test "the ending chooses the format" {
    scored
    rg-plot fit -o a.png numbers
    rg-plot fit -o a.pdf numbers
    assert_equal "$(head -c 4 a.png | tail -c 3) $(head -c 4 a.pdf)" 'PNG %PDF'
    ends 2 'rg-plot fit -o a.jpg numbers' .svg
    [[ -z $(find . -name 'a.jpg*') ]]
}

@test "gaps stay gaps, and a spike survives thinning" {
    awk 'BEGIN { print "d,y,pred(y)"; for (i = 0; i < 50000; i++) print i "," (i > 9000 && i < 12000 ? "" : i == 30001 ? 77 : i % 3) ",1" }' >file
    rg-plot track -x d --format gnuplot file | sed -n '/^.data1/,/^END/p' >measured
    assert_equal "$(grep -c '^$' measured)" 1
    grep -c '^30001 77 ' measured
    (($(wc -l <measured) < 2500))
    gives 'rg-plot fit --format gnuplot file | grep -c boxxyerror' 1
}

@test "names, labels and titles stay text" {
    printf '%s\n' 'y,p' '"`touch ran`",@x' '"a"";system(""touch ran"");""",5%d&<1' "it's\\,@x" @x,@x >file
    rg-plot confusion --truth y --pred p --title $'`touch ran`_2\nsystem "touch ran"' -o a.svg file
    [[ ! -e ran ]]
    grep -cF '>5%d&amp;&lt;1<' a.svg
    grep -cF '`touch ran`_2' a.svg
}

@test "gnuplot has nothing to warn of where the locale is not installed" {
    gives 'env LANG=xx_XX.UTF-8 rg-plot scatter -x GR -y DT -o a.svg wells.csv 2>&1'
}

@test "without gnuplot, the message says what to install" {
    scored
    ends 1 "PATH=absent $(command -v rg-plot) fit numbers" 'cannot run gnuplot' gnuplot-nox
}

@test "a picture that does not suit the predictions is refused" {
    scored
    ends 2 'rg-plot fit classes' calibration
    ends 2 'rg-plot track numbers' '-x DEPTH'
    ends 2 'rg-plot numbers' 'say what to draw'
}

@test "fit -x draws a line only where the predictions are one" {
    table curve 'x,y,pred(y)' 1,0,1 2,0,4 3,0,5 4,0,4 5,0,1
    gives 'rg-plot fit -x x --format gnuplot curve | drawn lines' '1 1 2 4 3 5 4 4 5 1'
    table zigzag 'x,y,pred(y)' 1,0,1 2,0,4 3,0,2 4,0,5
    table tied 'x,y,pred(y)' 1,0,1 2,0,2 2,0,3
    gives 'rg-plot fit -x x --format gnuplot zigzag | drawn "lines|d55e00"' '1 1 2 4 3 2 4 5'
    for file in zigzag tied; do
        gives "rg-plot fit -x x --format gnuplot $file | drawn lines"
        says 'rg-plot effect'
    done
}

@test "calibration bins hold equal counts, however rare the class" {
    awk 'BEGIN { print "y,p"; for (i = 1; i <= 1000; i++) print (i % 50 == 0) "," i / 25000 }' >file
    gives 'rg-metrics --truth y --prob p --curve calibration file | cut -d, -f3,4 | uniq -c | xargs' \
        '1 frequency,n 10 0.02,100'
    gives 'rg-plot calibration --truth y --prob p --format gnuplot file | drawn linespoints | xargs -n2 | uniq | wc -l' 10
}

@test "the calibration of a rare class has axes of square roots" {
    awk 'BEGIN { print "y,p"; for (i = 1; i <= 1000; i++) print (i % 30 == 0) "," (i / 1000) ^ 9 / 3 }' >rare
    gives 'rg-plot calibration --truth y --prob p --format gnuplot rare | grep -c "^set nonlinear"' 2
    gives 'rg-plot calibration --truth y --prob p --format svg rare | grep -c "> *0.01<"' 2
    table even y,p 0,0.2 1,0.5 1,0.8
    gives 'rg-plot calibration --truth y --prob p --format gnuplot even | ranges x' '-0.01 1.01'
}

@test "the key gives each curve its area" {
    table file g,y,p a,1,.9 a,0,.85 a,1,.85 a,0,.1 b,1,.6 b,0,.5
    gives 'rg-plot roc --truth y --prob p --by g --format svg file | grep -o "g . (.*)"' 'g a (AUC 0.875)' 'g b (AUC 1.000)'
    gives 'rg-plot pr --truth y --prob p --where g=a --format svg file | grep -o "(AP.*)"' '(AP 0.833)'
}

@test "--by with thousands of values is refused in every kind" {
    awk 'BEGIN { print "id,y,p"; for (i = 1; i <= 5000; i++) print i "," i % 2 "," i / 5001 }' >file
    for kind in roc pr calibration 'track -x id'; do
        ends 1 "rg-plot $kind --truth y --prob p --positive 1 --by id file" id limit
    done
    for kind in fit residuals 'scatter -x y -y p'; do
        ends 1 "rg-plot $kind --truth y --pred p --by 'cat(id)' file" id limit
    done
    for kind in estimates qq influence effect confusion trace path; do
        ends 2 "rg-plot $kind --by id file" '--by is for'
    done
}

@test "a path shows its errors, its least loss and its coefficients" {
    table path penalty,loss,std_error,nonzero 10,9,1,0 1,4,0.5,2 0.1,4,1,3 0.01,5,1,4
    gives 'rg-plot path --format gnuplot path | drawn filledcurves' '10 8 10 1 3.5 4.5 0.1 3 5 0.01 4 6'
    gives 'rg-plot path --format gnuplot path | drawn x1y2' '10 0 1 2 0.1 3 0.01 4'
    gives 'rg-plot path --format svg path | grep -cF "least loss, at 1 (2 nonzero)"' 1
    ends 1 'rg-plot path logs.csv' --path
}

@test "qq sets each residual at the share of rows below it, by their counts" {
    table file 'studentized(y),as_count(n)' 3,1 -1,2 ,1 0.5,1
    gives 'rg-plot qq --format gnuplot file | drawn invnorm' '0.875 3 0.625 0.5 0.25 -1'
    gives 'rg-plot qq --format svg file | grep -c ">normal quantile<"' 1
}

@test "qq keeps the outermost of many rows, in a small picture" {
    awk 'BEGIN { print "studentized(y)"; for (i = 1; i <= 100000; i++) print (i == 777 ? 31 : sin(i)) }' >file
    rg-plot qq --format gnuplot file >script
    gives 'drawn invnorm <script | cut -d" " -f2' 31
    (($(wc -l <script) < 2500))
}

@test "influence names the rows of greatest Cook's distance" {
    table file 'leverage(y),studentized(y),cooks(y)' .1,1,.1 .2,1,.6 ,, .3,-2,.9 .1,1,.2 .1,1,.3 .1,1,.4
    rg-plot influence -o a.svg file
    gives "grep -o '>[0-9]: line [0-9]*' a.svg | xargs" '>1: line 5 >2: line 3 >3: line 8 >4: line 7 >5: line 6'
}

@test "a picture that lacks its columns names the option that writes them" {
    ends 1 'rg-plot qq logs.csv' 'rg-predict --influence'
    ends 1 'rg-plot influence logs.csv' 'rg-predict --influence'
    ends 1 'rg-plot effect -x GR logs.csv' 'rg-predict --explain'
}

@test "an effect is the sum of the column's own terms, with partial residuals" {
    table file 'x,z,y,pred(y),effect(bias),effect(x),effect(x^2),effect(z),effect(x*z)' \
        1,1,20,18,10,2,1,4,1 2,0,17,18,10,4,4,0,0
    gives 'rg-plot effect -x x --format gnuplot file | drawn lines' '1 3 2 8'
    says 'effect(x*z) is left out'
    gives 'rg-plot effect -x x --format gnuplot file | drawn points' '1 5 2 7'
    ends 1 'rg-plot effect -x y file' 'y alone'
}

@test "an effect has a curve for each level that multiplies it" {
    table file 'x,g,effect(x),effect(cat(g)),effect(cat(g)*x)' 1,2,1,5,1 2,2,2,5,2 1,1,1,0,0 2,1,2,0,0
    gives 'rg-plot effect -x x --format gnuplot file | drawn lines' '1 1 2 2' '1 7 2 9'
    gives 'rg-plot effect -x g --format gnuplot file | drawn points' '1 5 0 0'
}

@test "residuals on another scale are not added to an effect" {
    table file 'x,y,pred(y),effect(bias),effect(x)' 1,8.5,7.389,1,1 2,19,20.086,1,2
    gives 'rg-plot effect -x x --format gnuplot file | drawn "points|bars"'
    says --unlog
}

@test "partial residuals of counts are pooled on the logarithmic scale, with their own spread" {
    table file 'x,y,pred(y),effect(x)' 1,0,1,0 1,0,1,0 1,2,1,0 1,4,1,0
    gives 'rg-plot effect -x x --format gnuplot file | drawn yerrorbars | cut -c 1-11' '1 0.5 0.866'
    gives 'rg-plot effect -x x --format svg file | grep -c "logarithm of y"' 1
}

@test "partial residuals of two classes are pooled" {
    table file 'x,y,prob(y),pred(y),effect(x),as_count(n)' 1,1,.5,1,2,12 1,0,.5,1,2,4
    gives 'rg-plot effect -x x --format gnuplot file | drawn yerrorbars' '1 3 0.5'
}

@test "codes that differ only as text are different labels in a strip" {
    table codes depth,c 1,038 2,38 3,V1 4,V2 5,V3
    rg-plot track -x depth --track c -o picture.svg codes
    grep -c '>038<' picture.svg
    grep -c '>38<' picture.svg
}
