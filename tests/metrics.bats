#!/usr/bin/env bats
# rg-metrics. Values are worked by hand.

load helpers

@test "regression scores, with skipped rows counted" {
    table file y,p 1,2 3,2 5,8 ,1 1,NA
    rg-metrics --truth y --pred p file >scores
    gives 'sed -n "2,3p;8,\$p" scores | grep -v pearson' n,3 n_skipped,2 mean_error,1 max_error,3
    near "$(cell scores r2 value)" -0.375
    near "$(cell scores pearson value)" 0.8660254037844386
}

@test "two classes, from any program's labels" {
    table file y,p yes,yes yes,no no,no no,no no,yes
    gives 'rg-metrics --truth y --pred p file | sed -n 4,8p' tp,1 fp,1 fn,1 tn,2 accuracy,0.6
    gives 'rg-metrics --truth y --pred p --positive no -m tp file' 2
    gives 'rg-metrics --truth y --pred p --confusion=rows file' actual,no,yes no,0.6666666666666666,0.3333333333333333 yes,0.5,0.5
}

@test "the model's own positive class and threshold are honoured" {
    rg-design -y kick -x PIT_GAIN drilling.csv | rg-logfit --positive no | rg-predict --threshold 0.9 - drilling.csv >scored
    assert_equal "$(rg-metrics -m tp scored)" "$(grep -c ',no,[^,]*,no$' scored)"
    same 'rg-metrics scored' 'rg-metrics --threshold 0.9 scored'
}

@test "a table of one class has empty scores, never 0" {
    table file y,p 0,0.2 0,0.7
    gives 'rg-metrics --truth y --prob p file | grep -e ,$ -e ^fp' fp,1 recall, balanced_accuracy, mcc, roc_auc, average_precision, ks,
    ends 3 "rg-metrics --truth y --prob p --require 'recall>=0' file" undefined
    table file y,p sand,0.2
    ends 1 'rg-metrics --truth y --prob p file' --positive
}

@test "many classes, and each one's scores" {
    table file y,p 1,1 1,2 2,2 3,2
    gives 'rg-metrics --truth y --pred p --labels file | grep -e ^bal -e ^macro -e "(3)"' \
        balanced_accuracy,0.5 macro_f1,0.38888888888888884 'precision(3),' 'recall(3),0' 'f1(3),0' 'support(3),1'
    ends 3 "rg-metrics --truth y --pred p --labels --require 'recall(1)>0.5' file" 'it is 0.5'
}

@test "curves have a point for each score" {
    table file y,p 1,.9 0,.85 1,.85 0,.1
    gives 'rg-metrics --truth y --prob p --curve roc file' threshold,fpr,tpr inf,0,0 0.9,0,0.5 0.85,0.5,1 0.1,1,1
    gives 'rg-metrics --truth y --prob p --curve pr file' threshold,recall,precision 0.9,0.5,1 0.85,1,0.6666666666666666 0.1,1,0.5
    gives 'rg-metrics --truth y --prob p --curve calibration file' bin,mean_prob,frequency,n 0.1,0.1,0,1 0.85,0.85,0.5,2 0.9,0.9,1,1
}

@test "negative scores rank too, and a picked threshold scores the same when given back" {
    table file y,s 1,3 0,-1 1,-2 0,-5 0,0
    gives 'rg-metrics --truth y --pred s --threshold 0 -m roc_auc file' 0.6666666666666666
    rg-design logs.csv | rg-cv logfit >scored
    threshold=$(rg-metrics --pick f1 -m threshold scored)
    same 'rg-metrics --pick f1 scored | grep -v ^threshold' "rg-metrics --threshold $threshold scored"
    ends 1 "rg-metrics --pick 'precision>=2' scored" 'no threshold'
}

@test "--by scores each group as it would be alone" {
    many 30000 >file
    rg-design --drop y file | rg-logfit | rg-predict - file >scored
    same 'rg-metrics --by g scored | sed -n s/^g3,//p' 'grep -e ^g, -e ^g3 scored | rg-metrics | tail -n +2'
    ends 3 "rg-metrics --by g --require 'n>=4300' scored" 'is not met in g'
}

@test "a gate that is not met keeps the old file, and marks no failure in the scores" {
    table file y,p 1,2 3,2
    echo old >scores
    ends 3 "rg-metrics --truth y --pred p --require 'rmse<1' -o scores file"
    assert_equal "$(cat scores*)" old
    ends 3 "rg-metrics --truth y --pred p --require 'rmse<1' -m rmse file"
    assert_output 1
}

