# Classifies net pay. The penalty and the threshold are chosen by cross-validation on the train
# part alone; the test part is only the gate.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

PENALTIES := 0.0001 0.001 0.01 0.1
TERMS := -y pay -x 'GR,RHOB,NPHI,DT,log10(RT)'

all: out/test-scores.csv out/pr.svg

out/train.csv out/test.csv: out/%.csv: ../logs.csv | out
	rg-split --part $* --test 0.3 $< > $@

$(PENALTIES:%=out/ridge-%): out/ridge-%: out/train.csv
	rg-design $(TERMS) $< | rg-cv logfit --l2 $* > $@

out/penalty: $(PENALTIES:%=out/ridge-%)
	for l2 in $(PENALTIES); do echo "$$(rg-metrics -m log_loss out/ridge-$$l2) $$l2"; done \
		| LC_ALL=C sort -g | sed -n '1s/.* //p' > $@

out/threshold: out/penalty
	rg-metrics --pick 'precision>=0.9' -m threshold out/ridge-$$(cat $<) > $@

out/pay.model: out/train.csv out/penalty
	rg-design $(TERMS) $< | rg-logfit --l2 $$(cat out/penalty) > $@

out/test-scores.csv: out/pay.model out/test.csv out/threshold
	rg-predict --threshold $$(cat out/threshold) out/pay.model out/test.csv \
		| rg-metrics --require 'precision>=0.85' --require 'recall>=0.6' > $@

out/pr.svg: $(PENALTIES:%=out/ridge-%)
	rg-plot pr -o $@ $^

out:
	mkdir -p $@
