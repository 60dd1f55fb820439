#include "track/learn/level.hpp"

#include "scene/flat.hpp"

namespace deadeye::detail {
namespace {

template <Vector V>
Result<Contact> cast_at_walls(const LevelWalls& level, const Vec3& from, const Vec3& to, double radius) {
    assert(level.scene != nullptr);
    const auto& scene = *static_cast<const BasicScene<V>*>(level.scene);
    const bool is_2d = is_flat(scene);
    // A ray may leave a wall that it starts on. A sphere is cast to ask whether there is room, so any touch counts.
    const BasicCast<V> cast{.from = vec_cast<V>(on_plane(is_2d, from)),
                            .to = vec_cast<V>(on_plane(is_2d, to)),
                            .radius = radius,
                            .filter = {.mask = level.mask, .targets = false},
                            .hits_from_inside = radius > 0};
    const Result<BasicContact<V>> contact = radius > 0 ? scene.cast_any(cast) : scene.cast(cast);
    return {contact.status,
            {.entry = contact->entry,
             .point = on_plane(is_2d, widen(contact->point)),
             .normal = on_plane(is_2d, widen(contact->normal))}};
}

}  // namespace

template <Vector V>
LevelWalls make_level(const BasicScene<V>* scene, std::uint32_t mask) {
    return {.scene = scene,
            .mask = mask,
            .cast = cast_at_walls<V>,
            .set_features = set_level_features,
            .measure_character = measure_character,
            .depenetrate = depenetrate,
            .clip_path = clip_path,
            .clip_move = clip_move};
}

template LevelWalls make_level(const Scene2*, std::uint32_t);
template LevelWalls make_level(const Scene*, std::uint32_t);

}  // namespace deadeye::detail
