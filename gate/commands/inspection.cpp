// The commands that look at one thing: a codebase, a certificate, or the machine.
#include "core/system/cache.h"
#include "core/system/parallel.h"
#include "gate/commands/commands.h"
#include "gate/doctor/doctor.h"
#include "gate/eligibility/eligibility.h"
#include "gate/reports/policy.h"
#include "gate/verify/verify.h"

namespace equiv::gate {
namespace {

class Probe : public Command {
 public:
  void declare(Options& options) override {
    options.footer(
        "Compiler flags go last, after --, as in: equiv probe src -- -DNDEBUG -Iinclude\n\n"
        "Exit status: 0 the report was made; 2 wrong usage or a set-up error.");
    options.value("path", place_, "A folder or a file (default: the current folder)").existing_path();
    options.flag("--list", lists_functions_, "One line a function: how callers name it, and what blocks it");
    add_text_or_json(options, format_);
    add_jobs(options, settings_.jobs);
    options.flag("--no-sandbox", [&] { settings_.engines.uses_sandbox = false; }, "Answer for runs with --no-sandbox");
  }

  int run(const Flags& flags) override {
    settings_.cache = Cache::default_root();
    const Eligibility found = eligibility_of_place(place_, flags, settings_);
    if (format_ == "json") {
      print(as_json(found));
    } else {
      print(lists_functions_ ? as_list(found) : as_text(found));
    }
    return kPassed;
  }

 private:
  Settings settings_{.jobs = available_cores()};
  std::string format_ = "text";
  std::string place_ = ".";
  bool lists_functions_ = false;
};

class Verify : public Command {
 public:
  void declare(Options& options) override {
    options.footer(
        "Exit status: 0 the certificate holds; 1 it does not, or has been altered; 2 wrong usage or a set-up error;\n"
        "3 nothing speaks against it, but a query stays unconfirmed or its proof could not be derived afresh.");
    options.value("certificate", certificate_, "The certificate's folder").required().existing_folder();
    add_text_or_json(options, format_);
    options.seconds(
        "--budget", [&](Seconds span) { verifying_.budget = span; },
        "Time for the derivation, and for each query (default: three times what the proof had)");
    add_jobs(options, verifying_.jobs, "Queries");
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "verify takes no compiler flags; the certificate has its own");
    const Verification verification = verify(certificate_, verifying_);
    print(format_ == "json" ? as_json(verification) : as_text(verification));
    if (verification.standing == Standing::Confirmed) return kPassed;
    return verification.standing == Standing::Refused ? kDiverges : kUndecided;
  }

 private:
  VerifyOptions verifying_{.jobs = available_cores()};
  std::string format_ = "text";
  std::string certificate_;
};

class Doctor : public Command {
 public:
  void declare(Options& options) override {
    options.footer("Exit status: 0 all that equiv needs works; 2 something does not.");
    add_text_or_json(options, format_);
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "doctor takes no compiler flags");
    const Checkup checkup = examine_machine();
    print(format_ == "json" ? as_json(checkup) : as_text(checkup));
    return checkup.is_healthy() ? kPassed : kSetupFailed;
  }

 private:
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> probe_command() { return std::make_unique<Probe>(); }
std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }
std::unique_ptr<Command> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace equiv::gate
