// Z3 in a process of its own, which equiv can kill: see core/system/worker.h. A request is one line and a script:
//
//   3000000 QF_UFBV simplify bit-blast sat     a limit on Z3's resource count, the logic, and any tactics to run
//
// The reply is a line with Z3's version, and then what `z3 -model` would print, or "exhausted".
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <iostream>
#include <optional>
#include <sstream>
#include <thread>

#include <z3++.h>

namespace {

z3::solver solver_for(z3::context& context, std::istream& words) {
  std::string logic;
  words >> logic;
  std::optional<z3::tactic> steps;
  for (std::string name; words >> name;) {
    const z3::tactic step(context, name.c_str());
    steps = steps ? *steps & step : step;
  }
  if (steps) return steps->mk_solver();
  return logic == "ALL" ? z3::solver(context) : z3::solver(context, logic.c_str());
}

bool has_reached(const z3::stats& counts, unsigned limit) {
  for (unsigned index = 0; index < counts.size(); ++index) {
    if (counts.key(index) == "rlimit count") return !counts.is_uint(index) || counts.uint_value(index) >= limit;
  }
  return false;
}

std::string answer(z3::context& context, const std::string& request) try {
  const std::size_t script = request.find('\n') + 1;
  std::istringstream words(request.substr(0, script));
  unsigned limit = 0;
  words >> limit;
  z3::solver solver = solver_for(context, words);
  solver.set("rlimit", limit);
  solver.from_string(&request[script]);
  switch (solver.check()) {
    case z3::unsat: return "unsat";
    case z3::sat: return "sat\n" + solver.get_model().to_string();
    case z3::unknown: break;
  }
  return has_reached(solver.statistics(), limit) ? "exhausted" : "unknown";
} catch (const z3::exception& error) {
  return std::string("(error ") + error.msg() + ')';
}

// It outlives the thread that started it, but not equiv.
void end_with_the_socket() {
  prctl(PR_SET_PDEATHSIG, 0);
  std::thread([] {
    for (pollfd hangup{STDIN_FILENO, POLLRDHUP, 0}; poll(&hangup, 1, -1) <= 0;) {
    }
    _exit(0);
  }).detach();
}

}  // namespace

int main() try {
  end_with_the_socket();
  // Each context has some large tables, which would otherwise come afresh from the kernel every time.
  constexpr int kKeptBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  std::ios::sync_with_stdio(false);
  for (std::string request;;) {
    // With a context of its own, an answer and its cost do not depend on what was asked before.
    z3::context context;
    if (!std::getline(std::cin, request, '\0')) return 0;
    unsigned major = 0;
    unsigned minor = 0;
    unsigned build = 0;
    unsigned revision = 0;
    Z3_get_version(&major, &minor, &build, &revision);
    std::cout << major << '.' << minor << '.' << build << '\n' << answer(context, request) << '\0' << std::flush;
  }
} catch (const std::exception&) {
  return 1;
}
