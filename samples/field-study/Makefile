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

MODELS := shear porosity permeability
shear := -y DTS -x 'poly(DT,2),winsor(GR),DT*winsor(GR)'
porosity := -y CPOR -x RHOB,NPHI
permeability := -y 'log10(KAIR)' -x 'RHOB,winsor(GR)'

all: $(MODELS:%=out/%-scores.csv) out/shear.svg out/core.svg out/porosity.svg $(WELLS:%=out/%)

# One table, in the first well's units. Each plug goes to the sample that is nearest to it.
out/logs.csv: $(WELLS) tops.csv core.csv | out
	rg-las $(ALIASES) $(WELLS) \
		| rg-join --on DEPTH=top --by WELL --match before tops.csv \
		| rg-join --on DEPTH=Depth --by WELL=Well --within 0.125m core.csv > $@

out/%.model: out/logs.csv
	rg-design $($*) $< | rg-linfit > $@

# Each well is predicted by a model that has not seen it.
out/%-blind.csv: out/logs.csv
	rg-design $($*) --group WELL $< | rg-cv linfit > $@

out/%-scores.csv: out/%-blind.csv
	rg-metrics --by WELL $< > $@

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

out/porosity.svg: out/porosity-blind.csv
	rg-plot fit --title 'Porosity in blind wells (made up)' -o $@ $<

out/%.las: %.las out/field.csv
	rg-las $(ALIASES) --into $^ --curve 'DTS_F=filled(DTS)' --curve 'PHIE.v/v=pred(CPOR)' \
		--curve 'PERM=pred(KAIR)' > $@

out:
	mkdir -p $@

.SECONDARY:
