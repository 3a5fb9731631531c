# A field study from LAS to LAS. Three vendors logged three wells, each under its own names and in
# its own units; the core is in feet and the tops in metres. The shear sonic is filled, porosity and
# permeability are calibrated to the core, and each well gets the new curves in its own units.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

WELLS := $(sort $(wildcard *.las))
ALIASES := --alias DEPTH=DEPT --alias RHOB=RHOZ,DEN --alias NPHI=TNPH,NEU \
	--alias DT=DTCO,AC --alias DTS=DTSM,ACS --alias RT=ILD,RDEP

# Each model has a target, and two recipes to choose from.
MODELS := shear porosity permeability
shear.simple := -y DTS -x DT,GR
shear.rich := -y DTS -x 'poly(DT,2),winsor(GR),DT*winsor(GR)'
porosity.simple := -y CPOR -x RHOB
porosity.rich := -y CPOR -x RHOB,NPHI
permeability.simple := -y 'log10(KAIR)' -x RHOB
permeability.rich := -y 'log10(KAIR)' -x 'RHOB,winsor(GR)'
RECIPES := $(MODELS:=.simple) $(MODELS:=.rich)

all: $(MODELS:%=out/%-scores.csv) out/shear.svg out/core.svg out/porosity.svg $(WELLS:%=out/%)

# One table, in the first well's units. Each plug goes to the sample that is nearest to it.
out/logs.csv: $(WELLS) tops.csv core.csv | out
	rg-las $(ALIASES) $(WELLS) \
		| rg-join --on DEPTH=top --by WELL --match before tops.csv \
		| rg-join --on DEPTH=Depth --by WELL=Well --within 0.125m core.csv > $@

# Each well is predicted by a model that has not seen it, and the recipe that does better wins.
$(RECIPES:%=out/%): out/%: out/logs.csv
	rg-design $($*) --group WELL $< | rg-cv linfit --interval > $@

out/%-comparison.csv: out/%.simple out/%.rich
	cd out && rg-metrics --compare $(^F) > $(@F)

out/%.winner: out/%-comparison.csv
	awk -f ../best.awk $< > $@

# The coverage says how often the 95% interval held in each of those wells.
out/%-scores.csv: out/%.winner
	rg-metrics --by WELL -m n,rmse,r2,coverage out/$(file <$<) | tee $@

out/%.model: out/%.winner out/logs.csv
	rg-design $($(file <$<)) --group WELL out/logs.csv | rg-linfit > $@

out/shear.csv: out/shear.model out/logs.csv
	rg-predict --fill --tie $^ > $@

out/field.csv: out/shear.csv out/porosity.model out/permeability.model
	rg-predict --interval out/porosity.model $< | rg-predict --unlog out/permeability.model > $@

out/shear.svg: out/shear.csv
	rg-plot track -x DEPTH --track ZONE --track GR:0:150 --track RT:log \
		--title 'Shear sonic, with tied fills (made-up wells)' -o $@ $<

out/core.svg: out/field.csv
	rg-plot track -x DEPTH --pred 'pred(CPOR)' --track ZONE --track CPOR:0:40 \
		--track 'KAIR,pred(KAIR):log:0.01:10000' \
		--title 'Logs calibrated to core (made-up wells)' -o $@ $<

out/porosity.svg: out/porosity.winner
	rg-plot fit --by WELL --title 'Porosity in blind wells (made up)' -o $@ out/$(file <$<)

out/%.las: %.las out/field.csv
	rg-las $(ALIASES) --into $^ --curve 'DTS_F=filled(DTS)' --curve 'PHIE.v/v=pred(CPOR)' \
		--curve 'PERM=pred(KAIR)' > $@

out:
	mkdir -p $@

.SECONDARY:
