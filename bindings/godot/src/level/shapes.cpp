#include "level/shapes.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace deadeye::godot {
namespace {

/// Godot's front faces run clockwise, and the core's the other way.
Faces<Vec3> from_clockwise(std::vector<Vec3> vertices, std::vector<std::uint32_t> indices) {
    indices.resize(indices.size() / 3 * 3);
    for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i], indices[i + 1]);
    return {.vertices = std::move(vertices), .indices = std::move(indices)};
}

std::vector<std::uint32_t> counting_to(std::size_t count) {
    std::vector<std::uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0U);
    return indices;
}

/// A prism whose sides are as far outside the cylinder as inside it: by 0.15 mm for each metre of radius.
Faces<Vec3> cylinder_faces(double radius, double height) {
    constexpr int sides = 128;
    constexpr double step = 2 * std::numbers::pi / sides;
    const double corner_radius = radius * 2 / (1 + std::cos(step / 2));
    std::vector<Vec3> corners;
    for (int i = 0; i < sides; ++i) {
        for (const double y : {-height / 2, height / 2})
            corners.push_back({corner_radius * std::cos(i * step), y, corner_radius * std::sin(i * step)});
    }
    return convex_hull(corners);
}

/// Two triangles for each square, split as the engine splits it. A height that is NaN makes a hole.
Faces<Vec3> height_map_faces(const Object& shape) {
    const auto width = shape.get<std::uint32_t>("map_width"_name);
    const auto depth = shape.get<std::uint32_t>("map_depth"_name);
    const auto heights = shape.get<std::vector<float>>("map_data"_name);
    Faces<Vec3> faces;
    if (heights.size() != std::size_t{width} * depth) return faces;

    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        if (std::isfinite(heights[a] + heights[b] + heights[c])) faces.indices.insert(faces.indices.end(), {a, b, c});
    };
    for (std::uint32_t z = 0; z < depth; ++z) {
        for (std::uint32_t x = 0; x < width; ++x) {
            const std::uint32_t here = z * width + x;
            const double height = std::isfinite(heights[here]) ? heights[here] : 0;
            faces.vertices.push_back({x - (width - 1) / 2.0, height, z - (depth - 1) / 2.0});
            if (x + 1 == width || z + 1 == depth) continue;
            add(here, here + width, here + 1);
            add(here + 1, here + width, here + width + 1);
        }
    }
    return faces;
}

/// Godot's capsules stand along y, and their height includes the caps.
template <Vector V>
Primitive<V> capsule_of(const Object& shape) {
    const auto radius = shape.get<double>("radius"_name);
    const double half_length = std::max(shape.get<double>("height"_name) / 2 - radius, 0.0);
    return {.shape = Shape::capsule, .radius = radius, .extent = {0, half_length}};
}

template <Vector V>
Primitive<V> plane_of(const V& normal, double distance) {
    return {.shape = Shape::plane, .position = normalized(normal) * distance, .extent = normal};
}

template <Vector V>
std::optional<Form<V>> read_shape(const Object& shape);

template <>
std::optional<Form<Vec3>> read_shape(const Object& shape) {
    using Read = Form<Vec3>;
    if (shape.is_a("SphereShape3D")) return Read(Primitive<Vec3>{.radius = shape.get<double>("radius"_name)});
    if (shape.is_a("CapsuleShape3D")) return Read(capsule_of<Vec3>(shape));
    if (shape.is_a("BoxShape3D"))
        return Read(Primitive<Vec3>{.shape = Shape::box, .extent = shape.get<Vec3>("size"_name) / 2});
    if (shape.is_a("CylinderShape3D"))
        return Read(cylinder_faces(shape.get<double>("radius"_name), shape.get<double>("height"_name)));
    if (shape.is_a("ConvexPolygonShape3D")) return Read(convex_hull(shape.get<std::vector<Vec3>>("points"_name)));
    if (shape.is_a("HeightMapShape3D")) return Read(height_map_faces(shape));
    if (shape.is_a("ConcavePolygonShape3D")) {
        auto corners = shape.call<std::vector<Vec3>>("get_faces"_name);
        std::vector<std::uint32_t> indices = counting_to(corners.size());
        return Read(from_clockwise(std::move(corners), std::move(indices)));
    }
    if (shape.is_a("WorldBoundaryShape3D")) {
        struct Plane {
            Vec3f normal;
            float distance;
        };
        const Plane plane = ConvertBytes<Plane, GDEXTENSION_VARIANT_TYPE_PLANE>::unwrap(shape.get("plane"_name));
        return Read(plane_of(vec_cast<Vec3>(plane.normal), plane.distance));
    }
    return std::nullopt;
}

