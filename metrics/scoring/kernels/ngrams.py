"""The one n-gram counter, for words, characters and tags alike.

A segment's reference n-grams form a trie kept in a hash table: an n-gram's node is the slot that
holds (node of its first n - 1 tokens, last token). The table is built once for all the hypotheses
of a segment, and is small enough to stay in the processor's cache.
"""

import numpy as np

from metrics.scoring.arrays import Ids, Ints
from metrics.scoring.kernels import kernel

FREE = -1
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@kernel
def count_matches(
    ids: Ids,
    starts: Ints,
    segments: Ints,
    reference_ids: Ids,
    reference_starts: Ints,
    width: int,
    orders: int,
    pooled: bool,
) -> Ints:
    """Clipped matches as [hypothesis, reference, order].

    Each segment has `width` references, some perhaps empty. `pooled` merges them into one that has
    each n-gram as often as any of them does, which is BLEU's way.
    """
    columns = 1 if pooled else width
    matches = np.zeros((len(segments), columns, orders), np.int64)
    first = 0
    while first < len(segments):
        segment = segments[first]
        bounds = reference_starts[segment * width : (segment + 1) * width + 1]
        keys, counts = _index(reference_ids, bounds, orders, columns)
        seen = np.zeros(len(keys), np.int32)
        while first < len(segments) and segments[first] == segment:
            _match(ids[starts[first] : starts[first + 1]], keys, counts, seen, matches[first])
            first += 1
    return matches


@kernel
def _slot(keys: Ints, key: int) -> int:
    """Where the key is, or else the free slot where it belongs."""
    mask = len(keys) - 1
    slot = np.int64((np.uint64(key) * GOLDEN_RATIO) >> np.uint64(33)) & mask
    while keys[slot] != key and keys[slot] != FREE:
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]


@kernel
def _index(ids: Ids, bounds: Ints, orders: int, columns: int) -> tuple[Ints, Ids]:
    """The trie of one segment's references, and each node's count in each column."""
    size = 16
    while size < 2 * orders * (bounds[-1] - bounds[0]):
        size *= 2
    keys = np.full(size, FREE, np.int64)
    counts = np.zeros((columns, size), np.int32)
    for reference in range(len(bounds) - 1):
        tokens = ids[bounds[reference] : bounds[reference + 1]]
        own = counts[reference] if reference < columns else np.zeros(size, np.int32)
        prefixes = np.zeros(len(tokens), np.int64)
        for order in range(orders):
            for start in range(len(tokens) - order):
                key = prefixes[start] | tokens[start + order]
                node = _slot(keys, key)
                keys[node] = key
                own[node] += 1
                prefixes[start] = (node + 1) << 32
                if reference >= columns:
                    counts[0, node] = max(counts[0, node], own[node])
    return keys, counts


@kernel
def _match(tokens: Ids, keys: Ints, counts: Ids, seen: Ids, matches: Ints) -> None:
    """Walk the trie from every position at once, dropping the positions that fall off it."""
    seen[:] = 0
    prefixes = np.zeros(len(tokens), np.int64)
    positions = np.arange(len(tokens))
    alive = len(tokens)
    for order in range(matches.shape[1]):
        kept = 0
        for walk in range(alive):
            position = positions[walk]
            if position + order < len(tokens):
                node = _slot(keys, prefixes[walk] | tokens[position + order])
                seen[node] += 1
                for column in range(len(counts)):
                    matches[column, order] += seen[node] <= counts[column, node]
                positions[kept] = position
                prefixes[kept] = (node + 1) << 32
                kept += keys[node] != FREE
        alive = kept