@test "what cannot be scored is refused" {
    table file y,p 0,1.5 1,0.5
    ends 1 'rg-metrics --truth y --prob p file' 'file:2' 'between 0 and 1'
    ends 2 'rg-metrics --truth y --pred p -m auc file' rmse
    table file y,p a,.5 b,.5 c,.5
    ends 1 'rg-metrics --truth y --prob p file' 'two classes'
}

@test "labels of two vocabularies, and a threshold that is no probability, are refused" {
    table file t,p True,1 False,0
    ends 1 'rg-metrics --truth t --pred p file' 'no label in common'
    gives 'rg-metrics --truth t=True --pred p --labels -m accuracy file' 1
    ends 2 'rg-metrics --truth t --prob p --threshold 50 file' 'between 0 and 1'
}

@test "naming a classifier's own column scores it as a classifier" {
    rg-design logs.csv | rg-cv logfit >scored
    same 'rg-metrics scored' 'rg-metrics --pred "pred(pay)" scored'
}

@test "--compare gives each file a column, on the rows that all of them predict" {
    table a 'y,pred(y)' 1,2 3,4
    table b 'y,pred(y),low(y),high(y)' 1,4,0,9 3,,,
    gives 'rg-metrics --compare -m n,n_skipped,mae,coverage a b' metric,a,b n,1,1 n_skipped,1,1 mae,1,3 coverage,,1
    says 'left out 1 row that only some'
    gives 'rg-metrics --compare -m mae a - <b' metric,a,- mae,1,3
    ends 3 "rg-metrics --compare --require 'mae<2' a b" 'b: mae<2 is not met'
    assert_line mae,1,3
    table c 'y,pred(y)' 1, 3,3
    ends 1 'rg-metrics --compare b c' 'no row has a prediction in every file'
}

@test "--compare scores files of other rows each alone, and says so" {
    table a 'y,pred(y)' 1,2 3,
    table shorter 'y,pred(y)' 1,4
    table turned 'y,pred(y)' 3,4 1,4
    table logs 'z,pred(z)' 0,1 1.1,1
    gives 'rg-metrics --compare a turned | grep -e ^n, -e ^loss' n,1,2
    says 'each is scored on its own rows'
    ends 0 'rg-metrics --compare a shorter' 'its own rows'
    ends 0 'rg-metrics --compare a logs' 'a is scored on y, but logs on z'
}

@test "a difference of losses has its error by row, or by fold where the files agree on those" {
    table a 'fold,y,pred(y)' 1,0,0 1,0,0 2,0,0 2,0,0
    table b 'fold,y,pred(y)' 1,0,1 1,0,1 2,0,1 2,0,3
    table other 'fold,y,pred(y)' 1,0,1 2,0,1 1,0,1 1,0,3
    table none 'y,pred(y)' 0,0 0,0 0,0 0,0
    table c 'fold,y,pred(y)' 1,0,1 1,0,3 2,0,1 2,0,3
    both='rg-metrics --compare -m loss_difference,loss_difference_error'
    gives "$both a b c" metric,a,b,c loss_difference,0,3,5 loss_difference_error,,2,0
    gives "$both none c | cut -c 1-28" metric,none,c loss_difference,0,5 loss_difference_error,,2.309
    gives "$both a c other | cut -c 1-28 | tail -n 1" loss_difference_error,,2.309
    gives "$both --by fold a c | tail -n 2" 2,loss_difference,0,5 2,loss_difference_error,,
}

# From scikit-learn's roc_auc_score, and statsmodels' clustered error of the mean difference.
@test "classifiers are compared by their log loss, and many classes have a mean area" {
    rg-design -y FACIES -x GR --group WELL wells.csv | rg-cv logfit >a
    rg-design -y FACIES -x GR,DTS --group WELL wells.csv | rg-cv logfit >b
    pinned 'rg-metrics --compare a b' 1e-7 <<END
metric,b
n,983
roc_auc,0.9642026486918894
loss_difference,0.0024836136076622542
loss_difference_error,0.006127118705370153
END
}

