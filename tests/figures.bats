#!/usr/bin/env bats
# Every figure that the tools publish, against R and its packages.
# crosscheck/figures.R prints these values. Never paste in our own.

load helpers

@test "a linear fit is lm's" {
    make_few
    pinned "rg-design -y DTS -x 'GR,ZONE*DT' few | rg-linfit" <<'R'
# rows: 123
# df_residual: 118
# r2: 0.7323559265
# adj_r2: 0.7232832461
# sigma: 4.522322154
# f_statistic: 80.72100962
# f_p_value: 7.43722508e-33
# log_likelihood: -357.5873565
# aic: 727.174713
# bic: 744.0478192
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,-32.16739488,12.53425899,-2.566357924,0.0115284907,-56.98864012,-7.346149637
GR,0.1959775212,0.01544808339,12.68620296,8.66587478e-24,0.1653861104,0.226568932
ZONE=upper,20.05325169,17.09471033,1.173067651,0.2431312188,-13.79892879,53.90543217
DT,2.027553437,0.1557146627,13.02095385,1.427838167e-24,1.719196012,2.335910862
(ZONE=upper)*DT,-0.2456972571,0.2161050449,-1.136934389,0.2578692393,-0.6736440804,0.1822495662
R
}

@test "a linear fit with weights" {
    make_few
    pinned 'rg-design -y DTS -x GR,DT --weight RT few | rg-linfit' <<'R'
# rows: 123
# df_residual: 120
# r2: 0.7344774522
# adj_r2: 0.7300520764
# sigma: 12.28676657
# f_statistic: 165.9695099
# f_p_value: 2.793086579e-35
# log_likelihood: -381.6027687
# aic: 771.2055375
# bic: 782.4542749
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,-13.57667799,8.382644766,-1.619617479,0.1079396222,-30.17373123,3.020375262
GR,0.1681943956,0.01640421205,10.2531225,4.247201649e-18,0.1357151974,0.2006735938
DT,1.808281293,0.100986716,17.90613029,1.085469854e-35,1.608334624,2.008227962
R
}

@test "a linear fit with counts" {
    make_few
    pinned 'rg-design -y DTS -x GR,DT --count n few | rg-linfit' <<'R'
# rows: 184
# df_residual: 181
# r2: 0.7229635189
# adj_r2: 0.7199023423
# sigma: 4.648693445
# f_statistic: 236.1717786
# f_p_value: 3.54482726e-51
# log_likelihood: -542.3041882
# aic: 1092.608376
# bic: 1105.468119
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,-31.61964984,8.310821302,-3.804635991,0.0001940967347,-48.01820541,-15.22109426
GR,0.2101141342,0.01301810228,16.14015082,6.897811482e-37,0.184427374,0.2358008944
DT,2.013707324,0.09992479422,20.15222888,4.000639375e-48,1.816540013,2.210874636
R
}

@test "a linear fit with an offset" {
    make_few
    pinned "rg-design -y DTS -x GR,RHOB --offset '1.5*DT' few | rg-linfit" <<'R'
# rows: 123
# df_residual: 120
# r2: 0.60399626
# adj_r2: 0.5973961977
# sigma: 4.455915366
# f_statistic: 91.51372056
# f_p_value: 7.277081729e-25
# log_likelihood: -356.8014425
# aic: 721.6028851
# bic: 732.8516225
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,86.27779316,17.87085724,4.827848603,4.108865639e-06,50.89473955,121.6608468
GR,0.3082795231,0.03436573787,8.970548638,4.811804889e-15,0.2402377538,0.3763212924
RHOB,-36.16238054,8.574241385,-4.217560355,4.817487066e-05,-53.13878176,-19.18597932
R
}

@test "a linear fit through the origin" {
    make_few
    pinned 'rg-design -y DTS -x GR,DT few | rg-linfit --no-bias' <<'R'
# rows: 123
# df_residual: 121
# r2_uncentred: 0.9989461119
# adj_r2: 0.9989286922
# sigma: 4.62333632
# f_statistic: 57345.9723
# f_p_value: 7.569516687e-181
# log_likelihood: -361.8485611
# aic: 729.6971221
# bic: 738.1336752
term,estimate,std_error,statistic,p_value,ci_low,ci_high
GR,0.1792750223,0.01346332182,13.31580904,1.825088167e-25,0.1526208257,0.205929219
DT,1.636951124,0.01245669063,131.4113976,2.145848771e-132,1.61228982,1.661612429
R
}

