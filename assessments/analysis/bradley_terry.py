"""Bradley-Terry strengths for a whole stack of win matrices at once."""

import numpy as np

from assessments.analysis.verdicts import Floats, Mask

TOLERANCE = 1e-7
MOST_STEPS = 100
LONGEST_STEP = 1.0


def strengths(points: Floats) -> Floats:
    """Log strengths with mean 0. `points[draw, i, j]` is what i won against j, a tie being half.

    The fit is the maximum of the likelihood. Where that lies at infinity, as with an unbeaten
    system, each system gets one imagined tie, spread over its opponents.
    """
    systems = points.shape[-1]
    unbounded = ~np.asarray(reachable(points > 0).all(axis=(1, 2)))
    points = points + unbounded[:, None, None] * (1 - np.eye(systems)) / (2 * (systems - 1))
    observed = _newton(points[:1], np.zeros((1, systems)))
    return _newton(points, np.repeat(observed, len(points), axis=0))


def win_chances(strength: Floats) -> Floats:
    """`[draw, i, j]` is the chance that i beats j."""
    power = np.exp(strength)
    return np.asarray(power[:, :, None] / (power[:, :, None] + power[:, None, :]))


def reachable(edges: Mask) -> Mask:
    """`[..., i, j]` says whether edges lead from i to j. Each node reaches itself."""
    nodes = edges.shape[-1]
    reach = edges | np.eye(nodes, dtype=bool)
    for _ in range(nodes.bit_length()):
        if reach.all():
            break
        steps = reach.astype(np.float32)
        reach = steps @ steps > 0
    return reach


def _newton(points: Floats, strength: Floats) -> Floats:
    games = points + points.transpose(0, 2, 1)
    won = points.sum(axis=2)
    diagonal = np.arange(points.shape[-1])
    for _ in range(MOST_STEPS):
        chance = win_chances(strength)
        expected = games * chance
        curvature = expected * (chance - 1)
        curvature[:, diagonal, diagonal] = -curvature.sum(axis=2)
        # Adding a constant makes the matrix invertible and keeps the mean strength at 0.
        step = np.linalg.solve(curvature + 1, (won - expected.sum(axis=2))[..., None])[..., 0]
        length = np.abs(step).max(axis=1, keepdims=True)
        strength = strength + step / np.maximum(length / LONGEST_STEP, 1)
        if length.max() < TOLERANCE:
            break
    return strength