template <>
std::optional<Form<Vec2>> read_shape(const Object& shape) {
    using Read = Form<Vec2>;
    if (shape.is_a("CircleShape2D")) return Read(Primitive<Vec2>{.radius = shape.get<double>("radius"_name)});
    if (shape.is_a("CapsuleShape2D")) return Read(capsule_of<Vec2>(shape));
    if (shape.is_a("RectangleShape2D"))
        return Read(Primitive<Vec2>{.shape = Shape::box, .extent = shape.get<Vec2>("size"_name) / 2});
    if (shape.is_a("ConvexPolygonShape2D")) return Read(outline(shape.get<std::vector<Vec2>>("points"_name)));
    if (shape.is_a("SegmentShape2D"))
        return Read(Faces<Vec2>{.vertices = {shape.get<Vec2>("a"_name), shape.get<Vec2>("b"_name)}, .indices = {0, 1}});
    if (shape.is_a("ConcavePolygonShape2D")) {
        const auto ends = shape.get<std::vector<Vec2>>("segments"_name);
        return Read(Faces<Vec2>{.vertices = ends, .indices = counting_to(ends.size() / 2 * 2)});
    }
    if (shape.is_a("WorldBoundaryShape2D"))
        return Read(plane_of(shape.get<Vec2>("normal"_name), shape.get<double>("distance"_name)));
    return std::nullopt;
}

/// The triangles of one surface of a Mesh. `Mesh.get_faces` would round them to a tenth of a millimetre.
Faces<Vec3> surface_faces(const Object& mesh, std::int64_t surface) {
    using mesh_format::index_array, mesh_format::triangles, mesh_format::vertex_array;
    const Variant kind = mesh.call("surface_get_primitive_type"_name, surface);  // Only an ArrayMesh says.
    if (!kind.is_nil() && kind.as<std::int64_t>() != triangles) return {};

    const Variant arrays = mesh.call("surface_get_arrays"_name, surface);
    auto vertices = arrays[vertex_array].as<std::vector<Vec3>>();
    for (const Vec2& flat : arrays[vertex_array].as<std::vector<Vec2>>()) vertices.push_back(vec_cast<Vec3>(flat));
    const auto given = arrays[index_array].as<std::vector<std::int32_t>>();
    std::vector<std::uint32_t> indices(given.begin(), given.end());
    if (indices.empty()) indices = counting_to(vertices.size());
    if (std::ranges::any_of(indices, [&](std::uint32_t index) { return index >= vertices.size(); })) return {};
    return from_clockwise(std::move(vertices), std::move(indices));
}

/// The material that a mesh instance draws a surface in, in place of the mesh's own; or none.
template <Vector V>
Object overriding_material(const Object& instance, std::int64_t surface) {
    if constexpr (!is_3d<V>) return instance.get<Object>("material"_name);
    const auto for_all = instance.get<Object>("material_override"_name);
    return for_all ? for_all : instance.call<Object>("get_surface_override_material"_name, surface);
}

template <Vector V>
bool is_sound(const Primitive<V>& primitive) {
    const double sum = primitive.radius + length(primitive.extent) + length(primitive.position);
    return std::isfinite(sum) && primitive.radius >= 0;
}

}  // namespace

template <>
Faces<Vec2> collision_polygon_faces(const Object& node) {
    return outline(node.get<std::vector<Vec2>>("polygon"_name));
}

template <>
Faces<Vec3> collision_polygon_faces(const Object& node) {
    const std::vector<Vec2> corners = collision_polygon_faces<Vec2>(node).vertices;
    const auto half_depth = node.get<double>("depth"_name) / 2;
    // The corners of the front, and then those of the back.
    Faces<Vec3> faces;
    for (const double z : {half_depth, -half_depth}) {
        for (const Vec2& corner : corners) faces.vertices.push_back({corner.x, corner.y, z});
    }
    const auto back = static_cast<std::uint32_t>(corners.size());
    for (std::uint32_t i = 0; i < back; ++i) {
        const std::uint32_t next = (i + 1) % back;
        faces.indices.insert(faces.indices.end(), {i, back + i, back + next, i, back + next, next});
    }

    // These run the same way round as the corners.
    const auto given =
        Object::singleton("Geometry2D"_name).call<std::vector<std::int32_t>>("triangulate_polygon"_name, corners);
    const std::vector<std::uint32_t> cap(given.begin(), given.end());
    faces.indices.insert(faces.indices.end(), cap.begin(), cap.end());
    for (auto index = cap.rbegin(); index != cap.rend(); ++index) faces.indices.push_back(back + *index);
    return faces;
}

Faces<Vec3> box_faces(const Vec3& half_sizes) {
    std::vector<Vec3> corners;
    for (const double x : {-half_sizes.x, half_sizes.x}) {
        for (const double y : {-half_sizes.y, half_sizes.y}) {
            for (const double z : {-half_sizes.z, half_sizes.z}) corners.push_back({x, y, z});
        }
    }
    return convex_hull(corners);
}

