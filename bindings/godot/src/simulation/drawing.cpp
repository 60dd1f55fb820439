#include "simulation/drawing.hpp"

#include "engine/overlay.hpp"

namespace deadeye::godot {
namespace {

/// A point must be drawn at some size.
template <Vector V>
constexpr double least_drawn_radius = by_dimension<V>(4.0, 0.06);

/// The floats of one instance in a MultiMesh's buffer: its transform by rows, and then its custom data if it has any.
template <Vector V>
constexpr std::size_t transform_floats = by_dimension<V>(8U, 12U);
constexpr std::size_t custom_floats = 4;

/// Straight into the buffer. Floats that are stored one by one and then copied as a block would stall the copy.
void write_row(float* out, float x, float y, float z, float origin) {
    out[0] = x;
    out[1] = y;
    out[2] = z;
    out[3] = origin;
}

/// -z points along the heading, and +y is as near to up as it can be.
void write_transform(float* out, const Vec3f& position, const Vec3f& heading, float scale) {
    const Vec3f z = heading * -scale;
    const float level = std::sqrt(heading.x * heading.x + heading.z * heading.z);
    const Vec3f across = level > 1e-6F ? Vec3f{-heading.z, 0, heading.x} * (1 / level) : Vec3f{1, 0, 0};
    const Vec3f x = across * scale;
    const Vec3f y = cross(z, across);
    write_row(out, x.x, y.x, z.x, position.x);
    write_row(out + 4, x.y, y.y, z.y, position.y);
    write_row(out + 8, x.z, y.z, z.z, position.z);
}

/// +x points along the heading. A QuadMesh has +y at the top of its texture, so that axis is turned over.
void write_transform(float* out, const Vec2f& position, const Vec2f& heading, float scale) {
    const Vec2f x = heading * scale;
    write_row(out, x.x, x.y, 0, position.x);
    write_row(out + 4, x.y, -x.x, 0, position.y);
}

/// A number from 0 to 1 that neighbouring handles spread evenly over: the golden ratio's multiples.
float variety_of(ProjectileHandle handle) {
    constexpr std::uint32_t golden = 0x9E3779B9;
    return static_cast<float>((handle.index + 31 * handle.generation) * golden) * 0x1p-32F;
}

Object ball_mesh(double radius, const Color& color) {
    Object ball = Object::create("SphereMesh");
    ball.set("radius"_name, radius);
    ball.set("height"_name, 2 * radius);
    ball.set("radial_segments"_name, 8);
    ball.set("rings"_name, 4);
    ball.set("material"_name, plain_material(color));
    return ball;
}

Object dot_texture() {
    constexpr int radial_fill = 1;  // GradientTexture2D.FILL_RADIAL
    const Object gradient = Object::create("Gradient");
    gradient.set("offsets"_name, std::vector{0.8F, 1.0F});
    gradient.call("set_color"_name, 0, Color{});
    gradient.call("set_color"_name, 1, Color{.alpha = 0});
    Object texture = Object::create("GradientTexture2D");
    texture.set("gradient"_name, gradient);
    texture.set("fill"_name, radial_fill);
    texture.set("fill_from"_name, Vec2{0.5, 0.5});
    texture.set("fill_to"_name, Vec2{1, 0.5});
    return texture;
}

/// Without bounds, the engine would work them out from every instance's corners.
void set_bounds(const Object& multimesh, std::span<const DrawnBounds> parts, float scale) {
    DrawnBounds whole;
    for (const DrawnBounds& part : parts) {
        whole.include(part.low);
        whole.include(part.high);
    }
    const auto of_one = multimesh.get<Object>("mesh"_name).call<Aabb>("get_aabb"_name);
    const float reach = (length(of_one.position) + length(of_one.size)) * scale;
    const Vec3f margin{reach, reach, reach};
    multimesh.set("custom_aabb"_name, Aabb{whole.low - margin, whole.high - whole.low + margin * 2});
}

}  // namespace

template <Vector V>
Drawing<V>::~Drawing() {
    for (auto& entry : batches_) {
        entry.second.instance.set("visible"_name, false);
        entry.second.instance.call("queue_free"_name);
    }
}

template <Vector V>
void Drawing<V>::draw(double share, const ParallelFor& jobs) {
    for (auto& entry : batches_) entry.second.members.clear();
    const ProjectileArrays live = world_.projectiles();
    std::array<Batch*, Simulation<V>::type_slots> batch_of_type{};
    for (std::uint32_t i = 0; i < live.handle.size(); ++i) {
        if (!trails_.has_flown(live.handle[i])) continue;
        const std::uint16_t type = trails_.type_of(live.handle[i]);
        Batch*& batch = batch_of_type[type];
        if (batch == nullptr) batch = &batch_of(catalog_.resource_of(type));
        batch->members.push_back(i);
    }

    for (auto& entry : batches_) fill(entry.second, live, static_cast<float>(share), jobs);
    // A game may make a type for each shot. Only this and the catalog then hold it, and the catalog lets go in time.
    std::erase_if(batches_, [](const auto& entry) {
        const Batch& batch = entry.second;
        const bool is_abandoned = batch.shown == 0 && batch.type.template call<int>("get_reference_count"_name) == 1;
        if (is_abandoned) batch.instance.call("queue_free"_name);
        return is_abandoned;
    });
}

template <Vector V>
typename Drawing<V>::Batch& Drawing<V>::batch_of(const Ref<ProjectileResource<V>>& type) {
    Batch& batch = batches_[type.id()];
    if (!batch.instance) {
        batch = {.type = type,
                 .instance = add_overlay(world_node_, by_dimension<V>("MultiMeshInstance2D", "MultiMeshInstance3D"))};
        // A top-level canvas item would be drawn over all else, and not in the world node's turn.
        if (!is_3d<V>) batch.instance.set("top_level"_name, false);
    }
    if (type && batch.revision != type->revision()) dress(batch);
    return batch;
}

template <Vector V>
void Drawing<V>::dress(Batch& batch) {
    batch.revision = batch.type->revision();
    batch.look = batch.type->look();
    const Look<V>& look = batch.look;
    const Object& model = look.model;
    const double radius = std::max(batch.type->radius(), least_drawn_radius<V>);

    // Its format cannot change once it has instances.
    batch.capacity = 0;
    batch.multimesh = Object::create("MultiMesh");
    batch.multimesh.set("transform_format"_name, by_dimension<V>(0, 1));
    batch.multimesh.set("use_custom_data"_name, static_cast<bool>(look.material));
    if constexpr (is_3d<V>) {
        batch.multimesh.set("mesh"_name, model ? model : ball_mesh(radius, look.color));
        batch.instance.set("material_override"_name, look.material);
        batch.instance.set("cast_shadow"_name, look.casts_shadow ? 1 : 0);
    } else {
        const Object quad = Object::create("QuadMesh");
        quad.set("size"_name, model ? model.call<Vec2>("get_size"_name) : Vec2{2 * radius, 2 * radius});
        batch.multimesh.set("mesh"_name, quad);
        // A canvas item keeps the bounds that it first had, so these hold any level.
        constexpr float far_away = 1e7F;
        batch.multimesh.set("custom_aabb"_name, Aabb{{-far_away, -far_away, -1}, {2 * far_away, 2 * far_away, 2}});
        batch.instance.set("texture"_name, model ? model : dot_texture());
        batch.instance.set("material"_name, look.material);
        batch.instance.set("self_modulate"_name, look.color);
    }
    batch.instance.set("multimesh"_name, batch.multimesh);
}

template <Vector V>
void Drawing<V>::resize(Batch& batch, std::size_t count) {
    if (count == batch.shown && count <= batch.capacity) return;
    batch.shown = count;
    // The whole buffer goes to the engine each frame, so it is kept to about the size that is needed.
    constexpr std::size_t least_capacity = 64;
    if (count > batch.capacity || batch.capacity > least_capacity + 4 * count) {
        batch.capacity = least_capacity + count + count / 8;
        batch.multimesh.set("visible_instance_count"_name, 0);
        batch.multimesh.set("instance_count"_name, batch.capacity);
    }
    batch.multimesh.set("visible_instance_count"_name, count);
}

template <Vector V>
DrawnBounds Drawing<V>::write_instances(const Look<V>& look, std::span<const std::uint32_t> members,
                                        const ProjectileArrays& live, float share, float* out, std::size_t stride) {
    const auto scale = static_cast<float>(look.scale);
    const auto into_tick = static_cast<float>(world_.time() - trails_.tick_start()) * share;
    const auto unturned = vec_cast<FloatVector<V>>(Frame<V>{}.forward());
    DrawnBounds bounds;
    for (const std::uint32_t i : members) {
        const ProjectileHandle handle = live.handle[i];
        const FloatVector<V> start = trails_.last_position(handle);
        const FloatVector<V> position = start + (item_of<V>(live.position, i) - start) * share;
        const FloatVector<V> heading =
            look.faces_velocity ? trails_.follow_heading(handle, item_of<V>(live.velocity, i)) : unturned;
        write_transform(out, position, heading, scale);
        if (stride > transform_floats<V>) {
            out[transform_floats<V>] = trails_.age(handle) + into_tick;
            out[transform_floats<V> + 1] = variety_of(handle);
        }
        out += stride;
        if constexpr (is_3d<V>) bounds.include(position);
    }
    return bounds;
}

template <Vector V>
void Drawing<V>::fill(Batch& batch, const ProjectileArrays& live, float share, const ParallelFor& jobs) {
    resize(batch, batch.look.is_visible ? batch.members.size() : 0);
    if (batch.shown == 0) return;
    const std::size_t stride = transform_floats<V> + (batch.look.material ? custom_floats : 0);
    float* const buffer = resize_packed<float>(batch.buffer, batch.capacity * stride).data();

    constexpr std::size_t job_size = 1024;
    std::vector<DrawnBounds> bounds((batch.shown + job_size - 1) / job_size);
    const auto write_job = [&](std::size_t job) {
        const std::size_t first = job * job_size;
        const auto members = std::span(batch.members).subspan(first, std::min(job_size, batch.shown - first));
        bounds[job] = write_instances(batch.look, members, live, share, buffer + first * stride, stride);
    };
    if (jobs) {
        jobs(bounds.size(), std::cref(write_job));
    } else {
        for (std::size_t job = 0; job < bounds.size(); ++job) write_job(job);
    }

    if constexpr (is_3d<V>)
        set_bounds(batch.multimesh, bounds, static_cast<float>(batch.look.scale));
    else if (const Frame<V> above = global_frame<V>(world_node_); above.determinant() != 0)
        batch.instance.set("transform"_name, inverse(above));
    batch.multimesh.set("buffer"_name, batch.buffer);
}

template class Drawing<Vec2>;
template class Drawing<Vec3>;

}  // namespace deadeye::godot
