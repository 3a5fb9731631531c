#!/usr/bin/env bats
# Scores and pictures of rows that have counts, trials or weights, and of extreme values.
# Values are worked by hand, or held to those of the expanded table.

load helpers

# counted: a seeded table of several blocks, with gaps, ties and counts of 0. expanded: the same,
# with each row written n times.
counted_and_expanded() {
    awk 'function u() { s = s * 16807 % 2147483647; return s / 2147483647 }
        BEGIN {
            s = 5
            print "g,y,fit,hit,p,kind,guess,as_count(n)" >"counted"
            print "g,y,fit,hit,p,kind,guess" >"expanded"
            print "never,9,9,7,0.5,z,z,0" >"counted"
            for (i = 0; i < 12000; i++) {
                y = 1000 + u(); p = (1 + int(98 * u())) / 100; k = int(3 * u()); n = int(4 * u())
                row = sprintf("g%d,%.5f,%s,%d,%s,k%d,k%d", 3 * u(), y, i % 50 ? sprintf("%.5f", y + u() / 3) : "",
                    u() < p, i % 40 ? p : "", k, u() < 0.7 ? k : 3 * u())
                print row "," n >"counted"
                while (n--) print row >"expanded"
            }
        }'
}

@test "counts give every result of the expanded table" {
    counted_and_expanded
    for options in '--truth y --pred fit' '--truth kind --pred guess'{,' --confusion'} \
        '--truth hit --prob p'{,' --pick f1',' --confusion=rows',' --curve '{roc,pr,calibration}}; do
        alike "rg-metrics $options counted" "rg-metrics $options expanded" 1e-12
        alike "rg-metrics --by g $options counted" "rg-metrics --by g $options expanded" 1e-12
    done
}

@test "counts and trials give the comparison of the expanded table" {
    counted_and_expanded
    for table in counted expanded; do
        mkdir "$table.d"
        cp $table $table.d/a
        awk -F, -v OFS=, 'NR > 1 { $3 = $1 == "g1" ? "" : $2 - $5; if ($5) $5 = 0.1 + $5 / 2 } 1' $table >$table.d/b
    done
    for options in '--truth y --pred fit' '--truth hit --prob p --by g'; do
        alike "cd counted.d; rg-metrics --compare $options a b" "cd expanded.d; rg-metrics --compare $options a b"
    done
    table trials s,n,p,q 1,3,0.2,0.4 2,2,0.6,0.9
    table each s,p,q 1,0.2,0.4 0,0.2,0.4 0,0.2,0.4 1,0.6,0.9 1,0.6,0.9
    for table in trials each; do
        sed '1s/p,q/q,p/' $table >$table.other
    done
    compare='rg-metrics --compare -m loss_difference,loss_difference_error --truth s --prob p'
    alike "$compare --trials n trials trials.other | tail -n +2" "$compare each each.other | tail -n +2"
}

@test "counts give the pictures of the expanded table" {
    counted_and_expanded
    for options in {fit,residuals}' --truth y --pred fit' {roc,calibration,confusion}' --truth hit --prob p' \
        'fit -x y --truth hit --prob p --positive 1'; do
        alike "rg-plot $options --format gnuplot counted" "rg-plot $options --format gnuplot expanded" 1e-12
    done
}

@test "weights score as counts do, but n counts rows" {
    counted_and_expanded
    sed '1s/as_count/as_weight/; 2d' counted >weighted
    for options in '--truth y --pred fit' '--truth kind --pred guess' '--truth hit --prob p'; do
        alike "rg-metrics --weight n $options weighted | grep -v ^n" "rg-metrics $options expanded | grep -v ^n" 1e-12
        same "rg-metrics --weight n $options weighted | grep ^n" "rg-metrics $options weighted | grep ^n"
    done
    alike 'rg-metrics --truth y --pred fit weighted' 'cut -d, -f2,3 weighted | rg-metrics --truth y --pred fit' 1e-12
}

@test "counts and weights multiply, and calibration's n leaves the weights out" {
    table file y,p,n,w 1,.85,2,3 0,.85,4,0.5 0,.85,1,0
    gives 'rg-metrics --truth y --prob p --count n --weight w --curve calibration file' bin,mean_prob,frequency,n 0.85,0.85,0.75,7
}

@test "a row of no weight adds no loss, no threshold and no greatest error" {
    table file y,p,w 1,.5,1 0,.5,1 1,0,0
    near "$(rg-metrics --truth y --prob p --weight w -m log_loss file)" 0.6931471805599453
    gives 'rg-metrics --truth y --prob p --weight w --curve pr file' threshold,recall,precision 0.5,1,0.5
    gives 'rg-metrics --truth y --pred p --weight w -m max_error file' 0.5
}

