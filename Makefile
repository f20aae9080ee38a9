# Warpwise. Type `make` to see where you are and what to do next.
#
#   make watch               the way through the course: grades each time you save
#   make next                name the first unsolved exercise
#   make progress            list the exercises, and how each stands
#   make run-08              build and run the program of lesson 08
#   make check-08            grade your answer to exercise 08 (FILE=path grades another file)
#   make check               grade every exercise
#   make see-08              a page that shows what each thread of your answer did (or: make see FILE=any.cu)
#   make debug-08            step through the trial that failed (or: make debug FILE=any.cu)
#   make profile-28          how long each launch would take, and why (or: make profile FILE=any.cu)
#   make hint-08             the next hint
#   make quiz-08             the lesson's self-test
#   make solution-08         the answer, explained
#   make reset-08            the skeleton again; a copy of your file is kept
#   make run FILE=any.cu     build and run any CUDA program (FILE="a.cu b.cpp", ARGS=, NVCCFLAGS=, COST=1, GPU=t4)
#   make generate PROMPT=    a real language model writes on, with your kernels of exercise 55 (TOKENS=, MODEL=, FILE=)
#   make submit NAME=        pack your answers to an assignment into a zip
#   make book                the course as a web site, in build/book (SOLUTIONS=0 or 1: without or with the answers)
#   make doctor              say what was found on this machine, and what to do about it
#   make update              take a newer version of the course, and keep your answers
#   make install PREFIX=dir  warpwise and warpwise-nvcc, for your own projects: see docs/projects.md
#   make help                this list, and the targets for instructors and developers
#
# The first command sets everything up inside this folder: see docs/setup.md.

include tools/build.mk

.DEFAULT_GOAL := status
# The tools, and each answer under the name that its exercise has now.
.PHONY: course
course: tools
	@bash tools/make/carry_answers.sh

.PHONY: status next progress watch run check see profile hint quiz solution reset doctor

status next progress watch run check see profile hint quiz solution reset doctor: course
	@$(WARPWISE) $@

run-%: course
	@$(WARPWISE) run $(call quote,$*)

check-%: course
	@$(WARPWISE) check $(call quote,$*)

see-%: course
	@$(WARPWISE) see $(call quote,$*)

.PHONY: debug
debug: course debugger
	@exec $(WARPWISE) debug

debug-%: course debugger
	@exec $(WARPWISE) debug $(call quote,$*)

profile-%: course
	@$(WARPWISE) profile $(call quote,$*)

hint-%: course
	@$(WARPWISE) hint $(call quote,$*)

quiz-%: course
	@$(WARPWISE) quiz $(call quote,$*)

solution-%: course
	@$(WARPWISE) solution $(call quote,$*)

reset-%: course
	@$(WARPWISE) reset $(call quote,$*)

.PHONY: generate
generate:
	@bash tools/make/generate.sh $(BUILD_DIR)

.PHONY: submit
submit:
	@bash tools/make/submit.sh $(BUILD_DIR)

.PHONY: help
help:
	@sed -n 's/^#   make/make/p' Makefile tools/build.mk

# For instructors: see docs/instructors.md.
#   make assign NAME=        a bundle of exercises to hand out
#   make new-exercise NAME=  the files of an exercise of your own (FROM=folder: of a lab that you have)
#   make self-check NAME=    say what is wrong or weak in such an exercise
#   make grade NAME=         marks for a class's submissions
#   make gradescope NAME=    an autograder for Gradescope
#   make classroom50 NAME=   an autograder for Classroom 50
#   make autograde           what those autograders run
.PHONY: assign new-exercise self-check grade gradescope classroom50 autograde
assign new-exercise self-check grade gradescope classroom50 autograde: classroom
	@$(WARPWISE_CLASS) $@
