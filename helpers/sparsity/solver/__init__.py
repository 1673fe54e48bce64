"""The numerical work behind Group Lasso. It takes clean arrays and knows nothing of estimators.

It minimises P(β) = ½‖y − Xβ‖² + Σ t_l ‖β⁽ˡ⁾‖, where t_l = n·alpha·w_l is group l's threshold.
docs/group_lasso.md derives every formula, in the order in which the files are best read:
groups, ridge, newton, path, then unpenalised, squared, gradient and logistic.
"""
