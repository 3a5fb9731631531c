#!/usr/bin/env bats
# Units: what is converted, and where.

load helpers
load las

# converts VALUE FROM TO WANTED
converts() {
    las a 'VERS. 2.0 :' "D. :\nA.$3 :" ''
    las b 'VERS. 2.0 :' "D. :\nA.$2 :" "1 $1\n"
    rg-las --bare a b >both
    near "$(cell both @1 A)" "$4" 1e-9
}

# One of each unit, in the first unit of its quantity, as `units -t -d 10` of GNU units gives it.
factors() {
    cat <<'END'
us/m us/ft=3.280839895 ns/m=0.001 ms/m=1000 s/m=1e6
m/s km/s=1000 ft/s=0.3048 kft/s=304.8 m/min=0.01666666667 ft/min=0.00508 m/h=0.0002777777778
m/s ft/h=8.466666667e-05 km/h=0.2777777778 mph=0.44704
kg/m3 g/cm3=1000 lb/ft3=16.01846337 lb/gal=119.8264273
v/v %=0.01
ppm %=10000 ppb=0.001
m km=1000 cm=0.01 mm=0.001 ft=0.3048 in=0.0254 0.1in=0.00254 mi=1609.344
s ms=0.001 us=1e-06 min=60 h=3600 day=86400
Pa hPa=100 kPa=1000 MPa=1e6 GPa=1e9 bar=1e5 atm=101325 psi=6894.757293 kpsi=6894757.293
kPag barg=100 psig=6.894757293
degC degF=-17.22222222 K=-272.15
ohm.m ohm.cm=0.01 ohm.ft=0.3048
S/m mS/m=0.001
V mV=0.001
mD D=1000
kg g=0.001 lb=0.45359237
N daN=10 kN=1000 kgf=9.80665 lbf=4.448221615 klbf=4448.221615
END
}

@test "every factor is that of GNU units" {
    while read -r first others; do
        for pair in $others; do
            converts 1 "${pair%=*}" "$first" "${pair#*=}"
        done
    done < <(factors)
    converts -40 degF degC -40
    converts 300 K degF 80.33
    # So no unit of the manual is left out.
    same "sed -n '/^\.Ss Known/,/^\.El/{/^\.It/{n;p;}}' '$ROOT/man/rg-units.7' | tr ' ' '\n' | sort -u" \
        "echo $(factors | sed 's/=[^ ]*//g' | xargs) | tr ' ' '\n' | sort -u"
}

@test "the spellings of well logs are known" {
    converts 100 US/F us/m 328.083989501
    converts 100 µs/f us/ft 100
    converts 62.4 lb/ft3 K/M3 999.552114535
    converts 10 LB/GAL G/C3 1.19826427317
    converts 25 LPU VOL/VOL 0.25
    converts 8.5 INCHES MM 215.9
    converts -40 DEGC F -40
    converts 100 ohm.cm OHM/M 1
    converts 2 S/m mmo/m 2000
    converts 2 klbf LBF 2000
    converts 2 LB LBF 2
    converts 7 1/s CPS 7
    converts 2 DAY d 2
}

@test "each unit in the manual converts to the first of its quantity, and back" {
    sed -n '/^\.Ss Known/,/^\.El/{/^\.It/{n;p;}}' "$ROOT/man/rg-units.7" >lists
    [[ -s lists ]]
    while read -ra units; do
        for unit in "${units[@]:1}"; do
            las a 'VERS. 2.0 :' "D. :\nA.${units[0]} :" ''
            las b 'VERS. 2.0 :' "D. :\nA.$unit :" '1 7\n'
            there=$(rg-las a b | sed -n '2s/.*,//p')
            [[ $there != 7 ]] || fail "$unit is not converted"
            converts "$there" "${units[0]}" "$unit" 7
        done
    done <lists
}

@test "what is not known, or not one quantity, is never converted" {
    for pair in 'us/ft ft/s' 'ohmm mmho/m' 'psig psia' 'gapi cps' 'furlong m' 'mS/m us/m' 'mPa MPa' 'v/v ppm'; do
        las a 'VERS. 2.0 :' "D. :\nA.${pair% *} :" '1 1\n'
        las b 'VERS. 2.0 :' "D. :\nA.${pair#* } :" '1 1\n'
        ends 1 'rg-las a b' "has the unit ${pair#* } here"
    done
    converts 3 FURLONG furlong 3
}

# DTS is twice DT, and a foot is 0.3048 m.
feet_and_metres() {
    table feet 'DT[us/ft],DTS[us/ft]' 60,120 70,140 90,180
    table metres 'DT[us/m],DTS[us/m]' 250,500 280,
}

@test "units from a name, a row or the cells reach the model, and none leave its bytes alone" {
    table row x,y,unused m,s,kg 1,2,0 2,4,0 3,7,0
    table cells 'x,y[s]' '1 m,2' '2 m,4' '3 m,7'
    for file in row cells; do
        gives "rg-design -y y -x x $file | sed -n 's/; header .//g; 1p'" 'x,"bias(unit x[m]; unit y[s])",y'
    done
    rg-design cells | rg-linfit >m
    gives "sed -n 's/^# unit: //p' m" 'x[m]' 'y[s]'
    gives 'rg-summary m | grep ^Units' 'Units: x[m], y[s]'
    table bare 'x,y,unused[kg]' 1,2,0
    gives 'rg-design -y y -x x bare' x,bias,y 1,1,2
}

