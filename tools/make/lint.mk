# Judges each of SOURCES, which lint.sh has already compiled. A stamp remembers a clean result, and is out of date
# when the file's object is newer, which covers its headers and its flags.

include $(BUILD)/toolchain.mk $(BUILD)/classroom.mk
include tools/make/flags.mk
include tools/make/functions.mk

.PHONY: tidy
tidy: $(SOURCES:%.cpp=$(BUILD)/lint/%.clean) ;

# GCC's own folder, which has backtrace.h, comes last so that clang's intrinsics headers are found before GCC's.
$(BUILD)/lint/%.clean: $(BUILD)/obj/%.o .clang-tidy .deps/clang-tidy/.pins
	$(call step,$*.cpp)
	@$(CLANG_TIDY) --quiet $*.cpp -- $(LANGUAGE_FLAGS) $(call folder_flags,$*) -idirafter $(GCC_INCLUDE) -w \
	    > $@.log 2>&1 || { cat $@.log; exit 1; }
	@mv -f $@.log $@
