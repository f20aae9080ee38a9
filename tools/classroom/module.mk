# The instructor's programs. A student's build leaves them out, and with them the libraries that they need.

CLASSROOM_OBJECTS := $(call objects_under,tools/classroom)
PROGRAM_OBJECTS := $(call own_objects_of,tools/cli/program.cpp) $(GRADER_OBJECTS) $(FMT_OBJECT)

.PHONY: classroom
classroom: tools $(BUILD)/bin/warpwise-class

$(BUILD)/bin/warpwise-class: $(call inputs,class,$(call objects_in,tools/cli/class) $(CLASSROOM_OBJECTS) $(PROGRAM_OBJECTS))
	$(call link,$(CLASSROOM_LIBS) $(MINIZ_LIBS))

$(BUILD)/tests/classroom: $(call inputs,classroom-objects,$(CLASSROOM_OBJECTS))
$(BUILD)/tests/classroom: SUITE_LIBS = $(CLASSROOM_LIBS) $(MINIZ_LIBS)

$(BUILD)/tests/mutants: $(call own_objects_of,tools/classroom/authoring/mutation.cpp)

# make submit is a student's command, so it links none of the instructor's libraries.
SUBMITTER_SOURCES := tools/cli/submit/main.cpp $(patsubst %,tools/classroom/assignment/%.cpp,answer_pack location zip_writer)

.PHONY: submitter
submitter classroom: $(BUILD)/bin/warpwise-submit

$(BUILD)/bin/warpwise-submit: $(call inputs,submit,$(call objects_of,$(SUBMITTER_SOURCES)) $(PROGRAM_OBJECTS))
	$(call link,$(MINIZ_LIBS))
