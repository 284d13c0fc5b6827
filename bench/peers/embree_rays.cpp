// Rays through Embree's scenes, one at a time and in packets.
#include <hwy/highway.h>

#include <limits>
#include <stdexcept>

#include "embree_scene.hpp"
#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Brings the callback the reciprocals of the directions, made once a ray and indexed by the ray's id.
struct Context : RTCIntersectContext {
    Context(unsigned packet_width, bool coherent) : RTCIntersectContext{}, width(packet_width) {
        rtcInitIntersectContext(this);
        if (coherent) flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    }

    unsigned width;
    alignas(64) float inverse[3][16]{};
};

void intersect_one(const RTCIntersectFunctionNArguments& args, const Context& context, const Box& box) {
    auto& [ray, hit] = *reinterpret_cast<RTCRayHit*>(args.rayhit);
    const Point inverse{context.inverse[0][ray.id], context.inverse[1][ray.id], context.inverse[2][ray.id]};
    float enter = ray.tnear;
    float leave = ray.tfar;
    clip_to_slabs(box, {ray.org_x, ray.org_y, ray.org_z}, inverse, enter, leave);
    if (enter > leave) return;
    ray.tfar = enter;
    hit.primID = args.primID;
    hit.geomID = args.geomID;
}

template <unsigned N>
void intersect_lanes(const RTCIntersectFunctionNArguments& args, const Context& context, const Box& box) {
    const hn::CappedTag<float, N> d;
    const hn::RebindToSigned<decltype(d)> ints;
    RTCRayN* rays = RTCRayHitN_RayN(args.rayhit, N);
    RTCHitN* hits = RTCRayHitN_HitN(args.rayhit, N);
    for (unsigned i = 0; i < N; i += static_cast<unsigned>(hn::Lanes(d))) {
        const std::array origin{&RTCRayN_org_x(rays, N, i), &RTCRayN_org_y(rays, N, i), &RTCRayN_org_z(rays, N, i)};
        const auto is_valid = hn::Ne(hn::LoadU(ints, args.valid + i), hn::Zero(ints));
        const auto inverse_on = [&](std::size_t axis) {
            if (N == context.width) return hn::Load(d, context.inverse[axis] + i);
            // Embree has split the packet, and may have moved its rays to other lanes.
            const auto ids = hn::LoadU(ints, reinterpret_cast<const int*>(&RTCRayN_id(rays, N, i)));
            return hn::GatherIndex(d, context.inverse[axis], hn::IfThenElseZero(is_valid, ids));
        };
        const auto best = hn::LoadU(d, &RTCRayN_tfar(rays, N, i));
        auto enter = hn::LoadU(d, &RTCRayN_tnear(rays, N, i));
        auto leave = best;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto from = hn::LoadU(d, origin[axis]);
            const auto inverse = inverse_on(axis);
            const auto a = hn::Mul(hn::Sub(hn::Set(d, box.min[axis]), from), inverse);
            const auto b = hn::Mul(hn::Sub(hn::Set(d, box.max[axis]), from), inverse);
            enter = hn::Max(enter, hn::Min(a, b));
            leave = hn::Min(leave, hn::Max(a, b));
        }
        const auto is_hit = hn::And(hn::Le(enter, leave), hn::RebindMask(d, is_valid));
        hn::StoreU(hn::IfThenElse(is_hit, enter, best), d, &RTCRayN_tfar(rays, N, i));
        const auto record = [&](unsigned& field, unsigned value) {
            auto* lanes = reinterpret_cast<int*>(&field);
            const auto fresh = hn::Set(ints, static_cast<int>(value));
            hn::StoreU(hn::IfThenElse(hn::RebindMask(ints, is_hit), fresh, hn::LoadU(ints, lanes)), ints, lanes);
        };
        record(RTCHitN_primID(hits, N, i), args.primID);
        record(RTCHitN_geomID(hits, N, i), args.geomID);
    }
}

