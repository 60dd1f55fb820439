// Builds a mesh from the caller's arrays. Faces with no area are dropped, a tree is built over the rest in scratch
// memory, and then one block of just the right size takes the tree and the faces, in the order of its leaves.

#include "math/arena.hpp"
#include "math/hasher.hpp"
#include "math/roots.hpp"
#include "math/sort.hpp"
#include "math/traps.hpp"
#include "scene/limits.hpp"
#include "scene/mesh_arrays.hpp"
#include "scene/mesh_core.hpp"
#include "scene/tree_build.hpp"

namespace deadeye::detail {
namespace {

/// Reads the faces of the caller's arrays.
struct MeshSource : MeshArrays {
    [[nodiscard]] std::size_t face_count() const { return indices.size() / corners_per_face; }

    [[nodiscard]] Triangle triangle(std::size_t face) const {
        const std::uint32_t* const corners = &indices[face * corners_per_face];
        const Vec3 first = vertex(corners[0]);
        const Vec3 second = vertex(corners[1]);
        if (corners_per_face == 3) return Triangle::of(first, second, vertex(corners[2]));
        // A 2D segment becomes a triangle that stands across z = 0. Its section there is the segment, and its nearest
        // point to any point of that plane is on the segment too.
        const Vec3 up{0, 0, max_norm(second - first) / 2};
        return Triangle::of(first - up, second, first + up);
    }

    [[nodiscard]] MaterialId material(std::size_t face) const { return Column(options.materials)[face]; }

    [[nodiscard]] Status validate() const {
        DEADEYE_TRY(require(face_count() <= max_mesh_faces, Status::too_many_faces));
        DEADEYE_TRY(require(indices.size() % corners_per_face == 0, Status::bad_index));
        DEADEYE_TRY(check_lengths(face_count(), options.materials));
        DEADEYE_TRY(require(within(options.seam.value_or(0), 0, largest_size), Status::bad_tolerance));
        for (const std::uint32_t index : indices) DEADEYE_TRY(require(index < vertex_count, Status::bad_index));
        for (std::size_t i = 0; i < vertex_count; ++i)
            DEADEYE_TRY(require(is_in_range(vertex(i)), Status::bad_position));
        return require(face_count() > 0, Status::no_faces);
    }

