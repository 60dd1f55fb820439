// Seeded scenes in which everything comes, goes and changes, against a plain list of how each tick stood.

#include <map>

#include "scene/plain_shapes.hpp"
#include "support/meshes.hpp"

namespace deadeye::testing {
namespace {

/// A collider, a rig or a placed mesh, by which of these it has.
struct Thing {
    ColliderHandle handle;
    Collider collider;
    std::vector<Part> parts;
    std::vector<Transform> bones;
    const Triangles* faces = nullptr;

    [[nodiscard]] Pose pose() const { return {bones, {collider.position, collider.rotation}, collider.velocity}; }
    [[nodiscard]] Placement placement() const {
        return {
            collider.position, collider.velocity, collider.rotation, collider.id, collider.layers, collider.wall, true};
    }
};

/// One convex piece of a thing.
struct Piece {
    const Thing* thing;
    std::uint32_t part;
    plain::Distance distance;
};

std::vector<Piece> pieces_of(const std::vector<Thing>& things, const Filter& filter) {
    using plain::point;
    std::vector<Piece> pieces;
    for (const Thing& thing : things) {
        const Collider& c = thing.collider;
        if (c.wall ? !filter.walls : !filter.targets || c.id == filter.owner) continue;
        const auto turn = plain::turn(c.rotation);
        const auto placed = [&](const plain::Point& local) -> plain::Point { return point(c.position) + turn * local; };
        for (std::uint32_t i = 0; i < thing.parts.size(); ++i) {
            const Part& part = thing.parts[i];
            const auto bone = plain::turn(thing.bones[i].rotation);
            const plain::Point centre = placed(point(thing.bones[i].position) + bone * point(part.position));
            if ((part.layers & filter.mask) != 0)
                pieces.push_back({&thing, i,
                                  plain::from_shape(part.shape, centre, part.radius, point(part.extent),
                                                    turn * bone * plain::turn(part.rotation))});
        }
        if (!thing.parts.empty() || (c.layers & filter.mask) == 0) continue;
        if (!thing.faces)
            pieces.push_back(
                {&thing, 0, plain::from_shape(c.shape, point(c.position), c.radius, point(c.extent), turn)});
        for (std::uint32_t i = 0; thing.faces && i < thing.faces->size(); ++i) {
            const auto [first, second, third] = (*thing.faces)[i];
            pieces.push_back(
                {&thing, i, plain::from_triangle(placed(point(first)), placed(point(second)), placed(point(third)))});
        }
    }
    return pieces;
}

class Churn : public ::testing::TestWithParam<double> {
protected:
    static constexpr double tick_length = 1. / 32;
    /// Past sizes and turns are floats.
    static constexpr double accuracy = 2e-4, doubt = 1e-3;

    void start(std::uint64_t seed) {
        random = Random(seed);
        scene = *Scene::create({.max_colliders = 512});
        things.clear();
        past.clear();
        soup = {};
        for (int i = 0; i < 24; ++i) {
            const Vec3 corner = random.in_box(3);
            soup.add(corner, corner + random.in_box(3), corner + random.in_box(3));
        }
        mesh = soup.mesh();
        // With many movers, the past is searched in another way.
        for (int i = 0; i < (seed % 2 == 0 ? 40 : 220); ++i) add();
    }

    Quat rotation() { return {random.normal(), random.normal(), random.normal(), random.normal()}; }
    std::uint32_t layers() { return 1 + static_cast<std::uint32_t>(random.below(7)); }

    void shuffle(Thing& thing) {
        Collider& c = thing.collider;
        c.position = random.chance(0.2) ? origin + random.in_box(12) : c.position + random.in_box(0.5);
        c.velocity = random.chance(0.5) ? random.in_box(8) : Vec3{};
        c.radius = random.log_between(0.1, 2);
        c.extent = random.in_box(2);
        c.rotation = rotation();
        c.layers = layers();
        for (Part& part : thing.parts)
            part = {static_cast<Shape>(random.below(3)),
                    random.in_box(0.3),
                    random.between(0.1, 0.6),
                    random.in_box(0.7),
                    rotation(),
                    layers()};
        for (Transform& bone : thing.bones) bone = {random.in_box(1.5), rotation()};
    }

