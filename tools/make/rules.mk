# The functions and pattern rules that compile.mk and each module.mk are written with.
# Every output is written under another name and then moved, so an interrupted build leaves no half file, and a
# program that is running keeps the one it opened.

include tools/make/functions.mk
include tools/make/batches.mk

# $(call objects_of,SOURCES): the batches that have any of them, then an object for each of the rest.
objects_of = $(foreach name,$(BATCHES),$(if $(filter $1,$(SOURCES_OF_$(name))),$(BUILD)/obj/batches/$(name).o)) \
    $(call own_objects_of,$(filter-out $(BATCHED),$1))
own_objects_of = $(patsubst %.cpp,$(BUILD)/obj/%.o,$1)
objects_in = $(call objects_of,$(wildcard $(addsuffix /*.cpp,$1)))
objects_under = $(call objects_of,$(call files_under,$1,*.cpp))

# $(call inputs,NAME,OBJECTS): the prerequisites of a link, which must also happen again when a source is deleted.
inputs = $2 $(call record,$1.inputs,$2 $(BASE_LIBS) $(FMT_LIBS))

# What make lint needs of SOURCES.
.PHONY: objects
objects: $(call objects_of,$(SOURCES)) ;

FMT_OBJECT := $(call objects_of,$(FMT_SOURCE))

# $(call link,FLAGS) and $(archive) are whole recipes.
define link
$(call step,$(@F))
@$(CXX) $(EXTRA_CXXFLAGS) -o $@.tmp $(filter %.o,$^) $(filter %.a,$^) $1 $(BASE_LIBS) $(FMT_LIBS) -pthread -ldl
@mv -f $@.tmp $@
endef

define archive
$(call step,$(@F))
@rm -f $@.tmp && $(AR) qcs $@.tmp $(filter %.o,$^)
@mv -f $@.tmp $@
endef

flags_record = $(call record,$(subst /,-,$(call parent,$1)).flags,$(TOOLCHAIN_ID) $(call compile_flags,$1))

# A precompiled header serves only its own level of optimisation, so there is one for each, with a folder's flags.
precompiled = $(BUILD)/precompiled/$(firstword $(call folder_flags,$1))/precompiled.h
FOLDER_AT-O0 := tools
FOLDER_AT-O1 := tools/simulator/engine
FOLDER_AT-O3 := tools/simulator/machine

# Warnings are kept beside the object, where `make lint` fails on them. Nobody else sees them.
.SECONDEXPANSION:
$(BUILD)/obj/%.o: %.cpp $$(call flags_record,$$*) $$(call precompiled,$$*).gch
	$(call step,$<)
	@$(CXX) $(call compile_flags,$*) -include $(call precompiled,$*) -MMD -MP -MT $@ -MF $@.deps -c $< \
	    -o $@.tmp 2> $(@:.o=.warnings) || { cat $(@:.o=.warnings) >&2; exit 1; }
	@mv -f $@.deps $(@:.o=.d) && mv -f $@.tmp $@

# A batch reads its headers once anyway. Its sources look like headers to GCC, which would warn of their private types.
# -MP lets every file be deleted but the first, which gets its empty rule from the echo.
batch_flags = $(call compile_flags,$(basename $(firstword $(SOURCES_OF_$1)))) -Wno-subobject-linkage \
    $(SOURCES_OF_$1:%=-include %)
$(BATCHES:%=$(BUILD)/obj/batches/%.o): $(BUILD)/obj/batches/%.o: $$(SOURCES_OF_$$*) \
    $$(call record,$$*.batch,$$(TOOLCHAIN_ID) $$(call batch_flags,$$*))
	$(call step,$*)
	@$(CXX) $(call batch_flags,$*) -MMD -MP -MT $@ -MF $@.deps -x c++ -c - -o $@.tmp < /dev/null \
	    2> $(@:.o=.warnings) || { cat $(@:.o=.warnings) >&2; exit 1; }
	@echo '$<:' >> $@.deps
	@mv -f $@.deps $(@:.o=.d) && mv -f $@.tmp $@

$(BUILD)/precompiled/%/precompiled.h.gch: tools/make/precompiled.h $$(call flags_record,$$(FOLDER_AT$$*)/precompiled)
	$(call step,standard headers at $*)
	@cp $< $(@D) && $(CXX) $(call compile_flags,$(FOLDER_AT$*)/precompiled) -x c++-header $(@:.gch=) -o $@.tmp
	@mv -f $@.tmp $@

$(BUILD)/records/%: ;
.PRECIOUS: $(BUILD)/records/% $(BUILD)/precompiled/%/precompiled.h.gch
