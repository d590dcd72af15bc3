"""Predictions against gold annotations: metrics, spaCy scorers and intervals."""

from .events import make_coref_scorer, make_event_scorer, score_clusters, score_events

__all__ = ["make_coref_scorer", "make_event_scorer", "score_clusters", "score_events"]
