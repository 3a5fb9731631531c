# Two relations with their 95% intervals: the dry bulk modulus from porosity, shale and depth,
# which is linear in its logarithm; and depth from two-way time, which starts at the origin.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

all: out/kdry.txt out/kdry.svg out/depth.txt out/depth.svg

out/kdry.model: ../cores.csv | out
	rg-design -y 'log(KDRY)' -x PHI,VSH,DEPTH $< | rg-linfit > $@

out/kdry.csv: out/kdry.model ../cores.csv
	rg-predict --unlog --interval $^ > $@

out/kdry.svg: out/kdry.csv
	rg-plot fit --title 'Dry bulk modulus, GPa' -o $@ $<

out/depth.model: ../checkshots.csv | out
	rg-design -y DEPTH -x 'poly(TWT,3)' $< | rg-linfit --no-bias > $@

out/depth.csv: out/depth.model ../checkshots.csv
	rg-predict --interval $^ > $@

out/depth.svg: out/depth.csv
	rg-plot fit -x TWT --title 'Depth in m, from two-way time in s' -o $@ $<

out/%.txt: out/%.model
	rg-summary $< > $@

out:
	mkdir -p $@
