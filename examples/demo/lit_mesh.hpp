// A mesh with shadows and ambient occlusion, from batches of rays.
#pragma once

#include <boxen/mesh.hpp>

#include <memory>
#include <numbers>
#include <optional>

#include "picture.hpp"

/// Casts batches, and keeps count of their rays and their time.
class RayCaster {
public:
    explicit RayCaster(boxen::Meshf mesh) : mesh_(std::move(mesh)) {}

    [[nodiscard]] std::vector<std::optional<boxen::MeshHitf>> first_hits(const std::vector<boxen::Rayf>& rays) {
        std::vector<std::optional<boxen::MeshHitf>> hits(rays.size());
        timed(rays.size(), [&] { mesh_.first_hits(rays, hits); });
        return hits;
    }

    [[nodiscard]] std::unique_ptr<bool[]> any_hits(const std::vector<boxen::Rayf>& rays) {
        auto hits = std::make_unique<bool[]>(rays.size());
        timed(rays.size(), [&] { mesh_.any_hits(rays, {hits.get(), rays.size()}); });
        return hits;
    }

    [[nodiscard]] const boxen::Meshf& mesh() const { return mesh_; }
    [[nodiscard]] double rays() const { return rays_; }
    [[nodiscard]] double seconds() const { return seconds_; }

private:
    template <class Cast>
    void timed(std::size_t count, const Cast& cast) {
        seconds_ += seconds_for(cast);
        rays_ += static_cast<double>(count);
    }

    boxen::Meshf mesh_;
    double rays_ = 0;
    double seconds_ = 0;
};

/// Point i of `count` that are spread evenly over the unit sphere, turned by an angle.
inline boxen::Vec3f on_sphere(int i, int count, float turn) {
    const float height = 1 - (2 * static_cast<float>(i) + 1) / static_cast<float>(count);
    const float angle = turn + 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * static_cast<float>(i);
    const float radius = std::sqrt(1 - height * height);
    return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

/// Each hit of the camera looks at the sun, and at the sky in a few directions. ray_from leaves the surface, so no
/// distance needs tuning.
inline void draw_lit(Picture& picture, int panel, const Camera& camera, const boxen::Vec3f& colour, RayCaster& caster) {
    using namespace boxen;
    constexpr int sky_rays = 8;
    for (int y = 0; y < panel_rays; ++y) {
        std::vector<Rayf> view(panel_rays);
        for (std::size_t x = 0; x < view.size(); ++x) view[x] = camera.ray(static_cast<int>(x), y);
        const auto hits = caster.first_hits(view);
        const auto facing = [&](std::size_t x) { return facing_normal(hits[x]->normal, view[x].direction); };

        std::vector<Rayf> to_sun;
        std::vector<Rayf> to_sky;
        for (std::size_t x = 0; x < view.size(); ++x) {
            if (!hits[x]) continue;
            to_sun.push_back(caster.mesh().ray_from(hits[x]->index, hits[x]->point, sun));
            // The four rays of a pixel take turns at the points. With the normal added, they go by its cosine.
            const int share = static_cast<int>(x % 2) + 2 * (y % 2);
            const float turn = static_cast<float>((x / 2 * 7 + static_cast<std::size_t>(y / 2) * 13) % 64);
            for (int i = 0; i < sky_rays; ++i) {
                const Vec3f direction = facing(x) + on_sphere(4 * i + share, 4 * sky_rays, turn);
                to_sky.push_back(caster.mesh().ray_from(hits[x]->index, hits[x]->point, direction));
            }
        }
        const auto is_shaded = caster.any_hits(to_sun);
        const auto is_covered = caster.any_hits(to_sky);

        for (std::size_t x = 0, hit = 0; x < view.size(); ++x) {
            Vec3f seen = background;
            if (hits[x]) {
                const bool* const covered = &is_covered[hit * sky_rays];
                const auto open = static_cast<float>(std::count(covered, covered + sky_rays, false)) / sky_rays;
                seen = colour * light_on(facing(x), !is_shaded[hit++], open * open);
            }
            picture.add(panel, static_cast<int>(x), y, seen);
        }
    }
}
