#include <algorithm>
#include <memory>

#include "bench.hpp"
#include "textbook.hpp"

namespace deadeye::bench::lead {
namespace {

constexpr std::size_t count = 65'536;

template <class T>
struct Leads {
    std::vector<LeadInput<T>> inputs;
    Arrays<T> shooters, targets, velocities;
    std::vector<T> speeds, ours = std::vector<T>(count), theirs = ours;

    Leads() {
        Random random(1);
        while (inputs.size() < count) {
            const bool solvable = !random.chance(0.25);
            Vec3 s, p, v;
            double speed = 0;
            do {
                s = random.in_box(100), p = random.in_box(100), v = random.direction() * random.between(0, 80),
                speed = random.between(20, 100);
            } while (std::isnan(intercept_time(s, speed, p, v)) == solvable);
            shooters.push(s), targets.push(p), velocities.push(v), speeds.push_back(static_cast<T>(speed));
            inputs.push_back({{T(s.x), T(s.y), T(s.z)}, T(speed), {T(p.x), T(p.y), T(p.z)}, {T(v.x), T(v.y), T(v.z)}});
        }
    }

    void batch() { intercept_times<T>({shooters.in(), speeds, targets.in(), velocities.in(), ours}); }

    void singles() {
        const auto vector = [](const T* v) { return BasicVec3<T>{v[0], v[1], v[2]}; };
        for (std::size_t i = 0; i < count; ++i)
            ours[i] = intercept_time(vector(inputs[i].shooter), inputs[i].speed, vector(inputs[i].target),
                                     vector(inputs[i].velocity));
    }

    void textbook() {
        for (std::size_t i = 0; i < count; ++i) theirs[i] = textbook_lead(inputs[i]);
    }

    /// The textbook formula is itself wrong now and then.
    [[nodiscard]] bool agree() const {
        std::size_t differing = 0;
        for (std::size_t i = 0; i < count; ++i)
            differing += std::isnan(ours[i]) != std::isnan(theirs[i]) || std::abs(ours[i] - theirs[i]) > 1e-3 * ours[i];
        return differing < count / 1000;
    }
};

template <class T>
Case lead_case(void (Leads<T>::*ours)(), const std::function<void(Leads<T>&)>& baseline = &Leads<T>::textbook) {
    const auto leads = std::make_shared<Leads<T>>();
    return {count, [=] { (*leads.*ours)(); }, [=] { baseline(*leads); },
            [=] { return leads->textbook(), leads->agree(); }};
}

/// The floor that memory sets: reads the kernel's ten columns and writes one, as wide as the kernel does.
#if defined(__x86_64__)
__attribute__((target_clones("avx2", "default")))
#endif
void merge_columns(const std::array<const void*, 10>& columns, void* out, std::size_t bytes) {
    using Wide [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = std::uint64_t;
    const std::array from = columns;
    for (std::size_t i = 0; i < bytes / sizeof(Wide); ++i) {
        Wide all{};
#pragma GCC unroll 10
        for (const void* column : from) all ^= static_cast<const Wide*>(column)[i];
        static_cast<Wide*>(out)[i] = all;
    }
}

template <class T>
void only_load_and_store(Leads<T>& l) {
    merge_columns(
        {l.shooters.x.data(), l.shooters.y.data(), l.shooters.z.data(), l.targets.x.data(), l.targets.y.data(),
         l.targets.z.data(), l.velocities.x.data(), l.velocities.y.data(), l.velocities.z.data(), l.speeds.data()},
        l.theirs.data(), count * sizeof(T));
}

void by_clang(Leads<float>& leads) { textbook_leads_by_clang(leads.inputs.data(), leads.theirs.data(), count); }

const bool added =
    add("lead_batch_float", [] { return lead_case(&Leads<float>::batch); }) &&
    add("lead_batch_double", [] { return lead_case(&Leads<double>::batch); }) &&
    add("lead_batch_float_clang", [] { return lead_case<float>(&Leads<float>::batch, by_clang); }) &&
    add("lead_single", [] { return lead_case(&Leads<double>::singles); }) &&
    add("lead_floor_float",
        [] { return lead_case<float>(&Leads<float>::batch, [](auto& l) { only_load_and_store(l); }); }) &&
    add("lead_floor_double",
        [] { return lead_case<double>(&Leads<double>::batch, [](auto& l) { only_load_and_store(l); }); });

}  // namespace
}  // namespace deadeye::bench::lead