@test "the reduced major axis" {
    pinned 'rg-design -y PHI -x VSH cores.csv | rg-linfit --rma' <<'R'
# r2: -0.4075569904
# pearson: -0.2962215048
term,estimate
VSH,-0.3188319214
bias,0.2531719207
R
}

@test "a logistic fit is glm's" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE few | rg-logfit' <<'R'
# rows: 150
# df_residual: 147
# deviance: 199.855917
# null_deviance: 200.1701008
# log_likelihood: -99.92795851
# aic: 205.855917
# bic: 214.8878229
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,0.3483478921,1.562334164,0.2229663155,0.8235617229,-2.713770801,3.410466585
NPHI,-2.92303907,5.852338681,-0.499465125,0.6174517497,-14.39341211,8.547333969
ZONE=upper,-0.06851961324,0.341606948,-0.2005802682,0.8410267882,-0.7380569282,0.6010177017
R
}

@test "a logistic fit with counts" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE --count n few | rg-logfit' <<'R'
# rows: 225
# df_residual: 222
# deviance: 292.4019787
# null_deviance: 294.0381877
# log_likelihood: -146.2009893
# aic: 298.4019787
# bic: 308.6502799
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,0.8762627157,1.307374871,0.6702459526,0.5027010147,-1.686144945,3.438670377
NPHI,-5.190806904,4.926122499,-1.05373078,0.2920061925,-14.84582959,4.464215777
ZONE=upper,-0.1558593117,0.2863987652,-0.5442038537,0.5863012002,-0.7171905766,0.4054719532
R
}

@test "a logistic fit with an offset" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI --offset=-GR/50 few | rg-logfit' <<'R'
# rows: 150
# df_residual: 148
# deviance: 142.9749359
# null_deviance: 143.1876578
# log_likelihood: -71.48746796
# aic: 146.9749359
# bic: 152.9962065
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,1.656576155,1.642277077,1.008706861,0.3131152403,-1.562227768,4.875380079
NPHI,-2.822495487,6.125277142,-0.4607947398,0.644945876,-14.82781808,9.182827106
R
}

@test "a logistic fit through the origin" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,RHOB few | rg-logfit --no-bias' <<'R'
# rows: 150
# df_residual: 148
# deviance: 187.2050129
# null_deviance: 207.9441542
# log_likelihood: -93.60250643
# aic: 191.2050129
# bic: 197.2262834
term,estimate,std_error,statistic,p_value,ci_low,ci_high
NPHI,16.391011,5.405434017,3.032320985,0.002426809932,5.796555011,26.985467
RHOB,-2.111964116,0.6302645294,-3.350916985,0.0008054444416,-3.347259895,-0.876668338
R
}

@test "a logistic fit's estimates with weights" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI --weight RT few | rg-logfit' <<'R'
term,estimate
bias,0.2843169763
NPHI,2.569025236
R
}

@test "a logistic fit's estimates with balanced classes" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI few | rg-logfit --balanced' <<'R'
term,estimate
bias,0.8249365453
NPHI,-3.088966227
R
}

@test "Firth's fit and its profile intervals are logistf's" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE few | rg-logfit --firth' <<'R'
# deviance: 199.8594436
# log_likelihood: -99.92972179
# aic: 205.8594436
# bic: 214.8913495
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,0.3323145321,1.560578589,0.2159936099,0.8289927286,-2.693906572,3.372771323
NPHI,-2.832715683,5.845201226,-0.4920615966,0.6226757997,-14.261317,8.459793027
ZONE=upper,-0.06526387462,0.3411947482,-0.1932516303,0.8467619056,-0.7322125899,0.5959503239
R
}

@test "Firth's fit of separated classes" {
    pinned 'rg-design heights.csv | rg-logfit --firth' 1e-7 <<'R'
# deviance: 2.318353443
# log_likelihood: -1.159176722
# aic: 6.318353443
# bic: 7.288166743
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,-33.5841402,18.22783076,-3.21055572,0.001324785817,-105.9950179,-7.871000823
height,0.2094361835,0.1133811696,3.22727242,0.001249764131,0.04973694156,0.661632543
R
}

