/* Picks among the builds of a kernel family, one for each instruction set.
 *
 * A family is NAME.h, which defines `struct NAME_kernels` of function pointers and then says
 * DECLARE_KERNELS(NAME), and NAME.c, which ends in DEFINE_KERNELS(NAME) = {...}.
 * Callers get the table from NAME_kernels_at(level), once for a sentence or a chunk.
 */
#ifndef LEXSEL_DISPATCH_H
#define LEXSEL_DISPATCH_H

enum { LEVEL_BASELINE, LEVEL_AVX2, LEVEL_AVX512 };

#define CACHE_LINE 64

static inline void prefetch(const void *address) { __builtin_prefetch(address); }

/* The build defines this for x86-64 alone. A universal binary for macOS has only the baseline. */
#ifdef X86_LEVELS

static inline int best_level(void) {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return LEVEL_BASELINE;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
               ? LEVEL_AVX512
               : LEVEL_AVX2;
}

#define DECLARE_KERNELS(name)                                                       \
    extern const struct name##_kernels name##_baseline, name##_avx2, name##_avx512; \
    static inline const struct name##_kernels *name##_kernels_at(int level) {       \
        return level == LEVEL_AVX512 ? &name##_avx512                               \
               : level == LEVEL_AVX2 ? &name##_avx2                                 \
                                     : &name##_baseline;                            \
    }

#else

static inline int best_level(void) { return LEVEL_BASELINE; }

#define DECLARE_KERNELS(name)                                                 \
    extern const struct name##_kernels name##_baseline;                       \
    static inline const struct name##_kernels *name##_kernels_at(int level) { \
        (void)level;                                                          \
        return &name##_baseline;                                              \
    }

#endif

/* The build defines LEVEL; it takes two more macros to expand it before pasting. */
#define PASTE_LEVEL(name, level) name##_##level
#define WITH_LEVEL(name, level) PASTE_LEVEL(name, level)
#define DEFINE_KERNELS(name) const struct name##_kernels WITH_LEVEL(name, LEVEL)

#endif