Ref<MaterialResource> material_in_metadata(const Object& object) {
    if (!object.call<bool>("has_meta"_name, material_key)) return {};
    const auto material = object.call<Object>("get_meta"_name, material_key);
    if (material.native<MaterialResource>() != nullptr) return material;
    warn_once(object, std::string("its ") + material_key + " metadata is not a DeadeyeMaterial, so it is ignored.");
    return {};
}

bool is_supported_shape(const Object& shape) {
    // Those that `read_shape` has a case for.
    constexpr std::array supported{"SphereShape3D",         "CapsuleShape3D",        "BoxShape3D",
                                   "CylinderShape3D",       "ConvexPolygonShape3D",  "HeightMapShape3D",
                                   "ConcavePolygonShape3D", "WorldBoundaryShape3D",  "CircleShape2D",
                                   "CapsuleShape2D",        "RectangleShape2D",      "ConvexPolygonShape2D",
                                   "SegmentShape2D",        "ConcavePolygonShape2D", "WorldBoundaryShape2D"};
    return std::ranges::any_of(supported, [&](const char* kind) { return shape.is_a(kind); });
}

template <Vector V>
Faces<V> Shapes<V>::read_mesh(const Object& mesh, const Object& instance) {
    Faces<V> faces;
    const auto surfaces = mesh.call<std::int64_t>("get_surface_count"_name);
    for (std::int64_t surface = 0; surface < surfaces; ++surface) {
        const Faces<Vec3> read = surface_faces(mesh, surface);
        if constexpr (is_3d<V>) {
            faces.append(read, {});
        } else {
            for (std::size_t i = 0; i < read.indices.size(); i += 3) {
                const auto corner = [&](std::size_t k) { return vec_cast<Vec2>(read.vertices[read.indices[i + k]]); };
                faces.append(outline({corner(0), corner(1), corner(2)}), {});
            }
        }
        auto own = material_in_metadata(overriding_material<V>(instance, surface));
        if (!own) own = material_in_metadata(mesh.call<Object>("surface_get_material"_name, surface));
        faces.materials.resize(faces.count(), own ? std::optional(catalog_.material_id(own)) : std::nullopt);
    }
    if constexpr (!is_3d<V>) remove_inner_edges(faces);
    return faces;
}

template <Vector V>
std::optional<Form<V>> Shapes<V>::read(const Object& resource) {
    if (resource.is_a("Mesh")) return Form<V>(read_mesh(resource, {}));
    std::optional<Form<V>> form = read_shape<V>(resource);
    // As degenerate faces, since the core would refuse a whole rig for one such part.
    if (form && form->primitive() && !is_sound(*form->primitive())) return Form<V>(Faces<V>{.vertices = {V{}}});
    return form;
}

template <Vector V>
std::shared_ptr<const Form<V>> Shapes<V>::form_of_instance(const Object& instance) {
    const auto mesh = instance.get<Object>("mesh"_name);
    std::shared_ptr<const Form<V>> shared = form_of(mesh, instance);
    const auto surfaces = mesh.call<std::int64_t>("get_surface_count"_name);
    for (std::int64_t surface = 0; surface < surfaces; ++surface) {
        if (!material_in_metadata(overriding_material<V>(instance, surface))) continue;
        const auto own = std::make_shared<Form<V>>(read_mesh(mesh, instance));
        own->depend_on(shared);
        return own;
    }
    return shared;
}

template <Vector V>
std::shared_ptr<const Form<V>> Shapes<V>::form_of(const Object& resource, const Object& user) {
    if (!resource) return nullptr;
    if (const auto known = entries_.find(resource.id()); known != entries_.end()) {
        const std::shared_ptr<Form<V>> form = known->second.form.lock();
        if (form && !form->is_stale()) return form;
    }

    std::optional<Form<V>> fresh = read(resource);
    if (!fresh) {
        warn_once(user, "its " + resource.call<std::string>("get_class"_name) +
                            " is not supported, so shots pass through it.");
        return nullptr;
    }
    if (entries_.size() > 2 * size_after_pruning_) {
        std::erase_if(entries_, [](const auto& entry) { return entry.second.form.expired(); });
        size_after_pruning_ = entries_.size();
    }
    const auto form = std::make_shared<Form<V>>(std::move(*fresh));
    const auto mark_stale = [weak = std::weak_ptr(form)](const Variant&) {
        if (const auto alive = weak.lock()) alive->mark_stale();
    };
    entries_[resource.id()] = {form, Connection(resource, "changed"_name, mark_stale)};
    return form;
}

template class Shapes<Vec2>;
template class Shapes<Vec3>;

}  // namespace deadeye::godot
