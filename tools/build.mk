# The front of the build: hands make's variables on as plain text, and defines the project's own targets.
# Compiling is left to a second make (tools/make/), which runs under a lock and on all cores.

MAKEFLAGS += --no-builtin-rules --no-print-directory

# Not `?=`: conda's compilers put an unrelated BUILD in the environment.
BUILD := build

quote = '$(subst ','\'',$1)'

# Make expands a command-line variable when it exports it, so `$(value)` takes its text under another name. Only the
# command line counts, because names such as FILE and TIMEOUT turn up in environments by accident.
OPTIONS := FILE ARGS NVCCFLAGS COST BACKEND GPU GPUS PREFIX JSON SEED SHRINK TIMEOUT AGAINST DAP SKIP ONLY FILTER FILES \
    COURSE SOLUTIONS NAME EXERCISES POINTS DUE LATE SUBMISSIONS OUT ROSTER GRADEBOOK COLUMN TIMES SANDBOX JOBS SLURM SBATCH PLATFORM \
    PROMPT TOKENS MODEL KINDS FROM VARIANTS
MAKEOVERRIDES :=

define forward_option
ifeq ($$(origin $1),command line)
unexport $1
export WARPWISE_OPT_$1 := $$(value $1)
else
unexport WARPWISE_OPT_$1
endif
endef
$(foreach option,$(OPTIONS),$(eval $(call forward_option,$(option))))

export WARPWISE_ROOT := $(CURDIR)

BUILD_DIR := $(call quote,$(value BUILD))
WARPWISE := $(BUILD_DIR)/bin/warpwise
WARPWISE_CLASS := $(BUILD_DIR)/bin/warpwise-class

#   make setup               find or fetch the compilers and libraries
#   make test                the project's quick tests (ONLY=suite, FILTER=name)
#   make test-slow           the rest of them
#   make test-gpu            those that need a GPU
#   make bench               measure the figures in docs/speed.md
#   make lint                run the linters (FILES=)
#   make format              rewrite files in the project's format
#   make package             what make install installs, as an archive
#   make clean               delete what was built
.PHONY: setup tools sim cli debugger classroom submitter test test-slow test-gpu bench lint format book install package clean update

setup tools sim cli debugger classroom submitter:
	@bash tools/make/build.sh $(BUILD_DIR) $@

test:
	@bash tools/make/test.sh $(BUILD_DIR) quick

test-slow:
	@bash tools/make/test.sh $(BUILD_DIR) slow

test-gpu:
	@bash tools/make/test.sh $(BUILD_DIR) gpu

bench:
	@bash bench/run.sh $(BUILD_DIR)

lint format:
	@bash tools/make/lint.sh $(BUILD_DIR) $@

book:
	@bash tools/make/book.sh $(BUILD_DIR)

install package:
	@bash tools/make/install.sh $(BUILD_DIR) $@

update:
	@bash tools/make/update.sh

clean:
	@bash tools/make/clean.sh $(BUILD_DIR)