    void add() {
        const int kind = random.below(10);
        Thing thing;
        thing.collider = {.shape = random.chance(0.02) ? Shape::plane : static_cast<Shape>(random.below(3)),
                          .position = origin + random.in_box(12),
                          .id = static_cast<EntityId>(random.below(12)),
                          .wall = kind >= 3 && random.chance(0.4),
                          .rewinds = true};
        thing.parts.resize(kind < 3 ? 1 + random.below(9) : 0);
        thing.bones.resize(thing.parts.size());
        thing.faces = kind == 3 ? &soup : nullptr;
        shuffle(thing);
        const Result<ColliderHandle> handle = kind < 3 ? scene.add_rig({thing.parts, thing.collider.id}, thing.pose())
                                              : kind == 3 ? scene.add_mesh(mesh, thing.placement())
                                                          : scene.add(thing.collider);
        ASSERT_OK(handle.status);
        thing.handle = *handle;
        things.push_back(thing);
    }

    void change(Thing& thing) {
        shuffle(thing);
        if (thing.faces) {
            ASSERT_OK(scene.place(thing.handle, thing.placement()));
        } else if (thing.parts.empty()) {
            if (random.chance(0.2)) thing.collider.shape = static_cast<Shape>(random.below(3));
            ASSERT_OK(scene.update(thing.handle, thing.collider));
        } else {
            ASSERT_OK(scene.reshape(thing.handle, thing.parts));
            ASSERT_OK(scene.pose(thing.handle, thing.pose()));
        }
    }

    void play_tick() {
        past[scene.time()] = things;
        ASSERT_OK(scene.advance(scene.time() + tick_length));
        for (Thing& thing : things) thing.collider.position += thing.collider.velocity * tick_length;
        // Some change all the time, and the rest so seldom that they come to rest in between.
        for (Thing& thing : things) {
            if (random.chance(thing.collider.id < 3 ? 0.5 : 0.02)) change(thing);
        }
        if (random.chance(0.3)) {
            const auto gone = things.begin() + random.below(static_cast<int>(things.size()));
            ASSERT_OK(scene.remove(gone->handle));
            things.erase(gone);
            add();
        }
    }

    /// The present, or the start of a tick that is still kept.
    std::pair<double, const std::vector<Thing>*> some_time() {
        const double time = std::max(scene.time() - tick_length * random.below(13), 0.0);
        return {time, time == scene.time() ? &things : &past.at(time)};
    }

