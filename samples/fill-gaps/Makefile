# Fills the gaps in the shear sonic of four LAS wells, and says how far to trust the result.
# Each well is predicted by a model that has not seen it. Those predictions choose among three
# recipes, and show how often the 95% interval holds in a new well.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

WELLS := $(wildcard ../las/*.las)

# The last recipe clips each log, so that a washout in a new well cannot run away with the
# prediction, and adds its mean over the neighbouring rows of its own well, also clipped.
LOGS := GR NPHI RHOB DT log10(RT)
RECIPES := sonic logs smoothed
sonic := -x DT
logs := $(foreach log,$(LOGS),-x '$(log)')
smoothed := -x 'winsor(DT)^2' $(foreach log,$(LOGS),-x 'winsor($(log)),winsor(smooth($(log),21))')
DESIGN := rg-design -y DTS --group WELL

all: out/blind-scores.csv out/track.svg $(WELLS:../las/%=out/%)

out/wells.csv: $(WELLS) | out
	rg-las $^ > $@

$(RECIPES:%=out/%): out/%: out/wells.csv
	$(DESIGN) $($*) $< | rg-cv linfit --interval > $@

out/comparison.csv: $(RECIPES:%=out/%)
	cd out && rg-metrics --compare $(RECIPES) > $(@F)

out/winner: out/comparison.csv
	awk -f ../best.awk $< > $@

WINNER = $(file <out/winner)

out/blind-scores.csv: out/winner
	rg-metrics --by WELL -m n,rmse,r2,coverage out/$(WINNER) | tee $@

# With a group, the model knows its error in a new well, and its intervals use that.
out/dts.model: out/wells.csv out/winner
	$(DESIGN) $($(WINNER)) $< | rg-linfit > $@

out/filled.csv: out/dts.model out/wells.csv
	rg-predict --fill --tie --interval $^ > $@

out/track.svg: out/filled.csv
	rg-plot track -x DEPTH --track GR:0:150 --title 'Shear sonic (made-up wells)' -o $@ $<

out/%.las: ../las/%.las out/filled.csv
	rg-las --into $^ --curve 'DTS_F=filled(DTS)' > $@

out:
	mkdir -p $@
