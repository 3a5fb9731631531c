#!/usr/bin/env bats
# rg-plot, through the real gnuplot.

load helpers

scored() {
    rg-design -x GR,DT wells.csv | rg-linfit | rg-predict --interval - wells.csv >numbers
    rg-design logs.csv | rg-logfit --trace trace | rg-predict - logs.csv >classes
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
fit numbers|predicted DTS
fit -x DT numbers|95% interval
fit -x GR classes|probability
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