// N rays and their hits. Embree lays out one ray and a packet alike.
template <unsigned N>
class Packet {
public:
    Packet() {
        for (unsigned i = 0; i < N; ++i) {
            RTCRayN_mask(rays(), N, i) = ~0U;
            RTCRayN_id(rays(), N, i) = i;
        }
        valid_.fill(-1);
    }

    RTCRayN* rays() { return reinterpret_cast<RTCRayN*>(&lanes_.ray); }
    RTCHitN* hits() { return reinterpret_cast<RTCHitN*>(&lanes_.hit); }

    void load(const Ray* __restrict from) {
        for (unsigned i = 0; i < N; ++i) {
            RTCRayN_org_x(rays(), N, i) = from[i].origin[0];
            RTCRayN_org_y(rays(), N, i) = from[i].origin[1];
            RTCRayN_org_z(rays(), N, i) = from[i].origin[2];
            RTCRayN_dir_x(rays(), N, i) = from[i].direction[0];
            RTCRayN_dir_y(rays(), N, i) = from[i].direction[1];
            RTCRayN_dir_z(rays(), N, i) = from[i].direction[2];
            RTCRayN_tnear(rays(), N, i) = from[i].t_min;
            RTCRayN_tfar(rays(), N, i) = from[i].t_max;
        }
    }

    void invert_directions(Context& context) {
        for (unsigned i = 0; i < N; ++i) {
            context.inverse[0][i] = finite_reciprocal(RTCRayN_dir_x(rays(), N, i));
            context.inverse[1][i] = finite_reciprocal(RTCRayN_dir_y(rays(), N, i));
            context.inverse[2][i] = finite_reciprocal(RTCRayN_dir_z(rays(), N, i));
        }
    }

    void intersect(RTCScene scene, Context& context) {
        for (unsigned i = 0; i < N; ++i) {
            RTCHitN_primID(hits(), N, i) = RTC_INVALID_GEOMETRY_ID;
            RTCHitN_geomID(hits(), N, i) = RTC_INVALID_GEOMETRY_ID;
        }
        if constexpr (N == 1) rtcIntersect1(scene, &context, &lanes_);
        if constexpr (N == 8) rtcIntersect8(valid_.data(), scene, &context, &lanes_);
        if constexpr (N == 16) rtcIntersect16(valid_.data(), scene, &context, &lanes_);
    }

    void occlude(RTCScene scene, Context& context) {
        if constexpr (N == 1) rtcOccluded1(scene, &context, &lanes_.ray);
        if constexpr (N == 8) rtcOccluded8(valid_.data(), scene, &context, &lanes_.ray);
        if constexpr (N == 16) rtcOccluded16(valid_.data(), scene, &context, &lanes_.ray);
    }

private:
    std::conditional_t<N == 1, RTCRayHit, std::conditional_t<N == 8, RTCRayHit8, RTCRayHit16>> lanes_{};
    alignas(64) std::array<int, N> valid_{};
};

// Each kind of result knows how to cast a loaded packet, and how to read one lane of it.
struct BoxHit {
    unsigned index;
    float t;

    template <unsigned N>
    static void cast(Packet<N>& packet, RTCScene scene, Context& context) {
        packet.invert_directions(context);
        packet.intersect(scene, context);
    }
    template <unsigned N>
    static BoxHit read(Packet<N>& packet, unsigned i) {
        return {RTCHitN_primID(packet.hits(), N, i), RTCRayN_tfar(packet.rays(), N, i)};
    }
    double answer() const { return index == RTC_INVALID_GEOMETRY_ID ? miss : t; }
};

struct TriangleHit {
    unsigned index;
    float t, u, v;
    Point normal;

