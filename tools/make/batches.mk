# A student waits for the first build, and most of a small file's time goes on headers and templates that its neighbours
# need too. So most sources are compiled in batches, each as one translation unit, and linted in the same batches.
# UNITY=0 compiles each source alone, which is quicker after an edit.
#
# The files of a batch share their private names, so each name must be unique there. A batch is linked whole, and takes
# the flags of its first source.

BATCHES :=
BATCHED :=

sources_named = $(call unique,$(wildcard $(1:%=tools/%.cpp)))

# $(call batch,NAME,PATTERNS[,EXCEPT]): the sources under tools/ that match, and that no earlier batch has taken.
batch = $(eval $(call define_batch,$1,$(filter-out $(BATCHED) $(call sources_named,$3),$(call sources_named,$2))))
define define_batch
BATCHES += $(if $2,$1)
BATCHED += $2
SOURCES_OF_$1 := $2
endef

# $(call simulator_batch,NAME,PATTERNS[,EXCEPT]): the same under tools/simulator/.
simulator_batch = $(call batch,$1,$(2:%=simulator/%),$(3:%=simulator/%))
RARELY_RUN := checkers/bounds checkers/finding checkers/layout checkers/wording checkers/race_wording \
    checkers/misuse checkers/transfer_wording machine/image machine/loops \
    $(addprefix isa/,addresses assemble builder cluster device_runtime fragments frame inlining lower mnemonic promotion \
    synchronisation table translate value_flow)

ifneq ($(UNITY),0)
# The linker keeps the first copy of an inline function, so the fully optimised batches come first.
$(call simulator_batch,checkers,checkers/*,$(RARELY_RUN))
$(call simulator_batch,machine,machine/*,$(RARELY_RUN))
$(call simulator_batch,isa,isa/*,$(RARELY_RUN))
$(call simulator_batch,loader,ptx/* ir/* $(RARELY_RUN))
$(call simulator_batch,timing,timing/*)
$(call simulator_batch,engine,engine/*,engine/dispatch engine/timeline_json)
$(call simulator_batch,api,engine/dispatch engine/api/* checkers/trace/* engine/timeline_json)
$(call simulator_batch,process,engine/process/*,engine/process/main)
$(call simulator_batch,engine-main,engine/process/main)
$(call simulator_batch,blas,engine/blas/*)
$(call simulator_batch,device,device/*)
$(call simulator_batch,protocol,protocol/*)

# These two replace functions of libc that their neighbours call.
$(call simulator_batch,client,client/*,client/host_heap client/clocks)
$(call simulator_batch,driver,client/driver/*)
$(call simulator_batch,libraries,client/libraries/*)
$(call simulator_batch,heap,client/host_heap client/clocks)

# No batch should need much more than the 900 MB that common.sh allows a job.
$(call batch,course,grader/course/* base/markdown base/toml_table)
AROUND_NVCC := build_cache compiler diagnostics entry_points nvcc_plan passes toolbox
$(call batch,compiler,base/* base/sandbox/* $(AROUND_NVCC:%=grader/%))
$(call batch,grader,grader/*)
$(call batch,profile,grader/profile/*)
$(call batch,cli,cli/*)
$(call batch,nvcc,cli/nvcc/*)
$(call batch,trial,grader/trial/*)

$(foreach name,symbols agent session front,$(call batch,$(name),debugger/$(name)/*))

# make generate: what reads JSON, what computes, and its two main functions.
$(call batch,model-files,$(addprefix cli/generate/,characters safetensors tokenizer))
$(call batch,model,$(addprefix cli/generate/,reference gpt2))
$(call batch,tokenize,cli/generate/tokenize_main)
$(call batch,generate,cli/generate/*)

# Batches of one, so that a student's build needs no precompiled header.
$(call batch,fmt,$(FMT_SOURCE:tools/%.cpp=%))
$(foreach child,caller launcher probe,$(call batch,$(child),grader/trial/children/$(child)))

# The instructor's programs, but for the files that make submit shares with them.
IN_SUBMITTER := $(addprefix classroom/assignment/,answer_pack location zip_writer)
$(call batch,assignment,classroom/assignment/* classroom/bundle/*,$(IN_SUBMITTER))
$(call batch,people,classroom/* classroom/people/* classroom/time/*)
$(foreach name,download gradebook grading platforms variants authoring copies,$(call batch,$(name),classroom/$(name)/*))
$(call batch,class,cli/class/*)

# $(call test_batch,SUITE[,EXCEPT])
test_batch = $(eval $(call define_batch,tests-$1,$(filter-out $(2:%=tests/$1/%.cpp),$(wildcard tests/$1/*.cpp))))
$(foreach suite,classroom course debugger loop mutants,$(call test_batch,$(suite)))
# pattern_test uses the names of the trial library, which clash with the grader's.
$(call test_batch,grader,pattern_test)
endif
