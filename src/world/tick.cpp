// A tick is planned first and committed after, so that a full event buffer can refuse it whole.
//
// The plan runs the broad phase on every projectile, and the contact solver on the few that may touch something. The
// commit flies all the others on SIMD lanes, and puts the solver's outcomes in place. Runs of projectiles share nothing
// that they write, but for atomic counts, so the host may spread them over threads.

#include "math/traps.hpp"
#include "world/broad_phase.hpp"
#include "world/contact_solver.hpp"
#include "world/free_flight.hpp"
#include "world/level_broad_phase.hpp"

namespace deadeye::detail {
namespace {

/// How many projectiles one of the host's jobs takes: enough to outweigh the cost of handing it to a thread.
constexpr std::uint32_t job_size = 4 * run_size;

using RunVisitor = FunctionRef<void(std::uint32_t, std::uint32_t)>;

/// The host may call this on any of its threads.
void visit_runs_of_job(std::size_t index, std::uint32_t count, const RunVisitor& run) {
    DEADEYE_MASK_TRAPS(visit_runs_of_job(index, count, run));
    const auto start = static_cast<std::uint32_t>(index * job_size);
    const std::uint32_t end = std::min(start + job_size, count);
    for (std::uint32_t first = start; first < end; first += run_size) run(first, std::min(first + run_size, end));
}

/// Calls `run(first, last)` for each run of projectiles, on the host's threads if it gave any.
void for_each_run(std::uint32_t count, const ParallelFor& jobs, RunVisitor run) {
    const Callback<void(std::size_t)> job = [&](std::size_t index) { visit_runs_of_job(index, count, run); };
    const std::size_t job_count = (count + job_size - 1) / job_size;
    if (jobs && job_count > 1) return jobs(job_count, job);
    for (std::size_t i = 0; i < job_count; ++i) job(i);
}

/// Solves the projectiles in [first, last) that need it, and hands each to `done`, with no outcome if it is gone.
void solve_run(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end, EventSink sink,
               FunctionRef<void(std::uint32_t, const SolverOutcome*)> done) {
    const Projectiles& all = world.projectiles;
    for (std::uint32_t i = first; i < last;) {
        if (!all.header[i].needs_solver()) {
            i = all.end_of_same_header(i, last);
            continue;
        }
        const ContactSolver::Hints hints{.grid = &world.grid,
                                         .clear_until = all.clear_until[i],
                                         .is_clear_of_level = all.header[i].action == TickAction::solve_clear_of_level};
        ContactSolver solver(world, all.get(i), world.now(), sink, hints);
        solver.tick(end);
        const SolverOutcome outcome{solver.state(), i, solver.clear_until()};
        done(i, solver.is_gone() ? nullptr : &outcome);
        ++i;
    }
}

/// Whether it costs less for every projectile to look ahead afresh than to be tested against what is settling.
bool is_worth_settling(const WorldCore& world) {
    // An object is in the grid for a second of ticks, and entering it costs about as much as one look ahead.
    constexpr std::size_t fewest = 32;
    constexpr std::size_t projectiles_for_each = 16;
    return world.scene.index().settling().size() > fewest + world.projectiles.count / projectiles_for_each;
}

}  // namespace

void WorldCore::plan(double end, const ParallelFor& jobs, EventSink sink) {
    assert(end > now());
    outcomes.clear();
    if (is_worth_settling(*this)) {
        scene.settle_all();
        projectiles.forget_clearances();
    }
    if (projectiles.count == 0) return;
    scene.look_ahead_to(end);
    grid.build(scene, end - now(), usual_probe_size(*this, end - now()));
    for_each_run(projectiles.count, jobs, [&](std::uint32_t first, std::uint32_t last) {
        run_broad_phase(*this, first, last - first, end);
        if (settings.level) run_level_broad_phase(*this, first, last, end);
        has_removals[first / run_size] = false;
        solve_run(*this, first, last, end, sink, [&](std::uint32_t i, const SolverOutcome* outcome) {
            if (!outcome) {
                projectiles.header[i].action = TickAction::remove;
                has_removals[first / run_size] = true;
                projectiles.handles.prefetch_slot(projectiles.handle[i]);
            } else if (outcomes.keep(*outcome)) {
                projectiles.header[i].action = TickAction::solved;
            }
        });
    });
}

void WorldCore::commit(double end, const ParallelFor& jobs) {
    const auto ignore = [](const Event&) {};
    for_each_run(projectiles.count, jobs, [&](std::uint32_t first, std::uint32_t last) {
        fly_freely(*this, first, last, end);
        if (!outcomes.has_overflowed()) return;
        // Those whose outcomes found no room are solved again. The plan has their events already.
        solve_run(*this, first, last, end, ignore, [&](std::uint32_t i, const SolverOutcome* outcome) {
            // Only a callback that is not pure could make a second solve end otherwise.
            if (outcome) projectiles.set_mutable(i, outcome->state, outcome->clear_until);
        });
    });
    for (const SolverOutcome& outcome : outcomes.all()) {
        assert(projectiles.header[outcome.index].action == TickAction::solved);
        projectiles.set_mutable(outcome.index, outcome.state, outcome.clear_until);
    }

    // The loops go backwards, so each projectile that is moved into a removed one's index has been looked at already.
    for (std::uint32_t run = (projectiles.count + run_size - 1) / run_size; run-- > 0;) {
        if (!has_removals[run]) continue;
        for (std::uint32_t i = std::min((run + 1) * run_size, projectiles.count); i-- > run * run_size;) {
            if (projectiles.header[i].action == TickAction::remove) projectiles.remove(i);
        }
    }
    scene.advance(end);
}

}  // namespace deadeye::detail
