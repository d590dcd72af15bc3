"""The settings of a training run. configs/pipeline.cfg explains them."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Recipe:
    epochs: int
    batch_size: int
    encoder_rate: float
    head_rate: float = 1e-3
    link_weight: float = 1.0
    duty_weight: float = 1.0
    full_repeats: int = 1
    verbs_only_repeats: int = 1
    link_repeats: int = 1
    duty_repeats: int = 1
    clause_repeats: int = 1
    train_embeddings: bool = False
    dropout: bool = True
    rounded_share: float = 0.0
    seed: int = 0

    def repeats(self, verbs_only: bool) -> int:
        """How often an epoch shows a gold document."""
        return self.verbs_only_repeats if verbs_only else self.full_repeats
