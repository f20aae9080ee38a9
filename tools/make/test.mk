# Runs the tests that test.sh chose: a job for each of the Bats SCRIPTS, and SHARDS jobs for each of the Catch2 PROGRAMS.
# A job writes how many of its tests passed, failed and were skipped, and shows its log unless all of them passed.

SHELL := bash
unexport RESULTS SCRIPTS PROGRAMS SHARDS

shard_indexes := $(shell seq 0 $$(($(SHARDS) - 1)))

# The scripts come first because they are the longest jobs.
.PHONY: all
all: $(SCRIPTS:%=$(RESULTS)/%.counts) $(foreach name,$(PROGRAMS),$(shard_indexes:%=$(RESULTS)/$(name)/%.shard.counts))

# Tests start makes of their own. Some also press Ctrl-C, which a run that was started in the background would ignore.
start = mkdir -p $(@D); env --unset MAKEFLAGS --unset MFLAGS --unset MAKELEVEL --default-signal=INT

# $(call record,COMMAND): COMMAND prints the counts. A job that crashed, or left no counts, is a failure too.
define record
status=$$?; read -r passed failed skipped < <($1); \
if [[ -z $$passed ]] || ((status != 0 && failed == 0)); then \
    failed=1; echo "$* ended early, with status $$status." >> $@.log; \
fi; \
((failed + skipped == 0)) || cat $@.log; \
echo $$((passed)) $$((failed)) $$((skipped)) > $@
endef

count_tap = awk '/^ok .* \# skip/ { s++; next } /^ok / { p++ } /^not ok / { f++ } END { print p + 0, f + 0, s + 0 }' $@.log
$(RESULTS)/%.bats.counts:
	$(start) timeout --foreground --verbose --kill-after 1m 30m .deps/bats/bin/bats --tap --print-output-on-failure \
	    --filter "$$WARPWISE_BATS_FILTER" $*.bats &> $@.log; $(call record,$(count_tap))

# Neighbouring cases stay together, so that a lesson's programs find their headers still precompiled in the cache.
count_xml = sed -nE 's/.*<OverallResultsCases successes="([0-9]+)" failures="([0-9]+)".* skips="([0-9]+)".*/\1 \2 \3/p' $@.xml
$(RESULTS)/%.shard.counts:
	$(start) "$$WARPWISE_BUILD/tests/$(*D)" "$$WARPWISE_SPEC_$(*D)" --order decl --shard-index $(*F) \
	    --shard-count $(SHARDS) --allow-running-no-tests --reporter console --reporter xml::out=$@.xml &> $@.log; \
	    $(call record,$(count_xml))
