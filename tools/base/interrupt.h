// Ctrl-C becomes an exception, so that destructors end the children and remove the scratch folders.
#pragma once

namespace warpwise {

/// Not a std::exception, so that code which turns failures into verdicts lets it through.
struct Interrupted {
    int signal;
};

void catchInterrupts();
void throwIfInterrupted();

/// Ends this process by the signal, which is how a shell or make learns to stop too.
[[noreturn]] void dieOf(const Interrupted& interruption);

} // namespace warpwise
