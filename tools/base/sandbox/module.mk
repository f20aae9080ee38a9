# Only a class is graded in confinement, so only the instructor's build has the jail.

classroom: $(BUILD)/bin/warpwise-jail

$(BUILD)/bin/warpwise-jail: $(call inputs,jail,$(call objects_in,tools/base/sandbox/jail) $(call own_objects_of,tools/base/sandbox/confinement.cpp))
	$(call link,-static-libstdc++ -static-libgcc $(SECCOMP_LIBS))
