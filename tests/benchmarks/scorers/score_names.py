"""Stands in for the evaluation sets' scorer. The figure is the share of labels that were found."""

from score_language import score_spans


def score(gold, answers, kinds=()):
    return score_spans(gold, answers)
