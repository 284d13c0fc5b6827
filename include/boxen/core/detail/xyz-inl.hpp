// Three of any kind of number. It is included as exact/estimate-inl.hpp is.

/// A local of this, or of any struct of vector lanes, is not made const: GCC 12 would then keep it in memory.
template <class X>
struct Xyz {
    X x;
    X y;
    X z;
};

template <class A, class B>
BOXEN_HOT auto dot_of(const Xyz<A>& a, const Xyz<B>& b) noexcept {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class A, class B>
BOXEN_HOT auto cross_of(const Xyz<A>& a, const Xyz<B>& b) noexcept {
    return Xyz<decltype(a.x * b.x - a.x * b.x)>{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
