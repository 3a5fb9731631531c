# Compares four recipes for net pay on the same folds, and ends in one page to send: out/report.md.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
export PATH := $(abspath ../../bin):$(PATH)

DATA := ../logs.csv
RECIPES := gamma linear products splines
gamma := GR
linear := GR,RHOB,log10(RT)
products := pairs(GR,RHOB,log10(RT))
splines := spline(GR,3),spline(RHOB,3),spline(log10(RT),3)

TABLES := recipes scores best margins cutoff
PICTURES := crossplot roc calibration resistivity

# Each line of the template that starts with "include" is replaced by that file.
out/report.md: template.md $(TABLES:%=out/%.md) $(PICTURES:%=out/%.svg)
	awk '$$1 == "include" { system("cat out/" $$2); next } { print }' $< > $@

# Folds do not depend on the predictors, so every recipe gets the same ones.
$(RECIPES:%=out/%): out/%: $(DATA) Makefile | out
	rg-design -y pay -x '$($*)' $< | rg-cv logfit --folds 10 > $@

out/winner: $(RECIPES:%=out/%)
	cd out && rg-metrics --compare $(RECIPES) | awk -f ../../best.awk > $(@F)

WINNER = $(file <out/winner)

out/pay.model: $(DATA) out/winner
	rg-design -y pay -x '$($(WINNER))' $< | rg-logfit > $@

out/recipes.md: Makefile | out
	printf -- '- **%s**: `%s`\n' $(foreach recipe,$(RECIPES),$(recipe) '$($(recipe))') > $@

out/best.md: out/winner
	echo 'The best recipe is **$(WINNER)**, and the rest of this page is about it.' > $@

# The winner stands first, so that the others are measured against it.
out/scores.md: out/winner
	cd out && rg-metrics --markdown --compare $(WINNER) $(filter-out $(WINNER),$(RECIPES)) \
		-m n,accuracy,roc_auc,log_loss,loss_difference,loss_difference_error > $(@F)

out/margins.md: out/pay.model $(DATA)
	rg-margins --markdown $^ > $@

out/cutoff.md: out/winner
	rg-metrics --markdown --pick 'cost=3*fn+fp' -m tp,fp,fn,tn,recall,precision,threshold out/$(WINNER) > $@

out/crossplot.svg: $(DATA) | out
	rg-plot scatter -x RHOB -y RT:log --by 'cat(pay)' -o $@ $<

out/roc.svg: $(RECIPES:%=out/%)
	rg-plot roc -o $@ $^

out/calibration.svg: out/winner
	rg-plot calibration -o $@ out/$(WINNER)

out/resistivity.svg: out/pay.model $(DATA)
	rg-margins --at RT=2,3,5,10,20 $^ | rg-plot estimates --title 'Probability of pay' -o $@

out:
	mkdir -p $@
