// What earlier runs learnt about a function, kept in the cache: its witnesses, and the fuzzer's last corpus. A
// difference that is back is then found at once, and fuzzing goes on from where it last stopped.
//
// They are only suggestions. Each is translated into the present contract, and dropped unless that accepts it.
#pragma once

#include "core/model/subject.h"
#include "core/system/cache.h"
#include "harness/protocol/job.h"
#include "harness/values/input.h"

namespace equiv::harness {

SeedCorpus recall_seed_corpus(const Cache& cache, const Both<Subject>& subjects, const InputDomain& inputs);

// Only so many are kept, the first of each list.
void keep_seed_corpus(const Cache& cache, const Both<Subject>& subjects, const InputDomain& inputs,
                      SeedCorpus seed_corpus);

}  // namespace equiv::harness
