// The user's terminal: a program's output as it comes, and a line of progress that gets out of its way.
#pragma once

#include <string>
#include <string_view>

#include "grader/settings.h"

namespace warpwise {

class Screen {
public:
    Screen() = default;
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen() { clearProgress(); }

    Console console();
    void write(Stream stream, std::string_view text);

private:
    void showProgress(const std::string& text);
    void clearProgress();

    bool showsProgress_ = false;
    bool atStartOfLine_ = true;
};

} // namespace warpwise