@test "a model converts its inputs, and its predictions to the table's target" {
    feet_and_metres
    rg-design feet | rg-linfit >m
    table wanted 'DT[us/m],DTS[us/m],pred(DTS)[us/m],filled(DTS)[us/m]' 250,500,500,500 280,,560,560
    alike 'rg-predict --fill m metres' wanted
    table wanted 'DT[us/m],pred(DTS)[us/ft]' 250,152.4 280,170.688
    alike 'cut -d, -f1 metres | rg-predict m' wanted
    table bare DT,DTS 70,140
    table wanted 'DT,DTS,pred(DTS)[us/ft]' 70,140,140 76.2,152.4,152.4 85.344,,170.688
    alike 'rg-predict m bare metres' wanted
}

@test "an interval is converted with its prediction, zero point and all" {
    table celsius 'x,T[degC]' 1,10 2,21 3,29 4,42
    table fahrenheit 'x,T[degF]' 1,50 2,69.8 3,84.2 4,107.6
    alike 'rg-design celsius | rg-linfit | rg-predict --interval - fahrenheit' \
        'rg-design fahrenheit | rg-linfit | rg-predict --interval - fahrenheit'
}

@test "effects and residuals are in the prediction's unit" {
    table celsius 'x,T[degC]' 1,10 2,21 3,29 4,42
    table fahrenheit 'x,T[degF]' 1,50 2,69.8 3,84.2 4,107.6
    alike 'rg-design celsius | rg-linfit | rg-predict --explain --influence - fahrenheit' \
        'rg-design fahrenheit | rg-linfit | rg-predict --explain --influence - fahrenheit'
}

@test "computed terms, windows and recorded definitions see the units of training" {
    awk -F, -v OFS=, 'NR == 1 { print "DT[us/ft],RHOB[g/cc],DTS"; next } { print $8, $6, $10 }' wells.csv >a
    awk -F, -v OFS=, -v OFMT=%.17g 'NR == 1 { print "DT[us/m],RHOB[kg/m3],DTS"; next } { print $1 / .3048, $2 * 1000, $3 }' a >b
    rg-design -y DTS --let D=RHOB --let V=1000/DT --let Z=V*D -x 'spline(DT,3),smooth(D,5),Z,RHOB>2.4005' a | rg-linfit >m
    alike 'rg-predict m a | sed "s/.*,//"' 'rg-predict m b | sed "s/.*,//"' 1e-9
}

@test "a renamed column keeps its unit, and one converted by hand has none" {
    feet_and_metres
    rg-design feet | rg-linfit >m
    table other 'AC[us/m]' 250
    gives 'rg-predict --let DT=AC m other | tail -n 1' 250,152.4
    gives 'rg-predict --let DT=AC*0.3048 m other | tail -n 1' 250,152.4
    ends 1 'rg-predict m other' '--alias DT=AC'
}

@test "a computed target is scored as the model has it, and --unlog converts" {
    table md 'x,K[mD]' 1,10 2,100 3,1000
    table darcy 'x,K[D]' 2,0.1
    rg-design -y 'log10(K)' md | rg-linfit >m
    gives 'rg-predict m darcy' 'x,K[D],truth(log10(K)),pred(log10(K))' 2,0.1,2,2
    gives 'rg-predict --unlog m darcy' 'x,K[D],pred(K)[D]' 2,0.1,0.1
}

@test "chained fills are in one unit, whatever their models' are" {
    feet_and_metres
    rg-design feet | rg-linfit >first
    table gamma 'GR,DTS[us/m]' 10,400 20,500
    rg-design gamma | rg-linfit >second
    table well 'DT[us/ft],GR' 70,10 ,20
    gives 'rg-predict --fill first well | rg-predict --fill second | cut -d, -f4' 'filled(DTS)[us/ft]' 140 152.4
}

@test "a velocity for a slowness, and an unknown unit, are refused by a model" {
    feet_and_metres
    rg-design feet | rg-linfit >m
    table velocity 'DT[m/s]' 70
    ends 1 'rg-predict m velocity' 'DT has the unit m/s here, but us/ft in the model' velocity --trust=units
    gives 'rg-predict --trust=units m velocity | tail -n 1' 70,140
    table odd 'DT[us/ft],DTS[ticks]' 70,1
    ends 1 'rg-predict m odd' 'DTS has the unit ticks'
}