@test "fractional counts reach a recall of exactly 1" {
    table file y,p,n 1,.3,.1 1,.5,.2 1,.7,.3 0,.1,.7
    gives "rg-metrics --truth y --prob p --count n --pick 'recall>=1' file | grep -e ^thr -e ^fn -e ^roc" threshold,0.3 fn,0 roc_auc,1
}

@test "weighted scores are the same when the rows spill to a file" {
    many 60000 >file
    command="rg-metrics --truth hit --prob 'floor(a*10)/100' --weight b --by g --curve roc file"
    same "$command" "$command --memory 1K"
}

@test "a light first row far from the rest costs no digits" {
    table file y,p,w 0,0,1e-40 1000000001,1000000002,.1 1000000003,1000000002,.1 1000000005,1000000008,.1
    near "$(rg-metrics --truth y --pred p --weight w -m r2 file)" -0.375
}

@test "counts that make no sense are refused" {
    table file 'y,pred(y),as_count(a),as_count(b)' 1,1,2,3 2,3,-1,4
    ends 1 'rg-metrics file' 'as_count(a)' 'as_count(b)' --count
    ends 1 'rg-metrics --count a file' file:3 negative
    ends 1 'rg-metrics --count b --weight a file' file:3 negative
    ends 1 'rg-metrics --count b --weight 0 file' 'weight of 0'
    ends 1 "rg-metrics --count 'b*1e200' file" limits
    gives 'rg-metrics --count b -m n file' 7
    gives 'rg-metrics --count 1 -m n file' 2
}

@test "trials are scored as so many rows of each class" {
    table file 'dead,as_count(k),as_trials(n),prob(dead),pred(dead)' 1,2,3,0.25,0 2,1,2,0.75,1 0,1,0,0.5,1 ,2,4,0.5,1 0,1,1,0.6,1
    table expanded y,p 1,.25 1,.25 0,.25 0,.25 0,.25 0,.25 1,.75 1,.75 0,.6 ,.5 ,.5 ,.5 ,.5 ,.5 ,.5 ,.5 ,.5
    for options in '' --confusion '--curve roc' '--curve calibration' '--pick f1'; do
        alike "rg-metrics $options file" "rg-metrics --truth y --prob p $options expanded" 1e-14
    done
    sed '1s/.*/s,k,n,p,v/' file >other
    same 'rg-metrics --truth s --count k --trials n --prob p other' 'rg-metrics file'
}

@test "the trials of one model are not taken for another's" {
    table file 'dead,y,as_trials(n),prob(dead),pred(dead),pred(y)' 1,2,3,0.25,0,3 2,1,2,0.75,1,2
    gives 'rg-metrics -m rmse file' 1
    gives "rg-metrics --pred 'pred(dead)' -m n file" 5
}

@test "successes must lie between 0 and the trials, and not be shares" {
    table file s,n,p 2,10,.2 11,10,.5
    ends 1 'rg-metrics --truth s --trials n --prob p file' file:3 '11 successes in 10'
    ends 1 'rg-metrics --truth=-s --trials n --prob p file' file:2
    ends 1 'rg-metrics --truth s/20 --trials n --prob p file' share
}

@test "fit -x draws the share of successes" {
    table file 'x,dead,as_trials(n),prob(dead),pred(dead)' 1,2000,10000,0.25,0 2,3,4,0.7,1
    gives "rg-plot fit -x x --format gnuplot file | sed -n '/^.data1/,/^END/p' | grep '^[0-9]' | xargs" '1 0.2 2 0.75'
}

@test "a share is never a label" {
    table file y,p 1,.3 0.8,.7
    for command in 'rg-metrics --prob p' 'rg-metrics --pred p --labels' 'rg-metrics --pred p --threshold 0.5' \
        'rg-plot roc --prob p' 'rg-plot fit -x p --prob p --positive 1'; do
        ends 1 "$command --truth y file" file:3 --trials
    done
}

@test "truth(T) is the truth of pred(T), unless another is named" {
    table file 'd,y,truth(y),pred(y)' 1,1,10,10 2,2,20,20
    gives 'rg-metrics -m mae file' 0
    gives 'rg-metrics --truth y -m mae file' 13.5
    gives "rg-plot track -x d --format gnuplot file | sed -n '/^.data1/,/^END/p' | grep '^[0-9]' | uniq | xargs" '1 10 2 20'
    table file 'y,truth(y),prob(y=b),pred(y)' 1,b,.9,b 2,a,.2,a
    gives 'rg-metrics -m roc_auc file' 1
}

