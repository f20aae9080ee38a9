# The instructor's programs. A student's build leaves them out, and with them the libraries that they need.

CLASSROOM_OBJECTS := $(call objects_under,tools/classroom)
PROGRAM_OBJECTS := $(call own_objects_of,tools/cli/program.cpp) $(GRADER_OBJECTS) $(FMT_OBJECT)

.PHONY: classroom
classroom: tools $(BUILD)/bin/warpwise-class

$(BUILD)/bin/warpwise-class: $(call inputs,class,$(call objects_in,tools/cli/class) $(CLASSROOM_OBJECTS) $(PROGRAM_OBJECTS))
	$(call link,$(MINIZ_LIBS))

$(BUILD)/tests/classroom: $(call inputs,classroom-objects,$(CLASSROOM_OBJECTS))
$(BUILD)/tests/classroom: SUITE_LIBS = $(MINIZ_LIBS)

# make submit is a student's command, so it takes only what it needs.
ifndef MINIZ_LIBS
-include $(BUILD)/submitter.mk
endif
SUBMITTER_SOURCES := tools/cli/submit/main.cpp $(patsubst %,tools/classroom/assignment/%.cpp,answer_pack assignment moment zip_writer)

.PHONY: submitter
submitter classroom: $(BUILD)/bin/warpwise-submit

$(BUILD)/bin/warpwise-submit: $(call inputs,submit,$(call objects_of,$(SUBMITTER_SOURCES)) $(PROGRAM_OBJECTS))
	$(call link,$(MINIZ_LIBS))
