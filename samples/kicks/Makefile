# Detects kicks while drilling. A missed kick costs far more than a false alarm, so the threshold
# is the highest that catches 95% of the kick minutes in runs that the model has not seen.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

TERMS := -y kick -x 'FLOW_OUT-FLOW_IN,PIT_GAIN,SPP,ROP'

all: out/alarms.csv out/confusion.svg out/roc.svg

out/blind.csv: ../drilling.csv | out
	rg-design $(TERMS) --group RUN $< | rg-cv logfit > $@

out/threshold: out/blind.csv
	rg-metrics --pick 'recall>=0.95' -m threshold $< > $@

out/kick.model: ../drilling.csv | out
	rg-design $(TERMS) $< | rg-logfit > $@

# On the rig: tail -n +1 -f drilling.csv | rg-predict --threshold ... kick.model
out/alarms.csv: out/kick.model ../drilling.csv out/threshold
	rg-predict --threshold $$(cat out/threshold) out/kick.model ../drilling.csv > $@

out/confusion.svg: out/blind.csv out/threshold
	rg-plot confusion --threshold $$(cat out/threshold) -o $@ $<

out/roc.svg: out/blind.csv
	rg-plot roc --by RUN -o $@ $<

out:
	mkdir -p $@
