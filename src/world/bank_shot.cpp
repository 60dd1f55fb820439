// The public bank shot: it checks the request and converts it to 3D. bank_search.cpp does the work.

#include "deadeye/bank_shot.hpp"

#include "aim/flight_sweep.hpp"
#include "aim/widened.hpp"
#include "math/traps.hpp"
#include "world/bank_search.hpp"

namespace deadeye {
namespace detail {
namespace {

Status check_bank(const WorldCore& world, const BankRequest& request) {
    DEADEYE_TRY(check_in_range(request.shooter));
    DEADEYE_TRY(check(Motion{request.target.position, request.target.velocity, request.target.acceleration}));
    DEADEYE_TRY(require(is_in_range(position_of(request.target, 0)), Status::bad_position));
    // The thrown speed and the inherited one must still be in range when they are added.
    DEADEYE_TRY(require(
        within(request.speed, DBL_MIN, largest_size / 4) && within(request.min_speed.value_or(0), 0, request.speed),
        Status::bad_speed));
    DEADEYE_TRY(require(is_in_range(request.shooter.velocity * request.inherit * 2), Status::bad_inherit));
    DEADEYE_TRY(require(request.label.type < world.settings.type_count, Status::bad_projectile_type));
    DEADEYE_TRY(require(is_up_to(request.arrival, Arrival::ends), Status::bad_option));
    DEADEYE_TRY(require(is_non_negative(request.within), Status::bad_radius));
    DEADEYE_TRY(require(!request.collider || world.scene.find(request.collider), Status::stale_handle));
    return require(request.max_time >= 0, Status::bad_time);
}

}  // namespace
}  // namespace detail

using namespace detail;

template <class V>
BasicBankShot<V> aim_bank(const BasicWorld<V>& world, const std::type_identity_t<BasicBankRequest<V>>& request,
                          std::type_identity_t<std::span<BasicEvent<V>>> bounces) {
    DEADEYE_MASK_TRAPS(aim_bank(world, request, bounces));
    const WorldCore* const core = WorldCore::of(world.scene().core());
    if (!core) return {{Status::not_created}};
    const BasicTarget<V>& target = request.target;
    BankRequest widened{.shooter = widen(request.shooter),
                        .target = {widen(target.position), widen(target.velocity), widen(target.acceleration)},
                        .speed = request.speed,
                        .min_speed = request.min_speed,
                        .inherit = request.inherit,
                        .label = request.label,
                        .max_bounces = request.max_bounces,
                        .arrival = request.arrival,
                        .within = request.within,
                        .collider = request.collider,
                        .max_time = request.max_time,
                        .max_throws = request.max_throws};
    bool is_path_finite = true;
    if (target.path) {
        widened.target.path = [&](double time) {
            const Vec3 position = widen(target.path(time));
            is_path_finite = is_path_finite && is_finite(position);
            return position;
        };
    }
    if (request.may_throw)
        widened.may_throw = [&](const Vec3& direction) { return request.may_throw(vec_cast<V>(direction)); };
    if (const Status status = check_bank(*core, widened); status != Status::ok) return {{status}};

    std::size_t count = 0;
    const auto write = [&](const Event& bounce) {
        if (count == bounces.size()) return;
        bounces[count] = narrow<V>(bounce);
        ++count;
    };
    const BankShot shot = search_bank_shot(*core, widened, write);
    if (!is_path_finite) return {{Status::bad_position}};
    return {convert_shot<V>(shot), shot.bounces};
}

template BankShot aim_bank(const World&, const BankRequest&, std::span<Event>);
template BankShot2 aim_bank(const World2&, const BankRequest2&, std::span<Event2>);

}  // namespace deadeye
