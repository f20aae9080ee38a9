# The instructor's programs. A student's build leaves them out, and with them the libraries that they need.

CLASSROOM_OBJECTS := $(call objects_in,tools/classroom)
PROGRAM_OBJECTS := $(call objects_of,tools/cli/program.cpp) $(GRADER_OBJECTS) $(FMT_OBJECT)

.PHONY: classroom
classroom: tools $(BUILD)/bin/warpwise-class

$(BUILD)/bin/warpwise-class: $(call inputs,class,$(call objects_in,tools/cli/class) $(CLASSROOM_OBJECTS) $(PROGRAM_OBJECTS))
	$(call link,$(MINIZ_LIBS))

$(BUILD)/tests/classroom: $(call inputs,classroom-objects,$(CLASSROOM_OBJECTS))
$(BUILD)/tests/classroom: SUITE_LIBS = $(MINIZ_LIBS)