    template <unsigned N>
    static void cast(Packet<N>& packet, RTCScene scene, Context& context) {
        packet.intersect(scene, context);
    }
    template <unsigned N>
    static TriangleHit read(Packet<N>& packet, unsigned i) {
        RTCHitN* hits = packet.hits();
        const Point normal{RTCHitN_Ng_x(hits, N, i), RTCHitN_Ng_y(hits, N, i), RTCHitN_Ng_z(hits, N, i)};
        return {RTCHitN_primID(hits, N, i), RTCRayN_tfar(packet.rays(), N, i), RTCHitN_u(hits, N, i),
                RTCHitN_v(hits, N, i), normal};
    }
    double answer() const { return index == RTC_INVALID_GEOMETRY_ID ? miss : t; }
};

struct Occlusion {
    bool is_blocked;

    template <unsigned N>
    static void cast(Packet<N>& packet, RTCScene scene, Context& context) {
        packet.occlude(scene, context);
    }
    template <unsigned N>
    static Occlusion read(Packet<N>& packet, unsigned i) {
        return {RTCRayN_tfar(packet.rays(), N, i) == -std::numeric_limits<float>::infinity()};
    }
    double answer() const { return is_blocked ? 1 : miss; }
};

// Calls keep(i, result) for each ray. Those left over after the last whole packet go one by one.
template <class Result, unsigned N, class Keep>
void cast_rays(RTCScene scene, const Rays& rays, bool coherent, Keep keep, std::size_t next = 0) {
    Context context(N, coherent);
    Packet<N> packet;
    for (; next + N <= rays.size(); next += N) {
        packet.load(&rays[next]);
        Result::cast(packet, scene, context);
        for (unsigned i = 0; i < N; ++i) keep(next + i, Result::read(packet, i));
    }
    if constexpr (N > 1) cast_rays<Result, 1>(scene, rays, false, keep, next);
}

template <class Result, unsigned N>
Batch batch_of(const SharedScene& scene, const Rays& rays, bool coherent) {
    const auto results = std::make_shared<std::vector<Result>>(rays.size());
    return {[=](double*) {
                cast_rays<Result, N>(scene->handle.get(), rays, coherent,
                                     [out = results->data()](std::size_t i, const Result& found) { out[i] = found; });
            },
            [results](double* answers) {
                for (const Result& result : *results) *answers++ = result.answer();
            }};
}

// Returns make(Result{}), for the kind of result that this cast gives on this scene.
template <class Make>
auto with_result(const EmbreeScene& scene, Cast cast, Make make) {
    if (scene.boxes.empty()) return cast == Cast::first_hit ? make(TriangleHit{}) : make(Occlusion{});
    if (cast == Cast::any_hit) throw std::invalid_argument("a scene of boxes has no callback for occlusion");
    return make(BoxHit{});
}

}  // namespace

void intersect_box(const RTCIntersectFunctionNArguments* args) {
    const Box& box = static_cast<const Box*>(args->geometryUserPtr)[args->primID];
    const auto& context = *static_cast<const Context*>(args->context);
    if (args->N == 1) return intersect_one(*args, context, box);
    if (args->N == 4) return intersect_lanes<4>(*args, context, box);
    if (args->N == 8) return intersect_lanes<8>(*args, context, box);
    intersect_lanes<16>(*args, context, box);
}

Pass embree_cast_each(const SharedScene& scene, const Rays& rays, Cast cast) {
    return with_result(*scene, cast, [&]<class Result>(Result) -> Pass {
        return [scene, rays](double* answers) {
            cast_rays<Result, 1>(scene->handle.get(), rays, false,
                                 [answers](std::size_t i, const Result& found) { answers[i] = found.answer(); });
        };
    });
}

Batch embree_cast_batch(const SharedScene& scene, const Rays& rays, Cast cast, Packets packets) {
    return with_result(*scene, cast, [&]<class Result>(Result) {
        if (packets.width == 1) return batch_of<Result, 1>(scene, rays, packets.coherent);
        if (packets.width == 8) return batch_of<Result, 8>(scene, rays, packets.coherent);
        return batch_of<Result, 16>(scene, rays, packets.coherent);
    });
}

}  // namespace boxen::bench::peers
