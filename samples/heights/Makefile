# Why classes get a sigmoid: with few tall people, a straight line calls three of the five men
# short. And why Newton is the default: it ends in a few steps, where descent has hardly begun.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

HEIGHTS := ../heights_imbalanced.csv

all: out/line-scores.csv out/sigmoid-scores.csv out/fits.svg out/losses.svg

out/design.csv: $(HEIGHTS) | out
	rg-design $< > $@

out/line: out/design.csv
	rg-linfit $< | rg-predict - $(HEIGHTS) > $@

out/sigmoid: out/design.csv
	rg-logfit $< | rg-predict - $(HEIGHTS) > $@

out/%-scores.csv: out/%
	rg-metrics --threshold 0.5 $< > $@

out/fits.svg: out/line out/sigmoid
	rg-plot fit -x height -o $@ $^

# The heights are separated, so Newton's method finds that out and goes on to Firth's fit.
out/newton: out/design.csv
	rg-logfit --trace $@ $< > $@.model

out/descent: out/design.csv
	rg-logfit --solver gd --rate 0.0001 --iters 100000 --trace $@ $< > $@.model

out/losses.svg: out/descent out/newton
	rg-plot trace -o $@ $^

out:
	mkdir -p $@
