#!/usr/bin/env bats
# rg-plot scatter, fit, residuals and estimates, through the real gnuplot.

load helpers
load pictures

# words ARGUMENTS: the text of the picture, a line for each piece.
words() {
    rg-plot "$@" --format svg | sed -n 's/.*<tspan[^>]*>\(.*\)<\/tspan>.*/\1/p; t; s/.*<text>\(.*\)<\/text>.*/\1/p'
}
export -f words

@test "a crossplot needs no model, and colours each label apart" {
    table file x,y,z 1,5,b 2,6,a 3,7,b 4,8, 9,,a
    gives 'rg-plot scatter -x x -y y --by z --format gnuplot file | drawn points' '4 8' '2 6' '1 5 3 7'
    gives 'rg-plot scatter -x x -y y --format gnuplot file | ranges x' '0.91 4.09'
    gives 'words scatter -x x -y y --by z file | grep "[zab]"' z 'no z' a b
    ends 2 'rg-plot scatter -x x file' 'two columns'
    ends 2 'rg-plot qq -y x file' '-y is for'
}

@test "a crossplot is coloured by a number, and a logarithmic axis leaves out what is not positive" {
    table file x,y,z 1,10,7 2,0,8 3,1000,9
    gives 'rg-plot scatter -x x -y y:log --by z --format gnuplot file | drawn palette' '1 10 7 3 1000 9'
    says 'leaves out 1 value of y'
    gives 'words scatter -x x -y y:log file | grep 00' 100 200 500 1000
    table file x,y 1,5001 2,5003
    gives 'words scatter -x x -y y:log file | grep -x "500[0-9]"' 5001 5002 5003
    table file 'x,y:log' 1,-1
    gives 'rg-plot scatter -x x -y y:log --format gnuplot file | drawn points' '1 -1'
}

@test "a spike does not press the other colours together" {
    gives "(echo x,z; seq 200 | sed 's/.*/&,&/'; echo 1,5000) | rg-plot scatter -x x -y x --by z --trust --format gnuplot |
        ranges cb | tail -n 1" '3 199'
}

@test "a depth runs downward on the vertical axis, and an elevation does not" {
    table file 'GR,Depth[m],TVDSS,other' 1,100,-100,100 2,200,-200,200
    gives 'rg-plot scatter -x GR -y Depth --format gnuplot file | ranges y' '203 97'
    gives 'rg-plot scatter -x GR -y TVDSS --format gnuplot file | ranges y' '-203 -97'
    gives 'rg-plot scatter -x Depth -y other --format gnuplot file | ranges .' '97 203' '97 203'
    rg-design -y DEPTH -x TWT checkshots.csv | rg-linfit | rg-predict - checkshots.csv >depths
    gives "rg-plot fit -x TWT --format gnuplot depths | ranges y | awk '{ print (\$1 > \$2) }'" 1
}

@test "a crowded crossplot keeps its outliers, and its commonest labels" {
    { echo x,y,z; yes 0,0,rare | head -n 2000; yes 0,0,usual | head -n 3000; echo 9,9,rare; } >file || true
    gives 'rg-plot scatter -x x -y y --by z --format gnuplot file | drawn points' '9 9' '0 0'
}

# R: lm(y ~ x) gives 0.6 + 2.6 x, and an R-squared of 0.9657.
@test "a fit along its one predictor gives its equation, R² and n" {
    table file x,y 0,1 1,3 2,5 3,9 4,
    rg-design file | rg-linfit | rg-predict - file >line
    gives 'words fit -x x line | grep =' 'y = 2.6 x + 0.6, R² = 0.966, n = 4'
    rg-design -x 'poly(x,2)' file | rg-linfit | rg-predict - file >curve
    gives 'words fit -x x curve | grep =' 'R² = 0.994, n = 4'
    table file 'x,y,prob(y),pred(y)' 0,0,0.5,0 1,1,0.7310585786300049,1 2,1,0.8807970779778823,1
    gives 'words fit -x x file | grep =' 'logit(y) = 1 x, n = 3'
}

@test "a target that spans decades gets a logarithmic axis, unless -y says otherwise" {
    table file 'x,k,pred(k)' 1,2,1 2,5,10 3,100,100 4,1000,1000 5,10000,10000
    gives 'words fit -x x file | grep =' 'log10(k) = 1 x - 1, R² of logs = 0.981, n = 5'
    gives 'rg-plot fit --format gnuplot file | grep ^set.logscale' 'set logscale x' 'set logscale y'
    gives 'rg-plot fit -x x -y k --format gnuplot file | sed -n /logscale/p'
    table file 'x,k,pred(k)' 1,1,1 2,4,4 3,9,9
    gives 'words fit -x x:log -y k:log file | grep =' 'log10(k) = 2 log10(x), R² of logs = 1, n = 3'
    ends 1 'rg-plot fit -x x -y x file' 'pred(x)' scatter
    table file 'x,k,pred(k)' 1,1,-1
    ends 1 'rg-plot fit -y k:log file' 'above 0'
}

