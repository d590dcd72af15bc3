"""Systems against gold annotations: scores, intervals, tables and rule baselines."""
