// A camera, its lights, and a picture of three panels side by side.
#pragma once

#include <stb_image_write.h>
#include <boxen/core.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

/// Rays across and down a panel. Four of them make a pixel.
constexpr int panel_rays = 960;

constexpr boxen::Vec3f background{0.012F, 0.014F, 0.02F};
constexpr boxen::Vec3f sun{0.246F, 0.835F, 0.492F};

inline boxen::Vec3f facing_normal(const boxen::Vec3f& normal, const boxen::Vec3f& view) {
    return dot(normal, view) > 0 ? -normal : normal;
}

/// From the sun, and from the share of the sky that is open.
inline float light_on(const boxen::Vec3f& normal, bool is_sunlit, float open_sky) {
    const float direct = is_sunlit ? 0.8F * std::max(dot(normal, sun), 0.0F) : 0;
    return direct + 0.01F + open_sky * (0.22F + 0.07F * normal.y + 0.06F * normal.z);
}

template <class Function>
double seconds_for(const Function& function) {
    const auto start = std::chrono::steady_clock::now();
    function();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Camera {
    boxen::Vec3f eye, forward, right, up;

    /// Looks at the box from the front, a little from the left and above, and just takes in the given points.
    template <class Points>
    Camera(const boxen::Boxf& box, const Points& points) : forward(normalized(boxen::Vec3f{0.45F, -0.35F, -1})) {
        eye = box.center() - forward * (2 * length(box.size()));
        right = normalized(cross(forward, boxen::Vec3f{0, 1, 0}));
        up = cross(right, forward);
        boxen::Boxf film;
        for (const auto& point : points) {
            const boxen::Vec3f v = boxen::Vec3f::from(point) - eye;
            film.merge(boxen::Vec3f{dot(v, right), dot(v, up), 0} / dot(v, forward));
        }
        forward += right * film.center().x + up * film.center().y;
        right *= 1.15F * film.max_size();
        up *= 1.15F * film.max_size();
    }

    [[nodiscard]] boxen::Rayf ray(int x, int y) const {
        const auto offset = [](int i) { return (static_cast<float>(i) + 0.5F) / panel_rays - 0.5F; };
        return {eye, forward + right * offset(x) - up * offset(y)};
    }

    /// Holds every ray of a square tile, with one ray's width to spare. Its near and far planes hold everywhere.
    [[nodiscard]] boxen::Frustumf tile(int x, int y, int size) const {
        const std::array corners{ray(x - 1, y - 1), ray(x + size, y - 1), ray(x + size, y + size),
                                 ray(x - 1, y + size)};
        boxen::Frustumf frustum{};
        for (std::size_t i = 0; i < 4; ++i) {
            const boxen::Vec3f normal = cross(corners[i].direction, corners[(i + 1) % 4].direction);
            frustum.planes[i] = {normal, -dot(normal, eye)};
        }
        return frustum;
    }
};

class Picture {
public:
    /// Adds one ray's share of linear red, green and blue to its pixel.
    void add(int panel, int x, int y, const boxen::Vec3f& colour) {
        const int index = y / 2 * width + panel * height + x / 2;
        boxen::Vec3f& pixel = pixels_[static_cast<std::size_t>(index)];
        pixel += colour / 4.0F;
    }

    void write_png(const std::string& path) const {
        std::vector<std::uint8_t> bytes;
        for (const boxen::Vec3f& pixel : pixels_) {
            for (const float light : {pixel.x, pixel.y, pixel.z}) {
                bytes.push_back(static_cast<std::uint8_t>(255 * std::pow(std::min(light, 1.0F), 1 / 2.2F)));
            }
        }
        if (stbi_write_png(path.c_str(), width, height, 3, bytes.data(), 3 * width) == 0) {
            throw std::runtime_error("cannot write " + path);
        }
    }

private:
    static constexpr int height = panel_rays / 2;
    static constexpr int width = 3 * height;

    std::vector<boxen::Vec3f> pixels_ = std::vector<boxen::Vec3f>(std::size_t{width} * height);
};