    void check_cast() {
        const auto [time, then] = some_time();
        const Cast cast{
            .from = origin + random.in_box(14),
            .to = origin + random.in_box(14),
            .radius = random.chance(0.5) ? 0 : random.log_between(0.01, 2),
            .time = time,
            .filter = {layers(), static_cast<EntityId>(random.below(12)), random.chance(0.9), random.chance(0.9)},
            .every_part = true};
        struct Expected {
            const Piece* piece;
            plain::Passage passage;
        };
        const std::vector<Piece> pieces = pieces_of(*then, cast.filter);
        std::vector<Expected> expected;
        for (const Piece& piece : pieces) {
            const plain::Passage passage =
                plain::passage(piece.distance, plain::point(cast.from), plain::point(cast.to), cast.radius, doubt);
            if (passage.is_doubtful) return;
            if (passage.touches) expected.push_back({&piece, passage});
        }
        std::ranges::sort(expected, {}, [](const Expected& e) { return e.passage.entry; });
        const double share = accuracy / length(cast.to - cast.from);

        const Result<Contact> first = scene.cast(cast);
        ASSERT_EQ(first.status, expected.empty() ? Status::no_contact : Status::ok);
        ASSERT_EQ(scene.cast_any(cast).status, first.status);
        if (first) {
            ASSERT_NEAR(first->entry, expected[0].passage.entry, share);
        }

        std::array<Contact, 256> room;
        const Written<Contact> all = scene.cast_all(cast, room);
        ASSERT_TRUE(std::ranges::is_sorted(all, {}, &Contact::entry));
        for (const Contact& contact : all) {
            const auto match = std::ranges::find_if(expected, [&](const Expected& e) {
                return e.piece->thing->handle == contact.collider && e.piece->part == contact.part;
            });
            ASSERT_NE(match, expected.end());
            const Thing& thing = *match->piece->thing;
            ASSERT_NEAR(contact.entry, match->passage.entry, share);
            ASSERT_EQ(contact.id, thing.collider.id);
            ASSERT_EQ(contact.started_inside, match->passage.entry == 0);
            if (!thing.faces) {
                ASSERT_NEAR(std::min(contact.exit, 1.0), match->passage.exit, share);
            }
            if (contact.started_inside) continue;
            // A step along the normal is a step straight away from the surface.
            const plain::Point on_surface = plain::point(contact.point);
            ASSERT_NEAR(static_cast<double>(match->piece->distance(on_surface)), 0, accuracy);
            ASSERT_NEAR(static_cast<double>(match->piece->distance(on_surface + plain::point(contact.normal))), 1,
                        accuracy);
            ++contacts_checked;
        }
        // Faces within one solid are passed over, so only a mesh's first contact is certain.
        const auto is_shape = [&, all_then = then](ColliderHandle handle) {
            return !std::ranges::find(*all_then, handle, &Thing::handle)->faces;
        };
        ASSERT_EQ(std::ranges::count_if(all, [&](const Contact& c) { return is_shape(c.collider); }),
                  std::ranges::count_if(expected, [](const Expected& e) { return !e.piece->thing->faces; }));
    }

    void check_splash() {
        const auto [time, then] = some_time();
        const Splash splash{
            .centre = origin + random.in_box(12), .radius = random.between(0, 9), .time = time, .mask = layers()};
        std::map<const Thing*, double> distances;
        for (const Piece& piece : pieces_of(*then, {.mask = splash.mask, .walls = false})) {
            const auto distance = static_cast<double>(piece.distance(plain::point(splash.centre)));
            if (std::abs(distance - splash.radius) < doubt) return;
            if (distance > splash.radius) continue;
            double& least = distances.try_emplace(piece.thing, inf).first->second;
            least = std::min(least, distance);
        }
        std::array<Victim, 256> room;
        const Written<Victim> victims = scene.splash(splash, room);
        ASSERT_EQ(victims.size(), distances.size());
        ASSERT_TRUE(std::ranges::is_sorted(victims, {}, &Victim::distance));
        for (const Victim& victim : victims)
            ASSERT_NEAR(victim.distance, distances.at(&*std::ranges::find(*then, victim.collider, &Thing::handle)),
                        accuracy);
    }

