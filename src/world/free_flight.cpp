// Flies the projectiles that are clear of everything, on SIMD lanes. A register holds projectiles of one type.
// Neighbours of one type are flown where they lie. Where types alternate, as they do when many weapons fire at once,
// each type's projectiles are first gathered side by side.

#include "world/free_flight.hpp"

#include "math/simd/dispatch.hpp"
#include "world/flight_step.hpp"
#include "world/step_kernel.hpp"

namespace deadeye::detail {
namespace {

static_assert(run_size <= jobs::GoalColumns::capacity);

/// Gathers the homing targets into columns. They are scattered in memory, so a first pass prefetches them.
void find_goals(const WorldCore& world, const PreparedType& prepared, std::span<const ColliderHandle> handles,
                jobs::GoalColumns& goals) {
    assert(handles.size() <= run_size);
    std::array<const SceneObject*, run_size> targets;
    for (std::size_t i = 0; i < handles.size(); ++i) {
        targets[i] = world.scene.find(handles[i]);
        if (!targets[i]) continue;
        prefetch(&targets[i]->collider.position);
        prefetch(&targets[i]->offset);
    }
    const auto put = [](auto& columns, std::size_t i, const Vec3& v) {
        columns[0][i] = v.x;
        columns[1][i] = v.y;
        columns[2][i] = v.z;
    };
    for (std::size_t i = 0; i < handles.size(); ++i) {
        const SceneObject* const target = targets[i];
        put(goals.position, i, target ? target->centre() : Vec3{});
        put(goals.velocity, i, target ? target->collider.velocity : Vec3{});
        goals.size[i] = target ? homing_size(*target, prepared) : jobs::no_goal;
    }
}

/// Flies `count` projectiles of one type that lie side by side in some arrays.
void fly_side_by_side(const WorldCore& world, const Projectiles& arrays, std::size_t first, std::size_t count,
                      const PreparedType& prepared, double end) {
    jobs::GoalColumns goals;
    if (prepared.homes()) find_goals(world, prepared, {arrays.homing_target + first, count}, goals);
    const bool is_damped = prepared.stepping == Stepping::damped;
    jobs::Flights job{.type = prepared,
                      .start = world.now(),
                      .end = end,
                      .count = count,
                      .position = {arrays.x + first, arrays.y + first, arrays.z + first},
                      .velocity = {arrays.vx + first, arrays.vy + first, arrays.vz + first},
                      .response = is_damped ? prepared.dynamics.linear_response(end - world.now()) : Response<double>{},
                      .launched = arrays.launched + first,
                      .ticks = arrays.ticks + first,
                      .pending = {arrays.pending_x + first, arrays.pending_y + first, arrays.pending_z + first},
                      .goals = prepared.homes() ? &goals : nullptr};
    dispatch(world.settings.simd, job);
}

/// Calls `visit` with each array that a type's flight reads, as a member pointer.
template <class Visit>
DEADEYE_INLINE void for_each_flown_array(const PreparedType& prepared, const Visit& visit) {
    using P = Projectiles;
    const auto each = [&](auto... arrays) { (visit(arrays), ...); };
    each(&P::x, &P::y, &P::z, &P::vx, &P::vy, &P::vz);
    if (prepared.stepping == Stepping::ticks)
        each(&P::launched, &P::ticks, &P::pending_x, &P::pending_y, &P::pending_z, &P::homing_target);
}

/// Copies some projectiles of one type into arrays on the stack, flies them there, and copies them back.
void fly_gathered(const WorldCore& world, std::span<const std::uint32_t> indexes, double end) {
    assert(!indexes.empty() && indexes.size() <= run_size);
    constexpr std::size_t array_count = 12;  // As many as `for_each_flown_array` visits.
    const Projectiles& all = world.projectiles;
    const PreparedType& prepared = world.types[all.header[indexes[0]].type];
    alignas(double) std::array<std::byte, array_count * run_size * sizeof(double)> memory;
    Arena arena(memory.data());
    Projectiles gathered = all;
    for_each_flown_array(prepared, [&]<class T>(T* Projectiles::* array) {
        T* const to = arena.take<T>(run_size);
        gathered.*array = to;
        const T* const from = all.*array;
        for (std::size_t i = 0; i < indexes.size(); ++i) to[i] = from[indexes[i]];
    });
    assert(arena.used() <= memory.size());
    fly_side_by_side(world, gathered, 0, indexes.size(), prepared, end);
    for_each_flown_array(prepared, [&]<class T>(T* Projectiles::* array) {
        const T* const from = gathered.*array;
        T* const to = all.*array;
        for (std::size_t i = 0; i < indexes.size(); ++i) to[indexes[i]] = from[i];
    });
}

}  // namespace

void fly_freely(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end) {
    assert(first <= last && last - first <= run_size && last <= world.projectiles.count);
    // Fewer neighbours than this would leave too many out of the last register.
    constexpr std::uint32_t fewest_neighbours = 12;

    const Projectiles& all = world.projectiles;
    std::array<std::uint32_t, run_size> scattered;
    std::size_t scattered_count = 0;
    std::uint32_t stop = 0;
    for (std::uint32_t i = first; i < last; i = stop) {
        stop = all.end_of_same_header(i, last);
        const ProjectileHeader header = all.header[i];
        if (header.action != TickAction::fly) continue;
        if (header.phase == ProjectilePhase::waiting)
            std::fill(all.header + i, all.header + stop,
                      ProjectileHeader{header.type, ProjectilePhase::flying, TickAction::fly});
        if (stop - i >= fewest_neighbours) {
            fly_side_by_side(world, all, i, stop - i, world.types[header.type], end);
            continue;
        }
        for (; i < stop; ++i) {
            scattered[scattered_count] = i;
            ++scattered_count;
        }
    }
    for (std::span left(scattered.data(), scattered_count); !left.empty();) {
        const std::uint16_t type = all.header[left[0]].type;
        const auto others =
            std::partition(left.begin(), left.end(), [&](std::uint32_t i) { return all.header[i].type == type; });
        const auto alike = static_cast<std::size_t>(others - left.begin());
        fly_gathered(world, left.first(alike), end);
        left = left.subspan(alike);
    }
}

}  // namespace deadeye::detail
