// coal brings its own Assimp and OctoMap, whose names clash with the system's. So it is loaded apart.
#include <dlfcn.h>

#include <stdexcept>

#include "peers.hpp"

namespace boxen::bench::peers {

Pass coal_separations(const HullPairs& pairs, GjkVariant variant) {
    static void* const module = dlopen(BOXEN_COAL_MODULE, RTLD_NOW | RTLD_DEEPBIND);
    if (module == nullptr) throw std::runtime_error(dlerror());
    using Make = void(const HullPairs&, GjkVariant, Pass&);
    Pass pass;
    reinterpret_cast<Make*>(dlsym(module, "make_coal_pass"))(pairs, variant, pass);
    return pass;
}

}  // namespace boxen::bench::peers