    Vec3 origin{GetParam(), -GetParam(), GetParam() / 3};
    Random random{0};
    Scene scene;
    Triangles soup;
    Mesh mesh;
    std::vector<Thing> things;
    std::map<double, std::vector<Thing>> past;
    int contacts_checked = 0;
};

TEST_P(Churn, CastsAndSplashesEqualThePlainReference) {
    for (int seed = 0; seed < quick_or_full(2, 40); ++seed) {
        start(seed);
        for (int tick = 0; tick < 100; ++tick) {
            SCOPED_TRACE(::testing::Message() << "seed " << seed << ", tick " << tick);
            ASSERT_NO_FATAL_FAILURE(play_tick());
            for (int i = 0; i < 4; ++i) ASSERT_NO_FATAL_FAILURE(check_cast());
            ASSERT_NO_FATAL_FAILURE(check_splash());
        }
    }
    EXPECT_GT(contacts_checked, 200);
}

TEST_P(Churn, AVerdictDoesNotDependOnTheTickThatItIsJudgedAt) {
    start(8);
    std::vector<std::pair<Cast, Result<Contact>>> verdicts;
    int hits = 0;
    for (int tick = 0; tick < 120; ++tick) {
        play_tick();
        std::erase_if(verdicts, [&](const auto& verdict) { return verdict.first.time < scene.earliest_time(); });
        for (const auto& [cast, before] : verdicts) {
            const Result<Contact> now = scene.cast(cast);
            ASSERT_EQ(now.status, before.status);
            ASSERT_EQ(std::pair(now->collider, now->part), std::pair(before->collider, before->part));
            ASSERT_NEAR(now->entry, before->entry, 1e-5);
            hits += now ? 1 : 0;
        }
        for (int i = 0; i < 30; ++i) {
            const Cast cast{origin + random.in_box(14), origin + random.in_box(14), random.between(0, 0.2),
                            scene.time() - random.between(0, tick_length)};
            verdicts.emplace_back(cast, scene.cast(cast));
        }
    }
    EXPECT_GT(hits, 5000);
}

TEST_P(Churn, ACopyAnswersAndGoesOnAsTheOriginalDoes) {
    start(4);
    Scene copy = *Scene::create({.max_colliders = 512});
    for (int tick = 0; tick < 100; ++tick) {
        const std::uint64_t before = scene.hash();
        play_tick();
        ASSERT_NE(scene.hash(), before);
        ASSERT_OK(copy.copy_from(scene));
        ASSERT_EQ(copy.hash(), scene.hash());
        std::swap(copy, scene);
        ASSERT_NO_FATAL_FAILURE(check_cast());
    }
}

INSTANTIATE_TEST_SUITE_P(FromTheOrigin, Churn, ::testing::Values(0, 3e7));

TEST(Scene2, CastsOnSegmentsAndShapesEqualThePlainReference) {
    Random random(5);
    const auto place = [&] { return vec_cast<Vec2>(random.in_box(10)); };
    const auto point = [](const Vec2& v) { return plain::Point{v.x, v.y, 0}; };
    Scene2 scene = *Scene2::create();
    std::vector<plain::Distance> shapes;
    std::vector<Vec2> ends;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < 12; ++i) {
        const Vec2 start = place(), end = start + place() * 0.3;
        ends.insert(ends.end(), {start, end});
        indices.insert(indices.end(), {2 * i, 2 * i + 1});
        shapes.emplace_back([=](const plain::Point& p) { return plain::from_segment(p, point(start), point(end)); });

        const Collider2 c{static_cast<Shape>(i % 3), place(), {}, 0.4, place() * 0.1, random.between(-3, 3)};
        const Part2 part{.shape = c.shape, .radius = c.radius, .extent = c.extent};
        const Transform2 bone{c.position, c.rotation};
        ASSERT_OK(i < 6 ? scene.add(c).status : scene.add_rig({{&part, 1}}, {{&bone, 1}}).status);
        const plain::Point extent = point(c.extent) + plain::Point{0, 0, c.shape == Shape::box ? 99.0 : 0};
        shapes.push_back(plain::from_shape(c.shape, point(c.position), c.radius, extent,
                                           plain::turn({0, 0, std::sin(c.rotation / 2), std::cos(c.rotation / 2)})));
    }
    ASSERT_OK(scene.add_mesh(*Mesh2::create(ends, indices)).status);

    int hits = 0;
    for (int i = 0; i < 1000; ++i) {
        const Cast2 cast{place(), place(), i % 2 == 0 ? 0 : random.log_between(0.01, 3)};
        double entry = inf;
        bool is_doubtful = false;
        for (const plain::Distance& shape : shapes) {
            const plain::Passage passage = plain::passage(shape, point(cast.from), point(cast.to), cast.radius, 1e-3);
            is_doubtful = is_doubtful || passage.is_doubtful;
            if (passage.touches) entry = std::min(entry, passage.entry);
        }
        if (is_doubtful) continue;
        const Result<Contact2> contact = scene.cast(cast);
        ASSERT_EQ(static_cast<bool>(contact), entry < inf) << i;
        if (!contact) continue;
        ASSERT_NEAR(contact->entry, entry, 1e-5) << i;
        ASSERT_NEAR(length(contact->normal), 1, 1e-9) << i;
        ++hits;
    }
    EXPECT_GT(hits, 500);
}

}  // namespace
}  // namespace deadeye::testing
