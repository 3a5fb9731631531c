# Fills the gaps in the shear sonic of four LAS wells, and says how far to trust the result:
# each well is also predicted by a model that has not seen it.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

WELLS := $(wildcard ../las/*.las)

# Each log is clipped, so that a washout in a new well cannot run away with the prediction, and
# comes with its mean over the neighbouring rows of its own well.
LOGS := GR NPHI RHOB DT log10(RT)
TERMS := -y DTS --group WELL -x 'winsor(DT)^2' \
	$(foreach log,$(LOGS),-x 'winsor($(log)),smooth(winsor($(log)),21)')

all: out/blind-scores.csv out/track.svg $(WELLS:../las/%=out/%)

out/wells.csv: $(WELLS) | out
	rg-las $^ > $@

out/dts.model: out/wells.csv
	rg-design $(TERMS) $< | rg-linfit > $@

out/blind-scores.csv: out/wells.csv
	rg-design $(TERMS) $< | rg-cv linfit | rg-metrics --by WELL > $@

out/filled.csv: out/dts.model out/wells.csv
	rg-predict --fill --tie $^ > $@

out/track.svg: out/filled.csv
	rg-plot track -x DEPTH --track GR:0:150 --title 'Shear sonic (made-up wells)' -o $@ $<

out/%.las: ../las/%.las out/filled.csv
	rg-las --into $^ --curve 'DTS_F=filled(DTS)' > $@

out:
	mkdir -p $@
