#include <thread>

#include "support/meshes.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

Scene scene_with(const Mesh& mesh, const Placement& placement = {}) {
    Scene scene = *Scene::create({.max_parts = 0});
    EXPECT_OK(scene.add_mesh(mesh, placement).status);
    return scene;
}

/// A corner of a face, a point on one of its edges, or one within it.
Vec3 point_on(const Triangles& faces, Random& random) {
    const auto [a, b, c] = faces[random.below(static_cast<int>(faces.size()))];
    const int kind = random.below(3);
    return a + (b - a) * (kind > 0 ? random.between(0, 0.5) : 0) + (c - a) * (kind > 1 ? random.between(0, 0.5) : 0);
}

TEST(Mesh, NoneOfAMillionCastsGetsOutOfAClosedMesh) {
    Random random(1);
    for (const double far : {0.0, 1e3, 1e6, 1e9}) {
        for (const bool has_seams : {false, true}) {
            const Vec3 centre{far, -far / 2, far / 7};
            Triangles shell = cave(random, centre);
            if (has_seams) shell.turn_inside_out();
            const Scene scene = scene_with(shell.mesh({.seam = has_seams ? std::nullopt : std::optional(0.0)}));
            for (int i = 0; i < 125'000; ++i) {
                const Vec3 from = centre + (i % 3 == 0 ? Vec3{} : random.in_box(2));
                const double radius = i % 8 == 0 ? random.log_between(1e-14, 1) : 0;
                const Result<Contact> contact = scene.cast({from, from + (point_on(shell, random) - from) * 5, radius});
                ASSERT_OK(contact.status) << far << ' ' << i;
                ASSERT_LE(length(contact->point - centre), 10.001);
            }
        }
    }
}

TEST(Mesh, AChainOfRaysCannotSlipThroughAtAJoint) {
    Random random(2);
    const Triangles shell = cave(random, {});
    const Scene scene = scene_with(shell.mesh());
    for (int i = 0; i < 50'000; ++i) {
        const Vec3 joint = point_on(shell, random) * (1 + 1e-15 * random.between(-100, 100));
        ASSERT_TRUE(scene.cast({{}, joint}) || scene.cast({joint, joint * 3})) << i;
    }
}

TEST(Mesh, CracksAtTJunctionsAreShut) {
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        // One face on one side of an edge, and two on the other that meet on it, but for a float's rounding.
        const Vec3 a = random.in_box(3000), along = random.direction() * 200, across = cross(along, random.direction());
        const Vec3 joint = a + along * random.between(0.2, 0.8);
        std::vector<Vec3f> vertices;
        for (const Vec3& v : {a, a + along, joint + across, joint, joint - across})
            vertices.push_back(vec_cast<Vec3f>(v));
        const Scene scene = scene_with(*Mesh::create(vertices, std::vector<std::uint32_t>{0, 1, 2, 0, 4, 3, 3, 4, 1}));
        const Vec3 normal = cross(along, across) / length(cross(along, across));
        for (int i = 0; i < 200; ++i) {
            const Vec3 point = joint + across * (random.between(-3e-4, 3e-4) / length(across));
            ASSERT_OK(scene.cast({point + normal * 50, point - normal * 50, i % 2 * 1e-6}).status);
        }
    }
}

TEST(Mesh, AContactNamesItsFaceAndMaterialAndFacesTheCast) {
    Triangles faces;
    faces.add({}, {1}, {2});
    faces.add_parallelogram({5, -1, -1}, {0, 2}, {0, 0, 2});
    const std::array<MaterialId, 3> materials{7, 8, 9};
    const Mesh mesh = faces.mesh({.materials = materials});
    EXPECT_EQ(mesh.face_count(), 2U);
    const Scene scene = scene_with(mesh, {.id = 4});

    const Contact front = *scene.cast({{0, -0.5, 0.5}, {10, -0.5, 0.5}});
    EXPECT_EQ(std::tuple(front.entry, front.part, front.material, front.id, front.wall),
              std::tuple(0.5, 2U, 9, 4U, true));
    EXPECT_EQ(front.normal, Vec3{-1});
    const Contact back = *scene.cast({{10, 0.5, -0.5}, {0, 0.5, -0.5}, 1});
    EXPECT_EQ(std::tuple(back.entry, back.part, back.material), std::tuple(0.4, 1U, 8));
    EXPECT_EQ(back.normal, Vec3{1});
    EXPECT_EQ(back.point, (Vec3{5, 0.5, -0.5}));
}