@test "the positive class is shown" {
    table file g,y,p a,Present,.9 a,Absent,.1 b,Absent,.2
    gives 'rg-metrics --truth y --prob p file | tail -n 1' positive,Present
    gives 'rg-metrics --truth y --prob p --by g -m positive file' g,positive a,Present b,Present
    gives 'rg-metrics --truth y --prob p --positive Absent -m positive file' Absent
    ends 2 "rg-metrics --truth y --prob p --require 'positive=1' file" label
}

@test "a score of labels with no natural order needs its class named" {
    table file 'y,p,prob(y=case)' case,.9,.9 control,.1,.1
    ends 1 'rg-metrics --truth y --prob p file' --positive
    ends 1 'rg-plot roc --truth y --pred p file' --positive
    gives 'rg-metrics --truth y --prob p --positive case -m roc_auc file' 1
    gives "rg-metrics --truth y --prob 'prob(y=case)' -m roc_auc file" 1
    table file y,p 10,.9 9,.1
    gives 'rg-metrics --truth y --prob p -m positive file' 10
}

@test "a gate is not met where over half of the truths lack a prediction" {
    table file g,y,p,n a,1,1,1 a,2,2,1 a,,,1 a,,,1 b,1,1,1 b,2,,1 b,3,,2
    ends 0 "rg-metrics --truth y --pred p --require 'mae<1' file"
    ends 3 "rg-metrics --truth y --pred p --require 'mae<1' --by g file" 'not met in b' '2 of the 3 rows'
    ends 0 "rg-metrics --truth y --pred p --require 'mae<1' --count n file"
    ends 3 "rg-metrics --truth y --pred p --require 'mae<1' --count n^2 file" '5 of the 8 rows'
}

@test "the log loss is taken from the logit, where there is one" {
    table file 'y,prob(y=1),pred(y),logit(y=1)' 0,1,1,50 1,0,0,-1000
    gives 'rg-metrics -m log_loss file' 525
    gives 'cut -d, -f1-3 file | rg-metrics -m log_loss' inf
    table file 'y,prob(y=1),pred(y),logit(y=1)' 0,1,1,1.5e308 0,1,1,1.5e308
    near "$(rg-metrics -m log_loss file)" 1.5e308
}

@test "the least normal probability has a finite loss among many classes" {
    table file 'y,prob(y=a),prob(y=b),prob(y=c),pred(y)' a,2.2250738585072014e-308,0.5,0.5,b b,0,1,0,b
    near "$(rg-metrics -m log_loss file)" 354.19820926613204
}

@test "regression scores follow the scale of the values, however large or small" {
    for power in 300 200 70 -70 -200 -300; do
        table file y,p "1e$power,2e$power" "3e$power,2e$power" "5e$power,8e$power"
        for options in '' '--weight 0.3'; do
            pinned "rg-metrics --truth y --pred p $options file" 1e-14 <<VALUES
metric,value
rmse,1.9148542155126762e$power
mae,1.6666666666666667e$power
r2,-0.375
pearson,0.8660254037844386
mean_error,1e$power
VALUES
        done
    done
}

@test "one huge error among many ordinary ones is kept" {
    awk 'BEGIN { print "y,p"; for (i = 1; i <= 400; i++) print i "," (i == 200 ? "1e200" : i + 1) }' >file
    near "$(rg-metrics --trust=null --truth y --pred p -m rmse file)" 5e198
}

@test "a score that a double cannot hold says so" {
    table file y,p 1.5e308,-1.5e308 0,0 0,0 0,0
    gives 'rg-metrics --trust=null --truth y --pred p -m mse file' inf
    says 'mse is beyond'
    near "$(rg-metrics --trust=null --truth y --pred p -m rmse file)" 1.5e308
    table file y,p 1e-200,0
    gives 'rg-metrics --truth y --pred p file | grep ^mse' mse,
    says 'mse is beyond'
}

@test "coverage is of the rows with an interval, by their counts" {
    table file 'y,pred(y),low(y),high(y),n,p' 2,1,0,2,3,1 5,2,1,3,1,1 3,3,,,9,1
    gives 'rg-metrics -m coverage file' 0.5
    gives 'rg-metrics --count n -m coverage file' 0.75
    ends 2 'rg-metrics --truth y --pred p -m coverage file' 'no score named coverage'
}
