import numpy
import pytest

from research.projection import project


def test_classes_that_lie_apart_score_high_and_shuffled_ones_score_chance():
    chance = numpy.random.default_rng(0)
    sides = numpy.repeat([0, 1], 40)
    vectors = numpy.eye(8)[sides] + chance.normal(0, 0.05, (80, 8))
    projection = project(vectors, numpy.stack([sides, chance.permutation(sides)], 1))
    assert numpy.shape(projection["points"]) == (80, 2)
    assert projection["silhouettes"] == pytest.approx([1, 0], abs=0.05)
    assert projection["like_neighbours"] == pytest.approx([1, 0.5], abs=0.05)