@test "a fit of many classes" {
    make_few
    pinned 'rg-design -y FACIES -x GR few | rg-logfit' <<'R'
# rows: 150
# df_residual: 146
# deviance: 100.9462331
# null_deviance: 327.6657004
# log_likelihood: -50.47311654
# aic: 108.9462331
# bic: 120.9887742
row,term,estimate,std_error,statistic,p_value,ci_low,ci_high,class
@1,GR,0.3765981804,0.05665894243,6.646756261,2.996225777e-11,0.2655486938,0.4876476669,shale
@2,bias,-26.52766147,3.922007008,-6.763797571,1.344208661e-11,-34.21465395,-18.84066899,shale
@3,GR,0.2192279457,0.04619380181,4.745830329,2.076527254e-06,0.1286897578,0.3097661335,silt
@4,bias,-12.71538195,2.691369361,-4.72450275,2.306790938e-06,-17.99036896,-7.440394931,silt
R
}

@test "hc1 errors of a linear fit are sandwich's" {
    make_few
    pinned 'rg-design -y DTS -x GR,ZONE few | rg-linfit --errors hc1' <<'R'
term,std_error
bias,1.812834394
GR,0.02613528149
ZONE=upper,1.459562507
R
    pinned 'rg-design -y DTS -x GR,DT --weight RT few | rg-linfit --errors hc1' <<'R'
term,std_error
bias,11.49332001
GR,0.0214172893
DT,0.1385945023
R
}

@test "hc1 errors of a logistic fit are sandwich's" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE few | rg-logfit --errors hc1' <<'R'
term,std_error
bias,1.552379439
NPHI,5.784828069
ZONE=upper,0.343794838
R
    pinned 'rg-design -y FACIES -x GR few | rg-logfit --errors hc1' <<'R'
row,std_error
@1,0.05179803245
@2,3.687094913
@3,0.04153476721
@4,2.405901712
R
}

@test "hc3 errors of a linear fit are sandwich's" {
    make_few
    pinned 'rg-design -y DTS -x GR,ZONE few | rg-linfit --errors hc3' <<'R'
term,std_error
bias,1.845292641
GR,0.02680084225
ZONE=upper,1.481355398
R
    pinned 'rg-design -y DTS -x GR,DT --weight RT few | rg-linfit --errors hc3' <<'R'
term,std_error
bias,13.21377456
GR,0.02387641689
DT,0.1583360967
R
}

@test "hc3 errors of a logistic fit are sandwich's" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE few | rg-logfit --errors hc3' <<'R'
term,std_error
bias,1.58518824
NPHI,5.907301161
ZONE=upper,0.3473891603
R
}

@test "hac errors of a linear fit are sandwich's" {
    make_few
    pinned 'rg-design -y DTS -x GR,ZONE few | rg-linfit --errors hac:4' <<'R'
term,std_error
bias,1.740152431
GR,0.02428298122
ZONE=upper,1.527002086
R
    pinned 'rg-design -y DTS -x GR,DT --weight RT few | rg-linfit --errors hac:4' <<'R'
term,std_error
bias,11.59656268
GR,0.02289145826
DT,0.138679354
R
}

@test "hac errors of a logistic fit are sandwich's" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE few | rg-logfit --errors hac:4' <<'R'
term,std_error
bias,1.439261631
NPHI,5.439667728
ZONE=upper,0.4311767056
R
    pinned 'rg-design -y FACIES -x GR few | rg-logfit --errors hac:4' <<'R'
row,std_error
@1,0.05232563322
@2,3.838420609
@3,0.03793338103
@4,2.200422215
R
}

@test "cluster errors of a linear fit are sandwich's" {
    make_few
    pinned 'rg-design -y DTS -x GR,ZONE --group WELL few | rg-linfit --errors cluster' <<'R'
term,std_error
bias,2.041829896
GR,0.02140418219
ZONE=upper,2.518124855
R
    pinned 'rg-design -y DTS -x GR,DT --weight RT --group WELL few | rg-linfit --errors cluster' <<'R'
term,std_error
bias,12.22100531
GR,0.02701966124
DT,0.1331985855
R
}

@test "cluster errors of a logistic fit are fixest's beside a category, and else sandwich's" {
    make_few
    pinned 'rg-design -y FACIES=sand -x NPHI,ZONE --group WELL few | rg-logfit --errors cluster' <<'R'
term,std_error
bias,1.873546973
NPHI,7.340470409
ZONE=upper,0.2796266616
R
    pinned 'rg-design -y FACIES -x GR --group WELL few | rg-logfit --errors cluster' <<'R'
row,std_error
@1,0.06351719354
@2,4.911552413
@3,0.03909643563
@4,2.552584015
R
}

