#include <algorithm>
#include <numeric>

#include "support/meshes.hpp"
#include "support/playing.hpp"

namespace deadeye::testing {
namespace {

class Materials : public Playing {
protected:
    enum Stuff : MaterialId { stone, wood, brick };
    const std::vector<Material> stuffs{{}, {.resistance = 2, .sheet_thickness = 0.1}, {.resistance = 10}};

    struct Slab {
        double from, to;
        MaterialId material;
    };
    /// Across the x axis: as boxes, as a mesh each, or all in one mesh.
    void build(const std::vector<Slab>& slabs, int form) {
        Triangles all;
        std::vector<MaterialId> materials;
        for (const Slab& slab : slabs) {
            Collider box = box_wall({slab.from, -50, -40}, {slab.to, 45, 50});
            box.material = slab.material;
            if (form == 0) {
                world.add(box);
                continue;
            }
            all.add_box(box.position - box.extent, box.position + box.extent);
            materials.resize(all.size(), slab.material);
            if (form == 2 && &slab != &slabs.back()) continue;
            world.add_mesh(all.mesh({.materials = materials}));
            all = {};
            materials.clear();
        }
    }
};
INSTANTIATE_TEST_SUITE_P(Rates, Materials, usual_tick_rates);

TEST_P(Materials, PenetrationFollowsItsRuleThroughBoxesAndMeshes) {
    for (int trial = 0; trial < 24; ++trial) {
        SCOPED_TRACE(trial);
        const double radius = trial % 2 == 0 ? 0 : 0.02;
        const Vec3 heading = trial / 2 % 2 == 0 ? Vec3{1} : Vec3{0.8, 0.6};
        const bool is_hitscan = trial / 4 % 2 == 1;
        create({.radius = radius, .penetration = 2}, stuffs);
        build({{5, 5.2, wood}, {10, 10.05, brick}, {10.05, 10.15, wood}, {20, 20.5, wood}}, trial / 8);
        const Projectile bullet{.velocity = heading * 100};
        if (!is_hitscan) world.spawn(bullet);
        const std::vector<Event> events = is_hitscan ? hitscan(bullet, 99) : play_to(1);
        ASSERT_EQ(story(events), "enter exit enter exit enter exit wall");

        double left = 2;
        const std::array<Slab, 3> crossed{{{5, 5.2, wood}, {10, 10.05, brick}, {10.05, 10.15, wood}}};
        for (std::size_t i = 0; i < crossed.size(); ++i) {
            const Event& in = events[2 * i];
            const Event& out = events[2 * i + 1];
            EXPECT_TRUE(near(in.point, heading * (crossed[i].from / heading.x), 1e-9));
            EXPECT_TRUE(near(out.point, heading * (crossed[i].to / heading.x), 1e-9));
            EXPECT_EQ(std::tuple(in.normal, out.normal, out.material),
                      std::tuple(Vec3{-1}, Vec3{1}, crossed[i].material));
            EXPECT_NEAR(length(in.velocity), 100 * std::sqrt(left / 2), 1e-9);
            left -= stuffs[crossed[i].material].resistance * (crossed[i].to - crossed[i].from) / heading.x;
            EXPECT_TRUE(near(out.velocity, heading * (100 * std::sqrt(left / 2)), 1e-9));
        }
        const double last_leg = (20 - 10.15 - 2 * radius) / heading.x / length(events[5].velocity);
        EXPECT_NEAR(events[6].time - events[5].time, is_hitscan ? 0 : last_leg, 1e-9);
        EXPECT_TRUE(events[6].is_final);
    }
}

TEST_P(Materials, WhatIsBehindOrWithinAPlankStillCounts) {
    for (int form = 0; form < 3; ++form) {
        create({.pierce = 1, .penetration = 9}, stuffs);
        build({{5, 6, wood}, {6, 7, stone}}, form);
        world.add({.position = {5.5}, .radius = 0.1});
        world.spawn({.velocity = {100}});
        const std::vector<Event> events = play_to(1);
        ASSERT_EQ(story(events), "enter hit exit wall") << form;
        EXPECT_EQ(std::pair(events.back().kind, events.back().material), std::pair(EventKind::wall, MaterialId{stone}));
        EXPECT_NEAR(events.back().point.x, 6, 1e-9);
    }
}

// The reference charges each unit of the line for the most resistant solid that covers it.
TEST_P(Materials, WhereSolidsOverlapTheMostResistantCountsInAnyOrderAndForm) {
    constexpr int units = 6;
    constexpr double unit = 0.125, start = 5, budget = 99;
    Random random(static_cast<std::uint64_t>(GetParam()));
    for (int trial = 0; trial < quick_or_full(60, 3000); ++trial) {
        std::vector<Slab> slabs;
        std::array<double, units> resistance{};
        const MaterialId rare = trial % 3 == 0 ? stone : brick;
        for (const MaterialId material : {MaterialId{wood}, MaterialId{wood}, MaterialId{brick}, rare}) {
            const int from = random.below(units);
            const int to = from + 1 + random.below(units - from);
            slabs.push_back({start + from * unit, start + to * unit, material});
            for (int i = from; i < to; ++i) resistance[i] = std::max(resistance[i], stuffs[material].resistance);
        }
        const Vec3 heading = normalized(Vec3{1, random.between(-0.5, 0.5), random.between(-0.5, 0.5)});
        double left = budget;
        int passed = 0;
        for (; passed < units && resistance[passed] < inf; ++passed) left -= resistance[passed] * unit / heading.x;

        for (int arrangement = 0; arrangement < 12; ++arrangement) {
            SCOPED_TRACE(::testing::Message() << "trial " << trial << ", arrangement " << arrangement);
            std::rotate(slabs.begin(), slabs.begin() + 1, slabs.end());
            create({.penetration = budget}, stuffs);
            build(slabs, arrangement / 4);
            const Projectile bullet{.velocity = heading * 100};
            const bool is_hitscan = trial % 2 == 0;
            if (!is_hitscan) world.spawn(bullet);
            const std::vector<Event> events = is_hitscan ? hitscan(bullet, 99) : play_to(0.25);
            ASSERT_FALSE(events.empty());
            for (std::size_t i = 1; i < events.size(); ++i) ASSERT_GE(events[i].point.x, events[i - 1].point.x - 1e-9);
            for (const Event& event : events) {
                if (event.kind == EventKind::exit) continue;
                const auto entered = static_cast<std::size_t>(std::lround((event.point.x - start) / unit));
                ASSERT_EQ(stuffs[event.material].resistance, resistance.at(entered)) << story(events);
            }
            const Event& last = events.back();
            ASSERT_EQ(last.kind, passed < units ? EventKind::wall : EventKind::exit) << story(events);
            ASSERT_NEAR(length(last.velocity), 100 * std::sqrt(left / budget), 1e-9) << story(events);
            if (passed < units) {
                ASSERT_NEAR(last.point.x, start + passed * unit, 1e-9);
            }
        }
    }
}

// Each box has the line through its middle, which is on its faces' diagonals, or along one of its sides or edges. The
// reference is as above.
TEST_P(Materials, SolidsOfOneMeshAreEachPaidForOnTheirDiagonalsSidesAndEdges) {
    constexpr int units = 6;
    constexpr double unit = 0.125, start = 5, budget = 99;
    constexpr std::array<std::pair<double, double>, 4> spans{{{-1, 1}, {-1, 1}, {-1, 0}, {0, 1}}};
    Random random(static_cast<std::uint64_t>(GetParam()));
    for (int trial = 0; trial < quick_or_full(300, 10'000); ++trial) {
        Triangles faces;
        std::vector<MaterialId> materials;
        std::array<double, units> resistance{};
        std::array<std::array<double, units>, 4> by_quadrant{};
        for (const MaterialId material : {wood, wood, brick, brick, brick}) {
            const int from = random.below(units);
            const int to = from + 1 + random.below(units - from);
            const bool is_centred = trial % 2 == 0;
            const auto [left, right] = spans[is_centred ? 0 : random.below(4)];
            const auto [bottom, top] = spans[is_centred ? 0 : random.below(4)];
            faces.add_box({start + from * unit, left, bottom}, {start + to * unit, right, top});
            materials.resize(faces.size(), material);
            const std::array<bool, 4> fills{left < 0 && bottom < 0, left < 0 && top > 0, right > 0 && bottom < 0,
                                            right > 0 && top > 0};
            for (int i = from; i < to; ++i) {
                resistance[i] = std::max(resistance[i], stuffs[material].resistance);
                for (std::size_t q = 0; q < fills.size(); ++q) {
                    if (fills[q]) by_quadrant[q][i] = std::max(by_quadrant[q][i], stuffs[material].resistance);
                }
            }
        }
        const auto cost_of = [&](const auto& line) { return std::accumulate(line.begin(), line.end(), 0.0) * unit; };
        const bool is_turned = trial / 2 % 2 == 1;
        const bool is_ray = trial / 4 % 2 == 0;
        const double most = cost_of(resistance);
        double least = most;
        // Rounding moves a turned ray into one of the quadrants, where it may miss a box that it only grazes.
        if (is_turned && is_ray) {
            for (const auto& quadrant : by_quadrant) least = std::min(least, cost_of(quadrant));
        }

        const Quat rotation = is_turned ? turn_about(random.direction(), random.between(0, pi)) : Quat{};
        create({.radius = is_ray ? 0 : 0.05, .penetration = budget}, stuffs, {.max_projectiles = 1});
        world.add_mesh(faces.mesh({.materials = materials}), {.rotation = rotation});
        const std::vector<Event> events = hitscan({.velocity = rotated(Vec3{1}, rotation)}, 99);
        const double speed = events.empty() ? 1 : length(events.back().velocity);
        const double paid = budget * (1 - speed * speed);
        EXPECT_GE(paid, least - 1e-6) << trial << ": " << story(events);
        EXPECT_LE(paid, most + 1e-6) << trial << ": " << story(events);
    }
}

TEST_P(Materials, AShotAlongTheJointOfFlushBoxesPaysForTheirWholeThickness) {
    Random random(static_cast<std::uint64_t>(GetParam()));
    for (int trial = 0; trial < 200; ++trial) {
        SCOPED_TRACE(trial);
        create({.penetration = 9}, stuffs, {.max_projectiles = 1});
        const Quat rotation = trial % 2 == 0 ? Quat{} : turn_about(random.direction(), random.between(0, pi));
        const Vec3 joint{0, random.between(-3, 3), random.between(-3, 3)};
        const auto add_layer = [&](double from, double to, MaterialId material) {
            for (const Vec3& side : {Vec3{0, -1, -1}, Vec3{0, -1, 1}, Vec3{0, 1, -1}, Vec3{0, 1, 1}}) {
                const Vec3 corner = joint + side * random.between(1, 3);
                Collider box = box_wall({from, std::min(joint.y, corner.y), std::min(joint.z, corner.z)},
                                        {to, std::max(joint.y, corner.y), std::max(joint.z, corner.z)});
                box.position = rotated(box.position, rotation);
                box.rotation = rotation;
                box.material = material;
                world.add(box);
            }
        };
        add_layer(5, 5.3, wood);
        // It runs between two boxes, or between all four.
        const Vec3 start = rotated(joint + Vec3{0, 0, trial / 2 % 2 * 0.2}, rotation);
        const Vec3 heading = rotated(Vec3{1}, rotation);
        EXPECT_NEAR(world.scene().cast({start, start + heading * 10})->exit, 0.53, 1e-9);

        const Projectile bullet{.position = start, .velocity = heading * 100};
        world.spawn(bullet);
        for (const std::vector<Event>& events : {hitscan(bullet, 99), play_to(0.25)}) {
            ASSERT_EQ(story(events), "enter exit");
            EXPECT_TRUE(near(events[0].normal, -heading, 1e-9));
            EXPECT_TRUE(near(events[1].normal, heading, 1e-9));
            EXPECT_NEAR(length(events[1].velocity), 100 * std::sqrt((9 - 2 * 0.3) / 9), 1e-9);
        }

        // The first layer must not hide the joints of those behind it.
        add_layer(5.3, 5.4, brick);
        add_layer(5.4, 5.7, stone);
        const std::vector<Event> events = hitscan(bullet, 99);
        ASSERT_EQ(story(events), "enter exit enter exit wall");
        EXPECT_NEAR(length(events.back().velocity), 100 * std::sqrt((9 - 2 * 0.3 - 10 * 0.1) / 9), 1e-9);
    }
}

// With no gravity, drag takes the same share of the speed in each metre.
TEST_P(Materials, AShotUnderDragLeavesAWallWithItsTrueSpeed) {
    constexpr double drag = 0.002, speed = 200;
    for (const double distance : {3.0, 5.0, 11.0, 15.5}) {
        const double arriving = speed * std::exp(-drag * distance);
        for (const MaterialId material : {wood, stone}) {
            create({.flight = {.drag = drag}, .bounces = 1, .restitution = 1, .penetration = 1}, stuffs);
            build({{distance, distance + 0.25, material}}, 0);
            world.spawn({.velocity = {speed}});
            const std::vector<Event> events = play_to(0.25);
            ASSERT_EQ(story(events), material == wood ? "enter exit" : "bounce");
            EXPECT_NEAR(events.back().velocity.x, arriving * (material == wood ? std::sqrt(0.5) : 1), 1e-4);
        }
    }
}

TEST_P(Materials, ABallOnACurveThatClipsAMeshsEdgeGoesThroughItOnce) {
    Random random(static_cast<std::uint64_t>(GetParam()));
    constexpr double radius = 0.01, top = 50;
    create({.flight = {earth}, .radius = radius, .lifetime = 0.25, .penetration = 9}, stuffs);
    build({{5, 5.2, wood}}, 1);
    std::array<std::vector<Event>, 200> by_shot;
    for (std::uint32_t i = 0; i < by_shot.size(); ++i) {
        const double speed = random.between(50, 100);
        const double fall = length(earth) * (5 / speed) * (5 / speed) / 2;
        world.spawn({.position = {0, 0, top + fall + radius * random.between(0.1, 0.8)},
                     .velocity = {speed},
                     .label = {.shot = i}});
    }
    for (const Event& event : play_to(0.5)) by_shot.at(event.label.shot).push_back(event);
    for (const std::vector<Event>& events : by_shot) ASSERT_EQ(story(events), "enter exit expire");
}

TEST_P(Materials, ASheetCountsWhereverItLiesOnASolid) {
    struct Case {
        MaterialId solid, sheet;
        double sheet_at;
        const char* story;
        double ends_at;
    };
    for (const Case& c : {Case{wood, stone, 5, "wall", 5}, Case{wood, stone, 5.25, "enter exit wall", 5.25},
                          Case{stone, wood, 5, "wall", 5}, Case{brick, wood, 5.25, "enter exit enter exit", 5.25}}) {
        for (int trial = 0; trial < 16; ++trial) {
            SCOPED_TRACE(::testing::Message() << c.story << " at " << c.sheet_at << ", trial " << trial);
            const bool faces_away = (trial & 1) != 0;
            const bool is_sheet_first = (trial & 2) != 0;
            const bool is_one_mesh = (trial & 4) != 0;
            create({.radius = (trial & 8) != 0 ? 0.02 : 0, .penetration = 9}, stuffs);
            Triangles faces;
            std::vector<MaterialId> materials;
            for (const bool is_sheet : {is_sheet_first, !is_sheet_first}) {
                if (!is_sheet)
                    faces.add_box({5, -4, -5}, {5.25, 6, 7});
                else if (faces_away)
                    faces.add_parallelogram({c.sheet_at, -3, -2}, {0, 7, 0}, {0, 0, 9});
                else
                    faces.add_parallelogram({c.sheet_at, -3, -2}, {0, 0, 9}, {0, 7, 0});
                materials.resize(faces.size(), is_sheet ? c.sheet : c.solid);
                if (is_one_mesh && is_sheet == is_sheet_first) continue;
                world.add_mesh(faces.mesh({.materials = materials}));
                faces = {};
                materials.clear();
            }
            const std::vector<Event> events = hitscan({.velocity = {1, 0.1, 0.2}}, 99);
            ASSERT_EQ(story(events), c.story);
            EXPECT_NEAR(events.back().point.x, c.ends_at, 1e-9);
            EXPECT_EQ(events.back().material, events.back().is_final ? stone : wood);
        }
    }
}

TEST_P(Materials, AMeshIsMetAgainWithinAnotherWallAndManyFlushSolidsAreEachPaidFor) {
    create({.penetration = 9}, stuffs);
    build({{5, 5.25, wood}, {5.5, 5.75, stone}}, 2);
    build({{5, 6, wood}}, 0);
    const std::vector<Event> events = hitscan({.velocity = {1}}, 99);
    ASSERT_EQ(story(events), "enter exit wall");
    EXPECT_NEAR(events.back().point.x, 5.5, 1e-9);

    // A mesh with more flush solids than can be listed stops the shot, and so lets nothing past unpaid.
    for (const int count : {50, 70}) {
        std::vector<Slab> stack(count);
        for (int i = 0; i < count; ++i) stack[i] = {5 + i / 8.0, 5 + (i + 1) / 8.0, wood};
        create({.penetration = 99}, stuffs);
        build(stack, 2);
        EXPECT_EQ(hitscan({.velocity = {1}}, 99).size(), count == 50 ? 100U : 127U);
    }
}

TEST_P(Materials, ARoundWallASheetAndAPlaneHaveTheirThicknesses) {
    create({.penetration = 4}, stuffs);
    world.add({.position = {5, 0.3}, .radius = 0.5, .wall = true, .material = wood});
    Triangles panes;
    panes.add({8, -9, -9}, {8, 9, -9}, {8, 0, 9});
    panes.add({9, -9, -9}, {9, 0, 9}, {9, 9, -9});
    const std::vector<MaterialId> both(2, wood);
    world.add_mesh(panes.mesh({.materials = both}));
    Collider plane = plane_wall({50, 0, 0}, {-1, 0, 0});
    plane.material = wood;
    world.add(plane);
    shot = *world.spawn({.velocity = {40}});
    EXPECT_EQ(story(play_to(0.5)), "enter exit enter exit enter exit");
    EXPECT_NEAR(world.info(shot)->penetration, 4 - 2 * 0.8 - 2 * 2 * 0.1, 1e-12);
    EXPECT_EQ(story(play_to(3)), "wall");
}

TEST_P(Materials, AShotBehindAPlaneAndAllButParallelToItStopsWhereItIs) {
    const Vec3 start{2, 0, 0};
    for (const double resistance : {0.0, 1.0}) {
        for (const double outwards : {0.0, 1e-300, 1e-100, 1e-40, 1e-30, 1e-16}) {
            SCOPED_TRACE(::testing::Message() << resistance << ", " << outwards);
            create({.penetration = 18}, {{.resistance = resistance}});
            world.add(plane_wall({3.4, 0, 0}, {1, 0, 0}));
            Triangles crate;
            crate.add_box({1.6, 0, 0}, {1.8, 1.7, 0.4});
            world.add_mesh(crate.mesh());
            const Projectile bullet{.position = start, .velocity = {outwards, 12, 11}};
            world.spawn(bullet);
            for (const std::vector<Event>& events : {hitscan(bullet, 100), play_to(0.25)}) {
                ASSERT_EQ(story(events), "wall");
                EXPECT_TRUE(near(events[0].point, start, 1e-9));
            }
        }
    }
}

TEST_P(Materials, APassageKeepsToItsBudgetItsRangeAndItsFuse) {
    std::vector<Slab> stack(50);
    for (int i = 0; i < 50; ++i) stack[i] = {5 + i / 8.0, 5 + (i + 1) / 8.0, wood};
    create({.penetration = 99, .fuse_radius = 2}, stuffs);
    build(stack, 0);
    EXPECT_EQ(hitscan({.velocity = {1}}, 99).size(), 100U);
    world.add({.position = {9}, .radius = 0.1});
    EXPECT_EQ(story(hitscan({.velocity = {1}}, 5.2)), "enter exit enter");
    world.spawn({.velocity = {100}});
    EXPECT_TRUE(near(play_to(1).back().point, {6.9}, 1e-9));

    create({.radius = 0.5, .penetration = 1}, stuffs);
    world.add({.shape = Shape::box, .position = {10, 1.01}, .extent = {5, 1, 1}, .wall = true, .material = wood});
    EXPECT_EQ(story(hitscan({.velocity = {1}}, 99)), "wall") << "its side would scrape through ten metres";
}

TEST_P(Materials, AGrenadeSlidesOnAFloorThatItCouldScratchAndLiesOnAShield) {
    const ContactRule shield = [](const Event&, Reaction usual) {
        usual.kind = ReactionKind::bounce;
        return usual;
    };
    for (const bool is_wall : {true, false}) {
        create({.flight = {earth}, .radius = 0.1, .bounces = always, .friction = 0.5, .penetration = 0.01}, stuffs,
               {.contact_rule = is_wall ? ContactRule{} : shield});
        world.add(
            {.shape = Shape::box, .position = {0, 0, -1}, .extent = {30, 9, 1}, .wall = is_wall, .material = wood});
        shot = *world.spawn({.position = {0, 0, 0.2}, .velocity = {7}});
        EXPECT_EQ(play_to(3).back().kind, EventKind::rest);
        EXPECT_TRUE(near(position(), {7 * 7 / (2 * 0.5 * 9.81), 0, 0.1}, 0.1)) << is_wall;
    }
}

TEST_P(Materials, ASurfaceHasItsOwnRestitutionAndFriction) {
    create({.bounces = 1}, {{}, {.restitution = 0.25, .friction = 0.1}});
    build({{5, 6, wood}}, 1);
    shot = *world.spawn({.velocity = {20, 10}});
    play_to(1);
    EXPECT_TRUE(near(velocity(), {-5, 10 - 0.1 * 25}, 1e-12));
}

TEST_P(Materials, OnlyAGrazingShotRicochets) {
    for (const double angle : {9.0, 11.0, 19.0, 21.0}) {
        for (const MaterialId material : {stone, wood}) {
            create({.restitution = 1, .ricochet_angle = 20 * degree, .ricochets = 2},
                   {{}, {.ricochet_angle = 10 * degree}});
            build({{1, 2, material}, {-2, -1, material}}, 2);
            const Projectile bullet{.velocity = Vec3{std::sin(angle * degree), std::cos(angle * degree)} * 100};
            world.spawn(bullet);
            const bool grazes = angle < (material == stone ? 20 : 10);
            for (const std::vector<Event>& events : {hitscan(bullet, 1000), play_to(1)}) {
                ASSERT_EQ(story(events), grazes ? "bounce bounce wall" : "wall");
                EXPECT_NEAR(events.back().point.y, (grazes ? 5 : 1) / std::tan(angle * degree), 1e-6);
            }
        }
    }
}

TEST_P(Materials, AHitscansRangeIsAlongItsWholePathAndItDoesNotBounce) {
    create({.bounces = 9, .restitution = 1, .ricochet_angle = 1});
    world.add(plane_wall({0, 0, -3}, {0, 0, 1}));
    world.add({.position = {8}, .radius = 1});
    EXPECT_EQ(story(hitscan({.velocity = {4, 0, -3}}, 8.9)), "bounce");
    EXPECT_EQ(story(hitscan({.velocity = {4, 0, -3}}, inf)), "bounce hit");
    EXPECT_EQ(story(hitscan({.velocity = {0, 0, -3}}, inf)), "wall");
}

TEST_P(Materials, AnArrowSticksToAWallThatMovesAndTurnsAndFallsWhenItGoes) {
    create({.flight = {earth}, .sticks_to_walls = true});
    Collider board = box_wall({4, -2, -2}, {5, 2, 2});
    const ColliderHandle handle = *world.add(board);
    shot = *world.spawn({.velocity = {40}});
    ASSERT_EQ(story(play_to(0.5)), "stick");
    const Vec3 offset = position() - board.position;
    EXPECT_TRUE(near(offset, {-0.5, 0, -9.81 / 200}, 1e-9));

    board.velocity = {0, 3};
    board.rotation = turn_about({0, 0, 1}, 1);
    world.update(handle, board);
    EXPECT_EQ(story(play_to(1.5)), "");
    const Vec3 carried = board.position + board.velocity + rotated(offset, board.rotation);
    EXPECT_TRUE(near(position(), carried, 1e-6));
    EXPECT_EQ(world.info(shot)->support, handle);

    world.remove(handle);
    play_to(2.5);
    EXPECT_TRUE(near(position(), carried + board.velocity + earth / 2, 1e-6));
}

TEST_P(Materials, AnArrowSticksToTheBoneThatItHit) {
    create({.sticks_to_targets = true});
    const std::array<Part, 2> parts{{{.radius = 0.2}, {.position = {0, 0, 1}, .radius = 0.25}}};
    std::array<Transform, 2> bones{{{{0, 0, -5}}, {{0, 0, -1}}}};
    const ColliderHandle rig = *world.add_rig({parts}, {bones, {{5}}});
    shot = *world.spawn({.velocity = {40}});
    ASSERT_EQ(story(play_to(0.5)), "hit stick");
    bones[1].rotation = turn_about({0, 1, 0}, pi / 2);
    world.pose(rig, {bones, {{7}}, {0, 2}});
    play_to(1);
    EXPECT_TRUE(near(position(), {8, 1, -0.75}, 1e-6));
    ASSERT_OK(world.update(shot, {position(), {0, 0, -9}}));
    EXPECT_EQ(story(play_to(2)), "") << "pulled loose, it is not stuck again by what it is in";
}

TEST_P(Materials, AGrenadeBouncesOffTargetsUntilItsBouncesAreUsedUp) {
    create({.radius = 0.1, .bounces = 2, .restitution = 0.5, .bounces_off_targets = true});
    world.add({.position = {5}, .radius = 0.9, .id = 1});
    world.add({.position = {-3}, .radius = 0.9, .id = 2});
    shot = *world.spawn({.velocity = {40}});
    const std::vector<Event> events = play_to(2);
    ASSERT_EQ(story(events), "bounce bounce hit");
    // It goes 4 at 40, 6 at 20, and 6 at 10.
    EXPECT_NEAR(events[1].time, 0.4, 1e-6);
    EXPECT_NEAR(events[2].time, 1, 1e-6);
    EXPECT_EQ(std::tuple(events[0].id, events[1].id, events[2].id), std::tuple(1U, 2U, 1U));
    EXPECT_EQ(story(hitscan({.velocity = {1}}, 99)), "hit");
}

TEST_P(Materials, ATargetWithinAWallStopsAShotThatWouldBounceOffIt) {
    const ContactRule shield = [](const Event& contact, Reaction usual) {
        return contact.id == 8 ? Reaction{ReactionKind::bounce, 1} : usual;
    };
    for (int trial = 0; trial < 12; ++trial) {
        SCOPED_TRACE(trial);
        const bool is_by_rule = trial % 2 == 0;
        const double radius = trial / 2 % 2 == 0 ? 0 : 0.05;
        create({.radius = radius, .bounces = 9, .penetration = 5, .bounces_off_targets = !is_by_rule}, stuffs,
               {.contact_rule = is_by_rule ? shield : ContactRule{}});
        build({{1, 2, wood}}, trial / 4);
        world.add({.position = {2.3}, .radius = 0.5, .id = 8});
        world.spawn({.velocity = {100}});
        for (const std::vector<Event>& events : {hitscan({.velocity = {100}}, 99), play_to(0.25)}) {
            ASSERT_EQ(story(events), "enter hit");
            EXPECT_TRUE(events[1].is_final);
            EXPECT_TRUE(near(events[1].point, {1.8}, 1e-9));
        }
    }
}

TEST_P(Materials, GlueHoldsEverythingAndMetalNothing) {
    create({.bounces = 9}, {{.sticks = true}});
    build({{5, 6, 0}}, 0);
    world.spawn({.velocity = {20}});
    EXPECT_EQ(story(play_to(1)), "stick");
    create({.sticks_to_walls = true}, {{.sticks = false}});
    build({{5, 6, 0}}, 0);
    world.spawn({.velocity = {20}});
    EXPECT_EQ(story(play_to(1)), "wall");
}

TEST_P(Materials, ARuleGivesOneWayGlassFriendlyFireAndShields) {
    const ContactRule rule = [](const Event& contact, Reaction usual) {
        if ((contact.material == wood && contact.velocity.x > 0) || contact.id == 7) usual.kind = ReactionKind::ignore;
        return contact.id == 8 ? Reaction{ReactionKind::bounce, 1} : usual;
    };
    for (int trial = 0; trial < 6; ++trial) {
        create({.radius = trial % 2 == 0 ? 0 : 0.3}, {}, {.contact_rule = rule});
        build({{2, 2.5, wood}, {30, 31, stone}}, trial / 2);
        world.add({.position = {5}, .radius = 1, .id = 7});
        const ColliderHandle shield = *world.add({.position = {9}, .radius = 1, .id = 8});
        world.spawn({.velocity = {10}});
        for (const std::vector<Event>& events : {hitscan({.velocity = {1}}, 99), play_to(3)}) {
            ASSERT_EQ(story(events), "bounce wall") << trial;
            EXPECT_TRUE(near(events[0].point, {8}, 1e-9));
            EXPECT_TRUE(near(events[1].point, {2.5}, 1e-9));
        }
        world.remove(shield);
        EXPECT_NEAR(hitscan({.velocity = {1}}, 99).at(0).point.x, 30, 1e-9) << "the wall behind the glass";
    }
}

TEST_P(Materials, AWallThatARuleIgnoresDoesNotOpenTheJointBehindIt) {
    const ContactRule rule = [](const Event& contact, Reaction usual) {
        return contact.material == wood ? Reaction{ReactionKind::ignore} : usual;
    };
    create({}, stuffs, {.contact_rule = rule});
    build({{5, 6, wood}}, 0);
    world.add(box_wall({6, -1, -1}, {7, 0, 1}));
    world.add(box_wall({6, 0, -1}, {7, 1, 1}));
    world.spawn({.velocity = {100}});
    for (const std::vector<Event>& events : {hitscan({.velocity = {1}}, 99), play_to(0.25)}) {
        ASSERT_EQ(story(events), "wall");
        EXPECT_TRUE(near(events[0].point, {6}, 1e-9));
    }
}

TEST(Material, BadOnesAreRefusedWithTheirCause) {
    const auto status_of = [](const Material& material) { return World::create({.materials = {&material, 1}}).status; };
    EXPECT_EQ(status_of({.restitution = 1.5}), Status::bad_bounce);
    EXPECT_EQ(status_of({.friction = nan}), Status::bad_bounce);
    EXPECT_EQ(status_of({.resistance = -1}), Status::bad_penetration);
    EXPECT_EQ(status_of({.sheet_thickness = inf}), Status::bad_penetration);
    EXPECT_EQ(status_of({.ricochet_angle = nan}), Status::bad_angle);
}

TEST(Material, Work2D) {
    const ProjectileType2 type{.penetration = 1};
    const Material wood{.resistance = 1};
    const ContactRule2 rule = [](const Event2& contact, Reaction usual) {
        return contact.point.x > 9 ? Reaction{ReactionKind::stick} : usual;
    };
    World2 world = *World2::create({.types = {&type, 1}, .materials = {&wood, 1}, .contact_rule = rule});
    const std::array<Vec2, 4> corners{{{5, -1}, {5.75, -1}, {5.75, 1}, {5, 1}}};
    const std::array<std::uint32_t, 8> sides{0, 1, 1, 2, 2, 3, 3, 0};
    world.add_mesh(*Mesh2::create(corners, sides));
    world.add(box_wall<Vec2>({10, -1}, {10.1, 1}));
    world.spawn({.velocity = {20, 0}});
    std::array<Event2, 4> events;
    ASSERT_EQ(world.advance(1, events).size(), 3U);
    EXPECT_TRUE(near(events[1].velocity, {10, 0}, 1e-12));
    EXPECT_EQ(events[2].kind, EventKind::stick);
}

}  // namespace
}  // namespace deadeye::testing
