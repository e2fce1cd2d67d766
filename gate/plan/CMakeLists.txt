equiv_test(plan_tests SOURCES tests/planner_test.cpp LINKS equiv_plan)
