// The commands that look at one thing: a codebase, a certificate, or the machine.
#include "gate/commands/command.h"
#include "gate/doctor/doctor.h"
#include "gate/eligibility/eligibility.h"
#include "gate/verify/verify.h"

namespace equiv::gate {
namespace {

class Probe : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Compiler flags go last, after --, as in: equiv probe src -- -DNDEBUG -Iinclude\n\n"
        "Exit status: 0 the report was made; 2 wrong usage or a set-up error.");
    app.add_option("path", place_, "A folder or a file (default: the current folder)")->check(existing_path());
    app.add_flag("--list", lists_functions_, "One line a function: how callers name it, and what blocks it");
    add_format(app);
    add_jobs(app);
    add_no_sandbox(app, "Answer for runs with --no-sandbox");
  }

  int run(const Flags& flags) override {
    complete_settings();
    const Eligibility found = eligibility_of_place(place_, flags, settings_);
    print(wants_json() ? as_json(found) : (lists_functions_ ? as_list(found) : as_text(found)));
    return kPassed;
  }

 private:
  std::string place_ = ".";
  bool lists_functions_ = false;
};

class Verify : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Exit status: 0 the certificate holds; 1 it does not, or has been altered; 2 wrong usage or a set-up error;\n"
        "3 nothing speaks against it, but a query stays unconfirmed or its proof could not be derived afresh.");
    app.add_option("certificate", certificate_, "The certificate's folder")->required()->check(existing_folder());
    add_format(app);
    add_seconds(
        app, "--budget", [&](Seconds span) { budget_ = span; },
        "Time for the derivation, and for each query (default: three times what the proof had)");
    add_jobs(app, "Queries");
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "verify takes no compiler flags; the certificate has its own");
    const Verification verification = verify(certificate_, budget_, settings_.jobs);
    print(wants_json() ? as_json(verification) : as_text(verification));
    if (verification.standing == VerificationStatus::Confirmed) return kPassed;
    return verification.standing == VerificationStatus::Refused ? kDiverges : kUndecided;
  }

 private:
  std::optional<Seconds> budget_;
  std::string certificate_;
};

class Doctor : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer("Exit status: 0 all that equiv needs works; 2 something does not.");
    add_format(app);
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "doctor takes no compiler flags");
    const MachineChecks checkup = examine_machine();
    print(wants_json() ? as_json(checkup) : as_text(checkup));
    return checkup.is_healthy() ? kPassed : kSetupFailed;
  }
};

}  // namespace

std::unique_ptr<Command> probe_command() { return std::make_unique<Probe>(); }
std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }
std::unique_ptr<Command> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace equiv::gate