TEST(Mesh, ExitsAreTheFarSidesOfSolids) {
    Triangles faces;
    faces.add_box({1, -1, -1}, {2, 1, 1});
    faces.add_box({4, -1, -1}, {6, 1, 1});
    faces.add_box({5, -2, -2}, {7, 2, 2});
    faces.add_parallelogram({9, -1, -1}, {0, 0, 2}, {0, 2});
    const Scene scene = scene_with(faces.mesh());
    for (const double radius : {0.0, 0.25}) {
        std::array<Contact, 8> contacts;
        // The line runs through the diagonal that the faces of each side share.
        ASSERT_EQ(scene.cast_all({{}, {10}, radius}, contacts).size(), 3U);
        const std::array<Vec2, 3> spans{{{1, 2}, {4, 7}, {9, 9}}};
        for (std::size_t i = 0; i < spans.size(); ++i)
            EXPECT_TRUE(near(Vec2{contacts[i].entry, contacts[i].exit} * 10, spans[i] + Vec2{-radius, radius}, 1e-9));
        EXPECT_NEAR(scene.cast({.to = {1.5}, .radius = radius, .through_meshes = true})->exit * 1.5, 2 + radius, 1e-9);
    }
}

// The reference marks each unit of the line that a box covers. Many of the boxes begin or end together.
TEST(Mesh, SolidsThatAreFlushOrOverlapHaveOneExit) {
    constexpr int units = 8;
    constexpr std::array<std::pair<double, double>, 4> spans{{{-1, 1}, {-2, 1}, {-1, 0}, {0, 1}}};
    Random random(1);
    for (int trial = 0; trial < 500; ++trial) {
        Triangles faces;
        std::array<bool, units + 1> is_solid{};
        for (int box = 0; box < 4; ++box) {
            const int from = random.below(units);
            const int to = std::min(from + 1 + random.below(3), units);
            const auto [left, right] = spans[random.below(4)];
            faces.add_box({1.0 + from, left, -1}, {1.0 + to, right, 1});
            std::fill(is_solid.begin() + from, is_solid.begin() + to, true);
        }
        const auto* const first = std::ranges::find(is_solid, true);
        const auto* const end = std::find(first, is_solid.cend(), false);
        const double far_side = 1.0 + static_cast<double>(end - is_solid.data());
        const Scene scene = scene_with(faces.mesh());
        for (const double radius : {0.0, 0.25}) {
            const Contact contact = *scene.cast({.to = {10}, .radius = radius, .through_meshes = true});
            ASSERT_NEAR(contact.exit * 10, far_side + radius, 1e-9) << trial;
        }
    }
}

TEST(Mesh, ASheetOnASolidDoesNotMoveItsExit) {
    for (const double sheet_at : {1.0, 2.0}) {
        for (const bool faces_away : {false, true}) {
            // A sheet that faces away from the near side looks just like the back of a double-sided one.
            if (faces_away && sheet_at == 1) continue;
            Triangles faces;
            faces.add_parallelogram({sheet_at, -1, -2}, {0, 0, 3}, {0, 4});
            if (faces_away) faces.turn_inside_out();
            faces.add_box({1, -1, -1}, {2, 1, 1});
            faces.add_box({4, -1, -1}, {6, 1, 1});
            EXPECT_NEAR(scene_with(faces.mesh()).cast({.to = {10}, .through_meshes = true})->exit, 0.2, 1e-9);
        }
    }
}

TEST(Mesh, ASphereSlidesOverTheEdgesInAFloor) {
    Triangles floor;
    for (int x = -4; x < 4; ++x) {
        for (int y = -4; y < 4; ++y) floor.add_parallelogram({1.0 * x, 1.0 * y}, {1}, {0, 1});
    }
    Random random(4);
    const Placement tilted{.position = {100, 50, 3}, .rotation = {0.3, 0.1, 0.2, 0.9}};
    const Scene scene = scene_with(floor.mesh(), tilted);
    const auto above = [&](double height) {
        return tilted.position + rotated({random.between(-3, 3), random.between(-3, 3), height}, tilted.rotation);
    };
    for (int i = 0; i < 5000; ++i) {
        const double radius = random.log_between(1e-3, 0.9);
        ASSERT_EQ(scene.cast({above(radius), above(radius), radius}).status, Status::no_contact) << i;
        const Result<Contact> landing = scene.cast({above(radius + 0.01), above(radius - 0.001), radius});
        ASSERT_TRUE(near(landing->normal, rotated({0, 0, 1}, tilted.rotation), 1e-6)) << i;
    }
}

