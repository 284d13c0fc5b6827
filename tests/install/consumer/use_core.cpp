#include <boxen/core.hpp>

int main() {
    const boxen::Boxf box{{0, 0, 0}, {1, 1, 1}};
    return intersects(box, boxen::Rayf{{-1, 1, 1}, {1, 0, 0}}) ? 0 : 1;
}
