// warpwise-jail [OPTION VALUE]... -- PROGRAM ARGUMENTS...
#pragma once

#include <string_view>

namespace warpwise::jail {

/// A monitor starts a second jail, for its one program.
enum class Role { compiler, monitor, program };

constexpr const char* nameOf(Role role) {
    return role == Role::compiler ? "compiler" : role == Role::monitor ? "monitor" : "program";
}

/// A program may map this one to share memory with its monitor. It is above what the program may open, so no other file
/// can take its place.
constexpr int sharedMemoryDescriptor = 300;

constexpr const char* role = "--role";
constexpr const char* folder = "--folder";
constexpr const char* user = "--user";
constexpr const char* group = "--group";
/// With any of these two, Landlock denies all that they do not name.
constexpr const char* read = "--read";
constexpr const char* write = "--write";

/// Written to standard output once every restriction holds, just before the program starts. A monitor's jail leaves
/// that to the second.
constexpr std::string_view ready = "confined\n";

} // namespace warpwise::jail