@test "fit --by draws a line for each level that has one" {
    table file 'x,g,y,pred(y)' 1,b,1,1 2,b,2,2 3,b,3,3 1,a,9,9 2,a,7,7 3,a,5,5
    gives 'rg-plot fit -x x --by g --format gnuplot file | drawn lines' '1 9 2 7 3 5' '1 1 2 2 3 3'
    gives 'words fit -x x --by g file | grep =' 'a: y = -2 x + 11, R² = 1, n = 3' 'b: y = 1 x, R² = 1, n = 3'
}

@test "each file is a series of fit and of residuals" {
    table a 'y,pred(y)' 1,2 3,4
    table b 'y,pred(y)' 1,0 3,9
    gives 'rg-plot fit --format gnuplot a b | drawn points' '2 1 4 3' '0 1 9 3'
    gives 'rg-plot residuals --format gnuplot a b | drawn points' '2 -1 4 -1' '0 1 9 -6'
    gives 'rg-plot residuals --format gnuplot a b | ranges y' '-6.21 1.21'
    gives 'words fit a b | grep =' 'a: R² = 0, n = 2' 'b: R² = -17.5, n = 2'
    ends 2 'rg-plot fit --by y a b' 'one file'
}

@test "the running mean of the residuals follows their trend into the tails" {
    awk 'BEGIN { print "x,y,pred(y)"; for (i = 0; i < 1000; i++) print i "," i / 10 + (i % 2 ? 3 : -3) ",0" }' >file
    rg-plot residuals -x x --format gnuplot file | drawn 'linewidth 2.5' | xargs -n 2 >curve
    gives "awk '{ e = \$2 - \$1 / 10; if (e * e > 0.1) off++ } NR == 1 { first = \$1 }
        END { print (NR > 50), off + 0, (first < 10), (\$1 > 990) }' curve" '1 0 1 1'
}

@test "estimates are points and intervals, without the bias and the reference levels" {
    table file term,estimate,ci_low,ci_high x,2,1,3 g=a,0,, g=b,-1,-3,1 aliased,,, bias,100,90,110
    gives 'rg-plot estimates --format gnuplot file | drawn "points|linewidth 2"' '1 0 3 0 -3 1 1 1' '2 0 -1 1'
    gives 'words estimates file | grep -e = -e " to "' g=b '2 (1 to 3)' '-1 (-3 to 1)'
    gives 'rg-plot estimates --where term=x --format gnuplot file | drawn points' '2 0'
    ends 1 'rg-plot estimates wells.csv' 'term and estimate'
}

@test "estimates come from a whole model, and ratios get a logarithmic axis" {
    rg-design -y FACIES=sand -x GR,ZONE wells.csv | rg-logfit >model
    gives 'rg-plot estimates --format gnuplot <model | drawn points | cut -d" " -f1' "$(cell model GR estimate)"
    gives 'rg-summary --ratios model | rg-plot estimates --format gnuplot | grep ^set.logscale' 'set logscale x'
    table ratios term,ratio,ci_low,ci_high x,5,0,inf
    gives 'rg-plot estimates --format gnuplot ratios | drawn points' '5 0'
    ends 1 'head -n -1 model | rg-plot estimates' 'cut short'
    ends 1 'rg-summary --ratios model | rg-plot estimates model -' 'cannot share'
}

@test "files and classes are series of estimates, and fits by group have a panel for each term" {
    rg-design -y FACIES -x GR wells.csv | rg-logfit >classes
    gives 'words estimates classes | grep class' 'class shale' 'class silt'
    table by g,term,estimate a,x,1 a,z,2 a,bias,3 b,x,4 b,z,5 b,bias,6 c,x, c,z, c,bias,
    gives 'rg-plot estimates --format gnuplot by | drawn points' '1 0 4 1' '2 0 5 1'
    cp by other
    gives 'words estimates by other | grep -c other' 2
}

@test "the levels of a large category do not bury the slopes" {
    { echo term,estimate; seq 80 | sed 's/.*/firm=&,&/'; } >levels
    gives 'rg-plot estimates --format gnuplot levels | drawn points | wc -w' 160
    gives '(cat levels; echo x,7) | rg-plot estimates --format gnuplot | drawn points' '7 0'
    says 'levels of firm'
    ends 1 "(echo term,estimate; seq 101 | sed 's/.*/x&,&/') | rg-plot estimates" limit --where
}

@test "labels of a crossplot, a fit and its estimates stay text" {
    # shellcheck disable=SC2016
    name='`touch ran`@x%d'
    table file "$name,y,g" "1,2,$name" "2,5,$name" 3,5,b 4,9,b 5,9,b
    rg-design -y y file | rg-linfit >model
    rg-predict model file >predicted
    for picture in 'scatter -y y' fit; do
        # shellcheck disable=SC2086
        words $picture -x "$name" --by g predicted | grep -cF "$name"
    done
    words estimates model | grep -cF "$name"
    [[ ! -e ran ]]
}

@test "a logistic model's estimates are named as logarithms" {
    rg-design logs.csv | rg-logfit | rg-plot estimates --format gnuplot | grep -c 'xlabel.*log odds ratio'
}