@test "ridge is glmnet's" {
    make_few
    pinned 'rg-design -y KDRY -x PHI,VSH,DEPTH cores.csv | rg-linfit --l2 0.1' <<'R'
# r2: 0.904531638
term,estimate
bias,18.8049382
PHI,-47.5928917
VSH,-6.454172549
DEPTH,0.001298440647
R
    pinned 'rg-design -y FACIES=sand -x GR,NPHI,DEPTH few | rg-logfit --l2 0.1' <<'R'
# deviance: 96.8540911
term,estimate
bias,1.620573151
GR,-0.04708872816
NPHI,-1.940871631
DEPTH,0.000716184769
R
}

@test "the lasso is glmnet's" {
    make_few
    pinned 'rg-design -y KDRY -x PHI,VSH,DEPTH cores.csv | rg-linfit --l1 0.3' <<'R'
# r2: 0.8842626954
term,estimate
bias,19.02874425
PHI,-46.5489842
VSH,-4.935863881
DEPTH,0.0009797375831
R
    pinned 'rg-design -y FACIES=sand -x GR,NPHI,DEPTH few | rg-logfit --l1 0.03' <<'R'
# deviance: 55.250546
term,estimate
bias,6.692861121
GR,-0.11554811
NPHI,0
DEPTH,0
R
}

@test "the elastic net is glmnet's" {
    make_few
    pinned 'rg-design -y KDRY -x PHI,VSH,DEPTH cores.csv | rg-linfit --l1 0.3 --l2 0.1' <<'R'
# r2: 0.8554883856
term,estimate
bias,17.06155611
PHI,-39.86665327
VSH,-3.837688003
DEPTH,0.001195931453
R
    pinned 'rg-design -y FACIES=sand -x GR,NPHI,DEPTH few | rg-logfit --l1 0.03 --l2 0.1' <<'R'
# deviance: 103.1556565
term,estimate
bias,2.341009294
GR,-0.04239268687
NPHI,0
DEPTH,0
R
    pinned 'rg-design -y FACIES -x GR,NPHI few | rg-logfit --l1 0.03 --l2 0.1' <<'R'
# deviance: 189.6695229
row,estimate
@1,-0.03568691094
@2,0
@3,0
@4,0.03170746605
@5,0
@6,-4.99875571
@7,0
@8,0
@9,-2.420518115
R
}

@test "a linear prediction and its interval" {
    make_few
    pinned "rg-design -y DTS -x 'GR,ZONE*DT' few | rg-linfit | rg-predict --interval - few" <<'R'
row,pred(DTS),low(DTS),high(DTS)
@1,147.1455496,138.0686512,156.2224481
@150,129.5886517,120.4903755,138.6869279
R
}

@test "a prediction's interval with weights" {
    make_few
    pinned 'rg-design -y DTS -x GR,DT --weight RT few | rg-linfit | rg-predict --interval - few' <<'R'
row,pred(DTS),low(DTS),high(DTS)
@1,145.0372824,125.4174925,164.6570723
@150,130.4080194,121.9526406,138.8633982
R
}

@test "a prediction and its interval out of logarithms" {
    make_few
    pinned "rg-design -y 'log10(DTS)' -x DT few | rg-linfit | rg-predict --interval --unlog - few" <<'R'
row,pred(DTS),low(DTS),high(DTS)
@1,140.4221493,127.3094043,154.8854942
@150,136.7030941,123.9051864,150.8228709
R
}

@test "a probability, its odds and its interval" {
    pinned 'rg-design -x GR,RHOB logs.csv | rg-logfit | rg-predict --odds --interval - logs.csv' <<'R'
row,prob(pay=1),logit(pay=1),odds(pay=1),low(pay),high(pay)
@1,0.2594210838,-1.048979652,0.3502949896,0.1965869522,0.333989656
@150,0.9851895597,4.197501711,66.51993726,0.9696824883,0.9928236362
R
}

@test "the probabilities of many classes" {
    make_few
    pinned 'rg-design -y FACIES -x GR few | rg-logfit | rg-predict - few' <<'R'
row,prob(FACIES=sand),prob(FACIES=shale),prob(FACIES=silt)
@1,2.590140291e-05,0.8333902827,0.1665838159
@150,0.9696222043,2.332308247e-05,0.03035447261
R
}

@test "the report's odds ratio and its interval" {
    make_few
    rg-design -y FACIES=sand -x NPHI,ZONE few | rg-logfit | rg-summary >report
    assert_equal "$(awk '$1 == "ZONE=upper" { print $6, $7, $8 }' report)" '0.9338 0.478 1.824'
}

