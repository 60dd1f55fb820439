#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif
#undef DEADEYE_IN_AVX2
#undef DEADEYE_ISA
#define DEADEYE_ISA detail

// Defines avx2::run for one job, as baseline code that calls the AVX2 kernel.
#define DEADEYE_AVX2_JOB(Job)                                 \
    namespace deadeye::avx2 {                                 \
    template <class J>                                        \
    void run(J& job);                                         \
    template <>                                               \
    void run(Job& job) { run_lanes(On<Pack<Job::Lane>>{}, job); }   \
    }
