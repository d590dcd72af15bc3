"""Tables of scores with intervals, beside the paper's figures and the rule baselines."""
