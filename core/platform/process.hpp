// The terminal and the signals of a program that owns its process. A library must leave these to its host.
#pragma once

#include <cstdio>

namespace scree::platform {

bool is_terminal(std::FILE* stream);

/// The first Ctrl-C or request to end calls the handler, and a second ends the program at once.
void on_first_interrupt(void (*handler)(int));

/// Makes a file past `ulimit -f` an error like any other full disk, where it would end the program.
void survive_file_size_limit();

}  // namespace scree::platform