    /// Returns the median of a sample of the vertices, as the origin for the tree's floats. Unlike the centre of the
    /// bounds, it is not drawn away by a few far faces.
    [[nodiscard]] Vec3 middle() const {
        // An odd number has a middle one, and the origin need only be roughly right.
        constexpr std::size_t samples = 15;
        Vec3 median;
        for (const auto axis : coordinates) {
            std::array<double, samples> values{};
            for (std::size_t i = 0; i < samples; ++i) values[i] = vertex(indices[indices.size() * i / samples]).*axis;
            insertion_sort(std::span(values), std::less());
            median.*axis = values[samples / 2];
        }
        return median;
    }
};

/// Gives the core its bounds and its seam.
void measure_mesh(const MeshSource& source, MeshCore& core) {
    for (const std::uint32_t index : source.indices) core.bounds.include(source.vertex(index));
    core.origin = source.middle();
    core.magnitude = max(max_norm(core.bounds.low), max_norm(core.bounds.high));
    const double size = max_norm(core.bounds.high - core.bounds.low);
    core.least_seam = source.options.seam.value_or(0);
    // Unless the caller gives a seam, it is at most this share of the mesh's size. Float vertices have wider cracks.
    const double largest_share = source.is_float ? 0x1p-16 : 0x1p-22;
    core.most_seam = source.options.seam.value_or(size * largest_share);
    core.most_seam = core.seam(core.magnitude);
}

/// Writes a box for each face that has area, and counts and hashes those faces.
void list_faces(const MeshSource& source, MeshCore& core, TreeItem* items) {
    Hasher hasher;
    hasher.add(core.least_seam, core.most_seam);
    for (std::uint32_t face = 0; face < source.face_count(); ++face) {
        const Triangle triangle = source.triangle(face);
        if (!triangle.has_area()) continue;
        const auto& [a, b, c] = triangle;
        const Aabb box{min_per_axis(min_per_axis(a, b), c), max_per_axis(max_per_axis(a, b), c)};
        items[core.face_count] = {FloatAabb::around(box.grown(core.seam(triangle.magnitude())), core.origin), face};
        ++core.face_count;
        // A hash for each face keeps the chain of dependent steps short.
        Hasher one_face;
        one_face.add(a, b, c, face, source.material(face));
        hasher.add(one_face.value());
    }
    core.hash = hasher.value();
}

void allocate_mesh(MeshCore& core, std::uint32_t node_count, Arena& arena) {
    // A leaf is read four lanes at a time, which may run past the last one's end.
    constexpr std::size_t spare_numbers = 3;
    arena.take<std::byte>(sizeof(MeshCore));
    core.owners = arena.take<std::atomic<std::uint32_t>>(1);
    core.nodes = arena.take_on_cache_line<TreeNode>(node_count);
    core.corners = arena.take<double>(std::uint64_t{core.face_count} * numbers_per_face + spare_numbers);
    core.faces = arena.take<std::uint32_t>(core.face_count);
    core.materials = arena.take<MaterialId>(core.face_count);
}

/// Copies a leaf's faces into the core, in the layout that MeshWalk reads.
void fill_leaf(const MeshSource& source, const TreeItem* items, const LeafRun& run, MeshCore& core) {
    assert(run.first + run.count <= core.face_count);
    for (std::uint32_t lane = 0; lane < run.count; ++lane) {
        const std::uint32_t index = run.first + lane;
        const std::uint32_t face = items[index].id;
        const auto [a, b, c] = source.triangle(face);
        double* number = core.rows_of(run) + lane;
        for (const double value : {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}) {
            *number = value;
            number += run.count;
        }
        core.faces[index] = face;
        core.materials[index] = source.material(face);
    }
}

Result<Block> allocate_for_mesh(const MeshSource& source, std::uint64_t bytes) {
    DEADEYE_TRY(require(bytes <= std::numeric_limits<std::size_t>::max() / 2, Status::out_of_memory));
    Block block = Block(source.options.allocator).another(static_cast<std::size_t>(bytes));
    DEADEYE_TRY(require(block.data() != nullptr, Status::out_of_memory));
    return {Status::ok, std::move(block)};
}

Result<SharedMesh> build_core(const MeshSource& source) {
    DEADEYE_TRY(source.validate());
    const std::uint64_t item_bytes = std::uint64_t{source.face_count()} * sizeof(TreeItem);
    const Result<Block> scratch =
        allocate_for_mesh(source, item_bytes + std::uint64_t{most_nodes(source.face_count())} * sizeof(TreeNode));
    DEADEYE_TRY(scratch.status);
    auto* const items = reinterpret_cast<TreeItem*>(scratch->data());
    auto* const nodes = reinterpret_cast<TreeNode*>(scratch->data() + item_bytes);

    MeshCore plan;
    plan.uses_avx2 = best_simd() == Simd::avx2;
    measure_mesh(source, plan);
    list_faces(source, plan, items);
    DEADEYE_TRY(require(plan.face_count > 0, Status::no_faces));
    const std::uint32_t node_count = build_tree({items, plan.face_count}, nodes);

    Arena sizes;
    allocate_mesh(plan, node_count, sizes);
    Result<Block> memory = allocate_for_mesh(source, sizes.used());
    DEADEYE_TRY(memory.status);
    auto* const core = ::new (memory->data()) MeshCore(std::move(plan));
    Arena arena(memory->data());
    allocate_mesh(*core, node_count, arena);
    ::new (core->owners) std::atomic<std::uint32_t>(0);
    core->memory = std::move(*memory);

    std::copy_n(nodes, node_count, core->nodes);
    for (const TreeNode& node : std::span(nodes, node_count)) {
        for (const std::uint32_t child : node.children) {
            if ((child & TreeNode::leaf_flag) != 0)
                fill_leaf(source, items, LeafRun::of(child & ~TreeNode::leaf_flag), *core);
        }
    }
    return {Status::ok, SharedMesh(core)};
}

}  // namespace

Status build_mesh(SharedMesh& mesh, const MeshArrays& arrays) {
    assert(arrays.corners_per_face == 2 || arrays.corners_per_face == 3);
    DEADEYE_MASK_TRAPS(build_mesh(mesh, arrays));
    Result<SharedMesh> built = build_core(MeshSource{arrays});
    mesh = std::move(*built);
    return built.status;
}

}  // namespace deadeye::detail