@test "designs and partial fits in different units are refused, unless --let converts one" {
    feet_and_metres
    rg-design feet >a
    rg-design metres >b
    rg-linfit a >m
    for job in 'rg-linfit a b' 'rg-cv linfit --folds 2 a b' 'rg-predict m b' \
        '(rg-linfit --partial a; rg-linfit --partial b) | rg-linfit --merge'; do
        ends 1 "$job" 'DT has the unit us/m here, but us/ft' --trust=units
    done
    rg-design --let V=1/DT -x V feet >c
    rg-design --let V=1/DT -x V metres >d
    ends 1 'rg-linfit c d' 'DT has the unit us/m'
    rg-design --let DT=DT*0.3048 --let DTS=DTS*0.3048 metres >e
    gives 'rg-linfit e a | grep unit:' '# unit: DT[us/ft]' '# unit: DTS[us/ft]'
    gives 'rg-linfit --partial a | rg-linfit --merge | grep unit:' '# unit: DT[us/ft]' '# unit: DTS[us/ft]'
}

@test "rg-cv names its columns' units" {
    gives 'rg-las las/*.las | rg-design -y DTS -x DT --group WELL --keep DT | rg-cv linfit | sed -n 1p' \
        'WELL,DT[us/ft],fold,DTS[us/ft],pred(DTS)[us/ft]'
}

@test "a prediction is scored in its truth's unit" {
    table t 'core[%],pred(core)[v/v],low(core)[v/v],high(core)[v/v],speed[m/s]' 20,0.25,0.1,0.3,1 30,0.25,0.1,0.28,2
    rg-metrics t >scores
    near "$(cell scores rmse value)" 5
    near "$(cell scores coverage value)" 0.5
    ends 1 'rg-metrics --truth core --pred speed t' 'speed has the unit m/s here, but % in core'
}

@test "a filled curve goes into a file in the file's unit, after --let too" {
    feet_and_metres
    rg-design feet | rg-linfit >m
    las b.las 'VERS. 2.0 :' 'DEPT.M :\nDT.US/M :\nDTS.US/M :' '1 250 500\n2 280 -9\n'
    for options in '' '--let DT=DT*0.3048 --let DTS=DTS*0.3048'; do
        rg-las b.las | bash -c "rg-predict --fill $options m" | rg-las --into b.las --curve 'F=filled(DTS)' | rg-las >t
        near "$(cell t @2 'F[US/M]')" 560 1e-6
    done
}

@test "logistic shards in different units are refused" {
    table metres 'x[m],y' 1,0 2,1 3,0 4,1
    table feet 'x[ft],y' 1,0 5,1 7,0 9,1
    rg-design metres >a
    rg-design feet >b
    ends 1 "rg-logfit --map 'for shard in a b; do rg-logfit --partial --at \"\$RG_MODEL\" \$shard; done'" 'x has the unit ft'
}

@test "fractions without a unit are not taken for the percent of a model" {
    table train rate,y 0%,1 5%,2 10%,4 20%,9
    rg-design train | rg-linfit >model
    table fractions rate 0.05 0.1 0 0.2 0.15 0.125
    ends 1 'rg-predict model fractions' 'fractions:2: rate is 0.05' 'in percent' --trust=range
    ends 0 'rg-predict --trust=range model fractions'
    ends 0 "rg-predict --let 'rate=rate*100' model fractions"
    ends 0 "sed '2,\$s/\$/%/' fractions | rg-predict model"
    ends 0 '(cat fractions; echo 5) | rg-predict model'
    ends 0 'head -n 2 fractions | rg-predict model'
}

@test "a later file's column without a unit is refused if it fits only in another" {
    (echo 'DEPTH[m],DT[us/ft],y'; seq 55 110 | sed 's/.*/&,&,1/') >first
    (echo DEPTH,DT,y; seq 230 4 320 | sed 's/.*/&,&,1/') >metric
    (echo DEPTH,DT,y; seq 230 4 320 | awk '{ print $1 "," $1 / 3 ",1" }') >deeper
    (echo DEPTH,DT,y; seq 120 140 | sed 's/.*/&,&,1/') >slower
    ends 1 'rg-design first metric' 'metric: DT has no unit' '55 to 110 us/ft of first' 'DT[us/m]'
    ends 0 'rg-describe first metric' 'metric: DT has no unit'
    ends 0 'rg-design first deeper slower && rg-design --trust=units first metric && rg-design -x DEPTH first metric'
}

@test "a column without a unit is refused if it fits a model's range only in another" {
    (echo 'DEPTH[m],DT[us/ft],RHOB[g/cc],y'; seq 55 110 | awk '{ print 9 * $1 + NR % 5 "," $1 "," 2 + NR % 7 / 10 "," NR % 3 }') >first
    (echo DEPTH,DT,RHOB; seq 230 4 320 | awk '{ print 9 * $1 "," $1 ",2.3" }') >metric
    for term in DT 'log10(DT)' 'spline(DT,3)' 'winsor(DT)' 'impute(DT)'; do
        rg-design -y y -x "$term" first | rg-linfit >m
        ends 1 'rg-predict m metric' 'DT has no unit' 'of the model' 'DT[us/m]'
    done
    ends 0 "sed '1s|DT|DT[us/m]|' metric | rg-predict m && rg-predict --let DT=DT*0.3048 m metric"
    rg-design -y y -x DEPTH,RHOB first | rg-linfit >m
    ends 0 'rg-predict m metric'
    ends 1 "sed 's/2\.3$/2300/' metric | rg-predict m" kg/m3
}
