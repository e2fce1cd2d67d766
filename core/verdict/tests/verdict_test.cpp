#include "core/verdict/verdict.h"

#include <type_traits>

#include <gmock/gmock.h>

#include "core/verdict/impact.h"

namespace equiv {
namespace {

using ::testing::HasSubstr;

Query answered(Answer answer) {
  return {.name = "query", .question = "is it so?", .script = "(check-sat)", .answer = answer};
}

ProofLedger balanced_ledger() {
  ProofLedger ledger("by hand");
  ledger.add_reachability(answered(Answer::Sat));
  ledger.add_refutation(answered(Answer::Unsat));
  return ledger;
}

// Empty if it seals.
std::string refusal(ProofLedger ledger) {
  const auto sealed = std::move(ledger).seal();
  return std::holds_alternative<Obstacle>(sealed) ? std::get<Obstacle>(sealed).detail : "";
}

template <class T>
concept MakesDiverges = requires(T evidence) { Verdict::diverges(evidence); };
template <class T>
concept MakesEquivalent = requires(T evidence) { Verdict::equivalent(evidence); };
template <class T>
concept HasPointEstimate = requires(T share) { share.point_estimate(); };

TEST(Certificate, ComesOnlyFromSealing) {
  EXPECT_FALSE(std::is_default_constructible_v<Certificate>);
  EXPECT_FALSE(std::is_aggregate_v<Certificate>);
  EXPECT_FALSE((std::is_constructible_v<Certificate, ProofRecord>));
  EXPECT_FALSE((std::is_constructible_v<Certificate, ProofLedger>));
  EXPECT_TRUE(std::get<Certificate>(balanced_ledger().seal()).covers_all_inputs());
}

TEST(Certificate, CannotBeAlteredOnceSealed) {
  EXPECT_TRUE((std::is_same_v<decltype(std::declval<Certificate&>().record()), const ProofRecord&>));
}

TEST(Ledger, DoesNotSealWithAGuessUndischarged) {
  ProofLedger ledger = balanced_ledger();
  const GuessId first = ledger.guess("i == j");
  const GuessId second = ledger.guess("n <= 8");
  ledger.discharge(first, answered(Answer::Unsat));
  EXPECT_THAT(refusal(ledger), HasSubstr("n <= 8"));
  for (const Answer answer : {Answer::Sat, Answer::Unknown}) ledger.discharge(second, answered(answer));
  EXPECT_THAT(refusal(ledger), HasSubstr("n <= 8"));
  ledger.discharge(second, answered(Answer::Unsat));
  EXPECT_EQ(refusal(ledger), "");
}

TEST(Ledger, DoesNotSealWithAWayToDifferLeftOpen) {
  for (const Answer answer : {Answer::Sat, Answer::Unknown}) {
    ProofLedger ledger = balanced_ledger();
    ledger.add_refutation(answered(answer));
    EXPECT_THAT(refusal(ledger), HasSubstr("is it so?"));
  }
}

TEST(Ledger, DoesNotSealAnEmptyOrVacuousProof) {
  ProofLedger ledger("by hand");
  EXPECT_EQ(refusal(ledger), "nothing was proved");
  ledger.add_refutation(answered(Answer::Unsat));
  EXPECT_THAT(refusal(ledger), HasSubstr("runs to its end"));
  ledger.add_reachability(answered(Answer::Unsat));
  EXPECT_NE(refusal(ledger), "");
}

TEST(Ledger, SealsNormalFormsOnlyIfTheyAreTheSame) {
  ProofLedger ledger("same code");
  ledger.add_normal_forms({"ret 1", "ret 2"});
  EXPECT_EQ(refusal(ledger), "the normal forms differ");
  ledger.add_normal_forms({"ret 1", "ret 1"});
  EXPECT_EQ(refusal(ledger), "");
}

TEST(Ledger, SealsAGraphOnlyIfEachPairThatItNeedsIsProved) {
  ProofLedger ledger("in step");
  ledger.add_pair("g", {.code = {"1", "1"}});
  EXPECT_EQ(refusal(ledger), "the proof is about no function");
  ledger.add_pair("f", {.code = {"2", "2"}, .needs = {"f", "g", "h"}, .is_root = true});
  EXPECT_EQ(refusal(ledger), "nothing was proved of h");
  ledger.add_pair("h", {.code = {"3", "4"}});
  EXPECT_EQ(refusal(ledger), "h has neither the same code nor a lemma");
  ledger.add_pair("h", {.code = {"3", "4"}, .lemma = LemmaQueries{0, 1, 0}});
  EXPECT_EQ(refusal(ledger), "h has neither the same code nor a lemma");
  const auto lemma = ledger.add_lemma(answered(Answer::Unsat), answered(Answer::Unsat), answered(Answer::Sat));
  ledger.add_pair("h", {.code = {"3", "4"}, .lemma = lemma});
  EXPECT_EQ(refusal(ledger), "");
  ledger.add_pair("i", {.code = {"5", "6"}, .lemma = lemma});
  EXPECT_EQ(refusal(ledger), "i has neither the same code nor a lemma");
  ledger.add_pair("i",
                  {.code = {"5", "6"},
                   .lemma = ledger.add_lemma(answered(Answer::Unsat), answered(Answer::Sat), answered(Answer::Sat))});
  EXPECT_THAT(refusal(ledger), HasSubstr("is it so?"));
}

TEST(Ledger, KeepsABoundWithItsCertificate) {
  ProofLedger ledger = balanced_ledger();
  ledger.bound_to("n <= 16");
  const Certificate certificate = std::get<Certificate>(std::move(ledger).seal());
  EXPECT_FALSE(certificate.covers_all_inputs());
  EXPECT_EQ(certificate.record().bound, "n <= 16");
}

TEST(Verdict, DivergesRefusesAnUnreplayedWitness) {
  EXPECT_TRUE(MakesDiverges<Witness>);
  EXPECT_FALSE(MakesDiverges<Candidate>);
  EXPECT_FALSE(MakesDiverges<Value>);
  EXPECT_FALSE(std::is_default_constructible_v<Witness>);
  EXPECT_FALSE(std::is_aggregate_v<Witness>);
  EXPECT_FALSE((std::is_constructible_v<Witness, Value, Both<Outcome>, Witness::Account>));
}

TEST(Verdict, EquivalentRefusesAnUnsealedLedger) {
  EXPECT_TRUE(MakesEquivalent<Certificate>);
  EXPECT_FALSE(MakesEquivalent<ProofLedger>);
  EXPECT_FALSE(MakesEquivalent<ProofRecord>);
}

TEST(Verdict, StartsOutUnknown) { EXPECT_EQ(Verdict().name(), "UNKNOWN"); }

TEST(Impact, ALowerBoundHasNoPointEstimate) {
  EXPECT_FALSE(HasPointEstimate<LowerBound>);
  EXPECT_FALSE(HasPointEstimate<Impact>);
  EXPECT_TRUE(HasPointEstimate<ExactShare>);
  EXPECT_TRUE(HasPointEstimate<SampledShare>);
}

TEST(Impact, CountsBeyondSixtyFourBits) {
  const ExactShare share(Count(1) << 126, Count(1) << 128);
  EXPECT_EQ(share.total().str(), "340282366920938463463374607431768211456");
  EXPECT_DOUBLE_EQ(share.point_estimate(), 0.25);
}

TEST(Impact, TheIntervalIsClopperPearsons) {
  EXPECT_NEAR(SampledShare(5, 10).low(), 0.187086, 1e-6);
  EXPECT_NEAR(SampledShare(5, 10).high(), 0.812914, 1e-6);
  EXPECT_EQ(SampledShare(0, 100).low(), 0);
  EXPECT_NEAR(SampledShare(0, 100).high(), 1 - std::pow(0.025, 0.01), 1e-9);
  EXPECT_EQ(SampledShare(7, 7).high(), 1);
}

TEST(Impact, RefusesWhatIsNoShare) {
  EXPECT_THROW(ExactShare(3, 2), std::invalid_argument);
  EXPECT_THROW(SampledShare(0, 0), std::invalid_argument);
  EXPECT_THROW(Impact("", LowerBound{1}), std::invalid_argument);
}

}  // namespace
}  // namespace equiv
