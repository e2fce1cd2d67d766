// `equiv review`: a local page on which a person goes through what equiv left open.
#include <fmt/format.h>

#include "gate/commands/command.h"
#include "gate/git/repository.h"
#include "gate/review/server.h"

namespace equiv::gate {
namespace {

constexpr unsigned kHighestPort = 65535;

std::string name_in_git() {
  std::string name = git::Repository::user_name();
  if (name.empty())
    throw SetupError("decisions are saved under your git name; set it with: git config --global user.name NAME");
  return name;
}

class ReviewCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer("It serves the page until you press Ctrl-C. Each decision is saved at once, beside the report.");
    app.add_option("report", report_, "The JSON report of cluster, diff or check")->required()->check(existing_file());
    app.add_option("--port", port_, "The port on 127.0.0.1 (default: a free one)")
        ->type_name("N")
        ->check(between(1, kHighestPort));
    app.add_flag("--export", exports_, "Print the decisions as CSV, and serve nothing");
  }

  int run(const Flags& flags) override {
    refuse_flags(flags, "review takes no compiler flags");
    const review::Review review(report_, exports_ ? "" : name_in_git());
    if (exports_) {
      print(review.as_csv());
    } else {
      review::serve(review, port_, [&](const std::string& address) {
        print(fmt::format("{} to decide, at {}\nPress Ctrl-C to stop.\n", review.standing().open, address));
      });
    }
    return kPassed;
  }

 private:
  std::string report_;
  unsigned port_ = 0;
  bool exports_ = false;
};

}  // namespace

std::unique_ptr<Command> review_command() { return std::make_unique<ReviewCommand>(); }

}  // namespace equiv::gate
