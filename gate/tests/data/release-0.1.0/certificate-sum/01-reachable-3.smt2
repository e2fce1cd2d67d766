(set-logic QF_BV)
(assert
  true)
(check-sat)
