# The tests grade the course's known-wrong answers as make check does.
$(TESTABLE): $(call own_objects_of,tools/cli/patched_answer.cpp)