@test "the difference of log losses is of the positive class, whichever label comes first" {
    table a y,p 0,0.5 1,0.5 1,0.5
    table b y,p 0,0.2 1,0.9 1,0.4
    rg-metrics --compare --truth y --prob p a b >scores
    near "$(cell scores loss_difference b)" -0.2782155809445483
}

@test "rows are paired across blocks, in a temporary file too" {
    many 60000 >table
    rg-design -y y -x a table | rg-linfit | rg-predict - table >narrow
    rg-design -y y -x 'log(a-1),b' table | rg-linfit | rg-predict - table >wide
    same 'rg-metrics --compare --by g narrow wide' 'rg-metrics --compare --by g --memory 1K --threads 3 narrow wide'
    near "$(rg-metrics --compare -m mse narrow wide | cell - mse narrow)" "$(rg-metrics --where 'a>1' -m mse narrow)"
}

@test "a list of scores is written in its order, and a class's name may hold a comma" {
    table file g,y,p u,1,2 v,3,6
    gives 'rg-metrics --truth y --pred p -m mae,mse -m n file' metric,value mae,2 mse,5 n,2
    gives 'rg-metrics --truth y --pred p --by g -m mse,n file' g,mse,n u,1,1 v,9,1
    ends 2 'rg-metrics --truth y --pred p -m mae, -m rms file' 'no score named rms'
    table file y,p '"a,b","a,b"' c,d d,d
    gives "rg-metrics --truth y --pred p -m 'recall(a,b),n' file" metric,value '"recall(a,b)",1' n,3
}

@test "the base rate, the mean probability and the Kolmogorov-Smirnov statistic" {
    table file y,p 1,0.875 0,0.75 1,0.625 0,0.25 0,0.125 0,0.125 0,0.125 0,0.125
    rg-metrics --truth y --prob p file >scores
    gives 'grep -e ^base -e ^mean scores' base_rate,0.25 mean_prob,0.375
    near "$(cell scores ks value)" 0.8333333333333333
}

@test "a cost picks the threshold, which may call no row positive" {
    table file y,p 0,0.9 1,0.8 0,0.6 0,0.5 1,0.3 0,0.1
    pick='rg-metrics --truth y --prob p -m threshold,cost,tp file --pick'
    gives "$pick 'cost=10*fn+fp'" metric,value threshold,0.3 cost,3 tp,2
    gives "$pick 'cost = (3*fn + 2*fp)/2'" metric,value threshold,0.8 cost,2.5 tp,1
    gives "$pick 'cost=fn+2*fp'" metric,value threshold,inf cost,2 tp,0
    for cost in '' 3 'fn+f1' 'log(fn)' 'fn>1'; do
        ends 2 "$pick 'cost=$cost'" 'tp, fp, fn and tn'
    done
}

@test "--where chooses the rows, and --markdown keeps a label as text" {
    table file g,y,p 'a|b,1,2' 'a|b,3,6' c,5,5
    gives "rg-metrics --truth y --pred p --where 'y<4' --by g -m n,mae --markdown file | tr -s ' -'" \
        '| g | n | mae |' '|-|-:|-:|' '| a\|b | 2 | 2 |'
}

@test "--compare matches groups and classes by name" {
    table a 'g,y,pred(y)' u,p,p u,q,q v,r,p
    table b 'g,y,pred(y)' w,r,r u,s,q u,q,q u,p,q
    gives "rg-metrics --compare --by g -m 'recall(p)' a b" g,metric,a,b 'u,recall(p),1,0' 'v,recall(p),,' 'w,recall(p),,'
    table two 'y,pred(y)' no,yes yes,yes
    gives 'rg-metrics --compare -m positive two a' metric,two,a positive,yes,
}

@test "--compare refuses what cannot stand side by side" {
    table a 'y,pred(y)' 1,2 3,4
    table b 'y,pred(y)' p,q q,q
    ends 1 'rg-metrics --compare a b' 'a predicts numbers and b classes'
    table feet 'y[ft],pred(y)[ft]' 1,2 3,4
    table metres 'y[m],pred(y)[m]' 1,2 3,4
    ends 1 'rg-metrics --compare a feet metres' 'feet are in ft, but those of metres in m'
    gives 'rg-metrics --compare --trust=units -m mae feet metres' metric,feet,metres mae,1,1
    ends 2 'rg-metrics --compare --confusion b b' --confusion
    ends 2 'rg-metrics --compare -m rms a a' 'no score named rms'
    ends 2 'rg-metrics --compare <a' 'files named'
}
