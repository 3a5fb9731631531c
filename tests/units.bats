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

# The wanted values follow from the definitions of the foot, the pound and the gallon.
@test "each quantity is converted by its definition" {
    converts 100 US/F us/m 328.083989501
    converts 10000 FT/S km/s 3.048
    converts 10 LB/GAL G/C3 1.19826427317
    converts 62.4 lb/ft3 K/M3 999.552114535
    converts 25 PU VOL/VOL 0.25
    converts 2 % ppm 20000
    converts 8.5 INCHES MM 215.9
    converts 1200 0.1in F 10
    converts 5000 PSI MPa 34.4737864658
    converts 100 psig barg 6.89475729317
    converts -40 DEGC F -40
    converts 300 K degF 80.33
    converts 100 ohm.cm OHMM 1
    converts 2 S/m MMHO/M 2000
    converts 2 D mD 2000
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
