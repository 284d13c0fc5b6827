# Turns the ```cpp blocks of Markdown files into one program that runs them all.
#
# A block is either statements, which see boxen's names, or a program with a line that starts "int main() {". What
# stands above that line goes to global scope. #include lines move to the top.

function place(line) {
    return "#line " line " \"" FILENAME "\"\n"
}

/^ *```(cpp|c\+\+)/ {
    inside = 1
    is_program = 0
    text = place(FNR + 1)
    name = "block_" ++count
    next
}

inside && /^ *```/ {
    inside = 0
    blocks = blocks (is_program ? text : "static int " name "() {\nusing namespace boxen;\n" text "return 0;\n}\n")
    calls = calls "    std::cout << \"" FILENAME ":" FNR "\" << std::endl;\n    if (" name "() != 0) return 1;\n"
    next
}

inside && /^#include/ {
    includes = includes $0 "\n"
    $0 = ""
}

inside && sub(/^int main\(\) \{/, "static int " name "() {") {
    is_program = 1
}

# Only main may leave out its return.
inside && is_program && /^\}/ {
    $0 = "return 0; " $0
}

inside {
    text = text $0 "\n"
}

END {
    if (inside || !count) {
        print "extract.awk: a block is not closed, or there is none" > "/dev/stderr"
        exit 1
    }
    print "#undef NDEBUG\n#include <boxen/boxen.hpp>\n#include <cassert>\n#include <iostream>\n#include <vector>"
    print includes blocks "int main() {\n" calls "}"
}