@test "the scores of a regression" {
    make_few
    pinned 'rg-design -y DTS -x GR,DT few | rg-linfit | rg-predict - wells.csv | rg-metrics' <<'R'
metric,value
n,983
n_skipped,217
mse,18.22443907
rmse,4.269009143
mae,3.422371132
r2,0.7735111806
pearson,0.8801006061
mean_error,0.1757185395
max_error,13.58155056
R
}

# Whole gamma-ray units, so that many probabilities tie.
score_pay() {
    rg-design -x 'floor(GR)' logs.csv | rg-logfit | rg-predict - logs.csv >scored
}

@test "the scores of two classes" {
    score_pay
    pinned 'rg-metrics scored' <<'R'
metric,value
n,1000
tp,246
fp,75
fn,78
tn,601
accuracy,0.847
precision,0.7663551402
recall,0.7592592593
specificity,0.8890532544
f1,0.7627906977
mcc,0.6498944889
balanced_accuracy,0.8241562568
log_loss,0.3202343606
brier,0.1042718388
roc_auc,0.9246292644
average_precision,0.7967725506
R
}

@test "the thresholds that are picked" {
    score_pay
    pinned 'rg-metrics --pick f1 scored' <<'R'
metric,value
threshold,0.366966955
f1,0.8027777778
R
    pinned 'rg-metrics --pick mcc scored' <<'R'
metric,value
threshold,0.366966955
mcc,0.7020905882
R
    pinned "rg-metrics --pick 'recall>=0.95' scored" <<'R'
metric,value
threshold,0.2351285502
recall,0.9598765432
R
}

@test "the points of each curve" {
    score_pay
    pinned 'rg-metrics --curve roc scored' <<'R'
row,threshold,fpr,tpr
@10,0.9388940158,0.008875739645,0.09567901235
@30,0.6496901619,0.08136094675,0.6111111111
R
    pinned 'rg-metrics --curve pr scored' <<'R'
row,threshold,recall,precision
@9,0.9388940158,0.09567901235,0.8378378378
@29,0.6496901619,0.6111111111,0.7826086957
R
    pinned 'rg-metrics --curve calibration scored' <<'R'
row,bin,mean_prob,frequency,n
@1,0.0001877843109,0.000756685656,0,98
@2,0.001397971243,0.00283257549,0,104
@3,0.005502886901,0.0106447503,0,101
@4,0.01929709107,0.0346910231,0,97
@5,0.05922351961,0.1126002434,0.09523809524,105
@6,0.1829125915,0.2583673332,0.2525252525,99
@7,0.366966955,0.4604951237,0.5773195876,97
@8,0.5745684752,0.6463255812,0.7272727273,99
@9,0.7389581615,0.8115594334,0.7475728155,103
@10,0.8799595812,0.923142631,0.8659793814,97
R
}

@test "the scores of many classes" {
    make_few
    rg-design -y FACIES -x GR few | rg-logfit | rg-predict - few >scored
    pinned 'rg-metrics scored' <<'R'
metric,value
accuracy,0.86
balanced_accuracy,0.8529768213
macro_f1,0.8531540975
weighted_f1,0.8594698934
mcc,0.788487721
log_loss,0.3364874436
precision(sand),0.9152542373
recall(sand),0.9310344828
f1(sand),0.9230769231
support(sand),58
precision(shale),0.8723404255
recall(shale),0.8723404255
f1(shale),0.8723404255
support(shale),47
precision(silt),0.7727272727
recall(silt),0.7555555556
f1(silt),0.7640449438
support(silt),45
R
}

@test "the confusion matrix and its shares" {
    make_few
    rg-design -y FACIES -x GR few | rg-logfit | rg-predict - few >scored
    pinned 'rg-metrics --confusion=counts scored' <<'R'
actual,sand,shale,silt
sand,54,0,4
shale,0,41,6
silt,5,6,34
R
    pinned 'rg-metrics --confusion=rows scored' <<'R'
actual,sand,shale,silt
sand,0.9310344828,0,0.06896551724
shale,0,0.8723404255,0.1276595745
silt,0.1111111111,0.1333333333,0.7555555556
R
    pinned 'rg-metrics --confusion=columns scored' <<'R'
actual,sand,shale,silt
sand,0.9152542373,0,0.09090909091
shale,0,0.8723404255,0.1363636364
silt,0.08474576271,0.1276595745,0.7727272727
R
}
