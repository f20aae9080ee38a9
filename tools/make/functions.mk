# Small functions that the build and the linters share.

# $(call files_under,FOLDERS,PATTERN): a wildcard that descends.
files_under = $(if $1,$(wildcard $(addsuffix /$2,$1)) $(call files_under,$(call folders_in,$1),$2))
folders_in = $(patsubst %/.,%,$(wildcard $(addsuffix /*/.,$1)))

unique = $(if $1,$(firstword $1) $(call unique,$(filter-out $(firstword $1),$1)))

same = $(and $(findstring $1,$2),$(findstring $2,$1))

# $(call record,NAME,TEXT): the name of a file that is rewritten only when TEXT changes. Make compares the times of
# files, and this gives a time to something that has none, such as a list of flags.
record = $(call update_file,$(BUILD)/records/$1,$(strip $1: $2))$(BUILD)/records/$1
update_file = $(if $(call same,$(strip $(file <$1)),$2),,$(file >$1,$2))

# The first line of a recipe. run_make in common.sh turns what it prints into progress.
step = @echo 'step: $1' && mkdir -p $(@D)
