add_subdirectory(models)

add_library(equiv_prover
  admission.cpp assumptions.cpp bounded.cpp composition.cpp escapes.cpp foreign.cpp program.cpp prover.cpp region.cpp
  same_code.cpp unrolling.cpp
  compilers/effects.cpp compilers/guards.cpp compilers/order.cpp compilers/promises.cpp compilers/settings.cpp
  compilers/stack.cpp lockstep/accesses.cpp
  lockstep/calls.cpp lockstep/constants.cpp lockstep/counterparts.cpp lockstep/flatten.cpp lockstep/guesses.cpp
  lockstep/induction.cpp lockstep/invariants.cpp lockstep/lemma.cpp lockstep/library.cpp lockstep/locals.cpp
  lockstep/machine.cpp lockstep/memory.cpp lockstep/output.cpp lockstep/premises.cpp lockstep/question.cpp lockstep/rehearsal.cpp lockstep/stated.cpp
  lockstep/substitution.cpp lockstep/sums.cpp lockstep/trace.cpp lockstep/walk.cpp lockstep/word.cpp
  passes/blocks.cpp passes/calls.cpp passes/classes.cpp passes/expressions.cpp passes/locals.cpp passes/normalise.cpp
  passes/loops.cpp passes/order.cpp passes/repeats.cpp passes/slices.cpp
  smt/floats.cpp smt/meaning.cpp smt/model.cpp smt/rewrite.cpp smt/smtlib.cpp smt/solver.cpp smt/sweep.cpp smt/term.cpp
  summary/editing.cpp summary/formulas.cpp summary/layouts.cpp summary/numbers.cpp summary/places.cpp
  summary/simplifier.cpp summary/statements.cpp summary/story.cpp summary/story_inputs.cpp
  summary/story_operations.cpp summary/summary.cpp
  symbolic/abi.cpp symbolic/aliases.cpp symbolic/arithmetic.cpp symbolic/datum.cpp symbolic/executor.cpp symbolic/globals.cpp
  symbolic/inputs.cpp symbolic/instructions.cpp symbolic/layout.cpp symbolic/library.cpp symbolic/machine.cpp
  symbolic/memory.cpp symbolic/outcomes.cpp symbolic/path.cpp symbolic/schedule.cpp
  symbolic/buffers.cpp symbolic/characters.cpp symbolic/coverage.cpp symbolic/heap.cpp symbolic/output.cpp
  symbolic/trace.cpp unrolling/blind_spots.cpp unrolling/encoding.cpp unrolling/hearing.cpp
  unrolling/in_place.cpp unrolling/overlaps.cpp)
target_link_libraries(equiv_prover PUBLIC equiv_model equiv_system equiv_verdict PRIVATE equiv_ir equiv_models llvm)

equiv_test(prover_tests SOURCES tests/floats_test.cpp tests/solver_test.cpp tests/term_test.cpp
  LINKS equiv_prover llvm PkgConfig::z3)
