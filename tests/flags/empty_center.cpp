// Asks for what an empty box does not have. With exceptions off, this must print the reason and abort.

#include <boxen/core.hpp>

int main() {
    return static_cast<int>(boxen::Boxf{}.center().x);
}
