// Runs the sample of docs/unreal.md against a stand-in for Unreal.

#include <cmath>

#include "unreal_stand_in.hpp"

// `make test-hosts` writes this from the page.
#include "unreal_sample.hpp"

using deadeye::Vec3;
using deadeye::vec_cast;

namespace {

void converts_vectors_both_ways() {
    const FVector raised = vec_cast<FVector>(deadeye::Vec2{1, 2});
    check(raised.X == 1 && raised.Y == 2 && raised.Z == 0);
    const FVector2D lowered = vec_cast<FVector2D>(Vec3{1, 2, 3});
    check(lowered.X == 1 && lowered.Y == 2);
    check((vec_cast<Vec3>(lowered) == Vec3{1, 2, 0}));
    check((vec_cast<Vec3>(vec_cast<FVector3f>(FVector(1, 2, 3))) == Vec3{1, 2, 3}));
}

/// Flies the shot as the projectile component does: each frame moves it by v h + g h^2 / 2.
void the_first_shot_hits() {
    const Vec3 muzzle{0, 0, 160}, target{3000, 500, 0}, running{-100, 400, 0}, gravity{0, 0, -980};
    FVector launch;
    check(AimAt(vec_cast<FVector>(muzzle), vec_cast<FVector>(target), vec_cast<FVector>(running), gravity.z, launch));
    Vec3 offset = muzzle - target, velocity = vec_cast<Vec3>(launch);
    check(std::abs(deadeye::length(velocity) - 2500) < 1e-6);
    const double step = 1e-4;
    double closest = deadeye::length(offset);
    for (int i = 0; i < 30'000; ++i) {
        offset += (velocity - running) * step + gravity * (step * step / 2);
        velocity += gravity * step;
        closest = std::fmin(closest, deadeye::length(offset));
    }
    check(closest < 0.2);
    check(!AimAt(FVector(0), FVector(1e6, 0, 0), FVector(0), gravity.z, launch));
}

/// A slab from z = 0 down to -10, wound as Unreal winds it: the front of a, b, c is towards cross(c - a, b - a).
void a_slab_is_solid_inside() {
    const FVector3f corners[] = {{0, 0, 0}, {0, 100, 0}, {100, 0, 0}, {0, 0, -10}, {0, 100, -10}, {100, 0, -10}};
    const uint32 indices[] = {0, 1, 2, 3, 5, 4};
    const deadeye::Result<deadeye::Mesh> mesh = MakeMesh(corners, indices);
    deadeye::Result<deadeye::Scene> scene = deadeye::Scene::create();
    check(mesh && scene && scene->add_mesh(*mesh));
    const auto contact = scene->cast(deadeye::Cast{.from = {10, 10, 50}, .to = {10, 10, -50}, .through_meshes = true});
    check(contact && std::abs(contact->exit - contact->entry - 0.1) < 1e-6);
}

}  // namespace

int main() {
    converts_vectors_both_ways();
    the_first_shot_hits();
    a_slab_is_solid_inside();
}
