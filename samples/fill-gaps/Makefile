# Fills the gaps in the shear sonic of four LAS wells, and says how far to trust the result:
# each well is also predicted by a model that has not seen it.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

WELLS := $(wildcard ../las/*.las)
TERMS := -y DTS -x 'GR,NPHI,RHOB,poly(DT,2),log10(RT)'

all: out/blind-scores.csv out/track.svg $(WELLS:../las/%=out/%)

out/wells.csv: $(WELLS) | out
	rg-las $^ > $@

out/dts.model: out/wells.csv
	rg-design $(TERMS) $< | rg-linfit > $@

out/blind-scores.csv: out/wells.csv
	rg-design $(TERMS) --group WELL $< | rg-cv linfit | rg-metrics --by WELL > $@

out/filled.csv: out/dts.model out/wells.csv
	rg-predict --fill $^ > $@

out/track.svg: out/filled.csv
	rg-plot track -x DEPTH --title 'Shear sonic, us/ft (made-up wells)' -o $@ $<

out/%.las: ../las/%.las out/filled.csv
	rg-las --into $^ --curve 'DTS_F=filled(DTS)' > $@

out:
	mkdir -p $@
