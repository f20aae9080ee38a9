# Warpwise. Type `make` to see where you are and what to do next.
#
#   make run-08              build and run the program of lesson 08
#   make check-08            grade your answer to exercise 08 (FILE=path grades another file)
#   make check               grade every exercise
#   make run FILE=any.cu     build and run any CUDA program (ARGS=, NVCCFLAGS=, COST=1)
#   make doctor              say what was found on this machine, and what to do about it
#
# The first command sets everything up inside this folder: see docs/setup.md.

include tools/build.mk

.DEFAULT_GOAL := status
.PHONY: status run check doctor

status run check doctor: tools
	@$(WARPWISE) $@

run-%: tools
	@$(WARPWISE) run $(call quote,$*)

check-%: tools
	@$(WARPWISE) check $(call quote,$*)