TEST(Mesh, IsSharedByScenesAndLastsAsLongAsAnyHasIt) {
    Triangles cube;
    cube.add_box({-1, -1, -1}, {1, 1, 1});
    CountingAllocator memory;
    Scene copy = *Scene::create({.max_parts = 0});
    {
        const Mesh mesh = cube.mesh({.allocator = memory.get()});
        EXPECT_EQ(memory.bytes, mesh.bytes());
        Scene scene = scene_with(mesh, {.position = {5}});
        ASSERT_OK(
            scene.add_mesh(mesh, {.position = {0, 9}, .rotation = {0, 0, std::sin(pi / 8), std::cos(pi / 8)}}).status);
        ASSERT_OK(copy.copy_from(scene));
        EXPECT_EQ(memory.bytes, mesh.bytes());
    }
    EXPECT_NEAR(copy.cast({{}, {10}})->entry, 0.4, 1e-12);
    EXPECT_NEAR(copy.cast({{}, {0, 10}})->entry, (9 - std::sqrt(2)) / 10, 1e-6);
    copy = {};
    EXPECT_EQ(memory.bytes, 0U);
}

TEST(Mesh, IsNamedByItsContent) {
    Triangles faces = terrain(4, 1);
    const std::uint64_t name = faces.mesh().hash();
    EXPECT_EQ(faces.mesh().hash(), name);
    EXPECT_NE(faces.mesh({.materials = std::array<MaterialId, 1>{1}}).hash(), name);
    faces.vertices[3].z += 1e-9;
    EXPECT_NE(faces.mesh().hash(), name);
}

TEST(Mesh, FacesThatAllCoincideOrDifferVastlyInSizeStillBuild) {
    Triangles faces;
    for (int i = 0; i < 5000; ++i) faces.add({1, -1, -1}, {1, 1, -1}, {1, 0, 1});
    for (int i = 0; i < 90; ++i) {
        const double size = std::pow(2, i - 45);
        faces.add({-size, -size, -size}, {-size, size, -size}, {-size, 0, size});
    }
    const Scene scene = scene_with(faces.mesh());
    EXPECT_EQ(scene.cast({{0.5}, {2}})->part, 0U);
    EXPECT_EQ(scene.cast({{-3}, {-5}})->part, 5047U);
}

TEST(Mesh, BadArraysAreRefusedWithTheCauseAndKeepNoMemory) {
    using Indices = std::vector<std::uint32_t>;
    CountingAllocator memory;
    const auto status = [&](const std::vector<Vec3>& vertices, const Indices& indices, MeshOptions options = {}) {
        options.allocator = memory.get();
        return Mesh::create(vertices, indices, options).status;
    };
    const std::vector<Vec3> good{{}, {1}, {0, 1}};
    EXPECT_EQ(status({{}, {nan}, {0, 1}}, {0, 1, 2}), Status::bad_position);
    EXPECT_EQ(status({{}, {1e300}, {0, 1}}, {0, 1, 2}), Status::bad_position);
    EXPECT_EQ(status(good, {0, 1, 3}), Status::bad_index);
    EXPECT_EQ(status(good, {0, 1, 2, 0}), Status::bad_index);
    EXPECT_EQ(status(good, {}), Status::no_faces);
    EXPECT_EQ(status(good, {0, 1, 1}), Status::no_faces);
    EXPECT_EQ(status(good, {0, 1, 2}, {.materials = std::array<MaterialId, 2>{}}), Status::bad_length);
    EXPECT_EQ(status(good, {0, 1, 2}, {.seam = -1}), Status::bad_tolerance);
    memory.allocations = 0;
    for (memory.allowed = 0; status(good, {0, 1, 2}) == Status::out_of_memory; ++memory.allowed) memory.allocations = 0;
    EXPECT_GT(memory.allowed, 0);
    EXPECT_EQ(memory.bytes, 0U);

    // Untouched memory costs nothing, and the refusal comes before any of it is read.
    const std::size_t count = 3 * (max_mesh_faces + 1);
    std::uint32_t* const too_many = std::allocator<std::uint32_t>().allocate(count);
    EXPECT_EQ(Mesh::create(good, {too_many, count}).status, Status::too_many_faces);
    std::allocator<std::uint32_t>().deallocate(too_many, count);
}

TEST(Mesh, ManyThreadsCastAtOnce) {
    const Scene scene = scene_with(terrain(40, 2).mesh());
    Random random(6);
    std::vector<Cast> casts(2000);
    for (Cast& cast : casts) cast = {random.in_box(30), random.in_box(30), random.between(0, 1)};
    std::vector<std::vector<Result<Contact>>> results(4, std::vector<Result<Contact>>(casts.size()));
    {
        std::vector<std::jthread> threads;
        threads.reserve(results.size());
        for (auto& own : results) threads.emplace_back([&] { EXPECT_OK(scene.cast(casts, own)); });
    }
    for (std::size_t i = 0; i < casts.size(); ++i) {
        const Result<Contact> alone = scene.cast(casts[i]);
        for (const auto& own : results)
            ASSERT_EQ(std::pair(own[i].status, own[i]->point), std::pair(alone.status, alone->point));
    }
}

}  // namespace
}  // namespace deadeye::testing
