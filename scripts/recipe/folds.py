"""Deal groups of documents into folds that are alike in every count."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

N_FOLDS = 5


def assign_folds(groups: Sequence[Counter[str]]) -> list[int]:
    """Give each group a fold, so that the folds' totals of each count are nearly equal.

    Deals the groups in turn, then makes every move or swap that evens the folds.
    """
    totals = sum(groups, Counter[str]())
    # Whole numbers, so that no platform's rounding can change the folds.
    shares = [[group[key] * 10**6 // totals[key] for key in sorted(totals)] for group in groups]
    folds = [i % N_FOLDS for i in range(len(groups))]
    loads = [[0] * len(totals) for _ in range(N_FOLDS)]
    for share, fold in zip(shares, folds, strict=True):
        loads[fold] = [load + part for load, part in zip(loads[fold], share, strict=True)]

    def transfer(amount: list[int], source: int, target: int) -> bool:
        """Shift an amount between two folds if that lowers the sum of their squared loads."""
        rows = list(zip(amount, loads[source], loads[target], strict=True))
        if sum(part * (part + to - away) for part, away, to in rows) >= 0:
            return False
        loads[source] = [away - part for part, away, _ in rows]
        loads[target] = [to + part for part, _, to in rows]
        return True

    improved = True
    while improved:
        improved = False
        for i, share in enumerate(shares):
            for fold in range(N_FOLDS):
                if fold != folds[i] and transfer(share, folds[i], fold):
                    folds[i], improved = fold, True
        for i, j in combinations(range(len(groups)), 2):
            difference = [a - b for a, b in zip(shares[i], shares[j], strict=True)]
            if folds[i] != folds[j] and transfer(difference, folds[i], folds[j]):
                folds[i], folds[j], improved = folds[j], folds[i], True
    return folds
