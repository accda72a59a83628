"""Edit counts for TER and WER.

TER has no exact fast algorithm, so equal numbers need sacrebleu's own search: its beam, its limits
and its order among equally good shifts. What differs is the cost of trying a shift. A cheap bound rules
most out, and as the edit table is kept from both ends, the rest cost only the rows of the words that moved.
"""

import math

import numpy as np

from metrics.scoring.arrays import Ids, Ints
from metrics.scoring.kernels import kernel

BEAM = 25
MAX_SHIFT_LENGTH = 10
MAX_SHIFT_DISTANCE = 50
MAX_CANDIDATES = 1000
FAR = 1 << 29
BITS, BUCKETS = 64, 256

# A band has a row for each hypothesis prefix. Row i covers the columns LOW <= j < HIGH, and
# cell (i, j) of a table is table[band[i, BASE] + j].
LOW, HIGH, BASE = 0, 1, 2


@kernel
def count_edits(
    ids: Ids,
    starts: Ints,
    segments: Ints,
    reference_ids: Ids,
    reference_starts: Ints,
    width: int,
    shifts: bool,
) -> Ints:
    """Edits as [hypothesis, reference], where each segment has `width` references."""
    edits = np.zeros((len(segments), width), np.int64)
    for row in range(len(segments)):
        words = ids[starts[row] : starts[row + 1]]
        for column in range(width):
            at = segments[row] * width + column
            reference = reference_ids[reference_starts[at] : reference_starts[at + 1]]
            if len(words) == 0 or len(reference) == 0:
                edits[row, column] = len(words) + len(reference)
            elif shifts:
                edits[row, column] = _edits_with_shifts(words.copy(), reference)
            else:
                edits[row, column] = _levenshtein(words, reference)
    return edits


@kernel
def _levenshtein(words: Ids, reference: Ids) -> int:
    row = np.arange(len(reference) + 1)
    for word in words:
        diagonal = row[0]
        row[0] = left = diagonal + 1
        for j in range(len(reference)):
            above = row[j + 1]
            left = min(min(diagonal + (word != reference[j]), above + 1), left + 1)
            row[j + 1] = left
            diagonal = above
    return int(row[-1])


@kernel
def _edits_with_shifts(words: Ids, reference: Ids) -> int:
    """Greedily apply the best shift until none helps. Reorders `words`."""
    n, m = len(words), len(reference)
    band, back_band = _bands(n, m)
    table, back_table = _new_table(band), _new_table(back_band)
    trial = table.copy()
    back_reference = reference[::-1].copy()
    candidates = np.empty((MAX_CANDIDATES + MAX_SHIFT_LENGTH + 1, 3), np.int64)
    moved = words.copy()
    positions = np.zeros(BUCKETS, np.int64)
    for j in range(min(m, BITS)):
        positions[reference[j] & (BUCKETS - 1)] |= 1 << j
    first, shifts, tried = int(np.int64(0)), 0, 0  # for a literal 0, numba would compile _fill twice
    last = n
    while True:
        _fill(table, table, band, first, words[first:], reference)
        distance = int(table[band[n, BASE] + m])
        count = _find_shifts(words, reference, table, band, candidates[tried:])
        if count == 0 or tried + count >= MAX_CANDIDATES:
            return shifts + distance
        _fill(back_table, back_table, back_band, n - last, words[:last][::-1].copy(), back_reference)

        best = (0, n + 1, 0, 0)  # outranks every shift that gains nothing
        for index in range(tried, tried + count):
            start, length, target = candidates[index, 0], candidates[index, 1], candidates[index, 2]
            first, last = _move(words, start, length, target, moved)
            hope = distance - _lower_bound(words, moved, first, last, positions, m)
            if first < last and (hope, length, -start, -target) > best:
                _fill(trial, table, band, first, moved[first:last], reference)
                here, rest = band[last, BASE], back_band[n - last, BASE] + m
                shortest = FAR
                for j in range(band[last, LOW], band[last, HIGH]):
                    shortest = min(shortest, trial[here + j] + back_table[rest - j])
                rank = (distance - shortest, length, -start, -target)
                if rank > best:
                    best = rank
        if best[0] == 0:
            return shifts + distance

        first, last = _move(words, -best[2], best[1], -best[3], moved)
        for i in range(first, last):
            words[i] = moved[i]
        shifts += 1
        tried += count


@kernel
def _lower_bound(words: Ids, moved: Ids, first: int, last: int, positions: Ints, m: int) -> int:
    """Myers's bit-parallel edit distance of the shifted words, for a reference that fits in the bits.

    It has no beam, and takes words in one bucket for equal, so it never exceeds the real distance.
    """
    if m > BITS:
        return 0
    distance, rises, falls = m, -1, 0
    for i in range(len(words)):
        equal = positions[(moved[i] if first <= i < last else words[i]) & (BUCKETS - 1)] | falls
        level = (((equal & rises) + rises) ^ rises) | equal
        up, down = falls | ~(level | rises), rises & level
        distance += (up >> (m - 1) & 1) - (down >> (m - 1) & 1)
        up = up << 1 | 1
        rises, falls = down << 1 | ~(level | up), up & level
    return distance


@kernel
def _bands(n: int, m: int) -> tuple[Ints, Ints]:
    """The cells within the beam, seen from the start of both sentences and from their end."""
    ratio = m / n
    beam = math.ceil(ratio / 2 + BEAM) if ratio / 2 > BEAM else BEAM
    band, back_band = np.empty((n + 1, 3), np.int64), np.empty((n + 1, 3), np.int64)
    for i in range(n + 1):
        band[i, LOW] = max(0, math.floor(i * ratio) - beam)
        band[i, HIGH] = min(m + 1, math.floor(max(i, 1) * ratio) + beam)
        back_band[n - i, LOW] = m + 1 - band[i, HIGH]
        back_band[n - i, HIGH] = m + 1 - band[i, LOW]
    return band, back_band


@kernel
def _new_table(band: Ints) -> Ids:
    """Lay the rows out, padded with far cells wherever a neighbour looks, and fill the first."""
    size, n = 0, len(band) - 1
    for i in range(n + 1):
        band[i, BASE] = size + 1 - band[i, LOW]
        size = band[i, BASE] + band[min(i + 1, n), HIGH]
    table = np.full(size, FAR, np.int32)
    for j in range(band[0, HIGH]):
        table[band[0, BASE] + j] = j
    return table


@kernel
def _fill(table: Ids, source: Ids, band: Ints, first: int, words: Ids, reference: Ids) -> None:
    """Compute a row of `table` for each word, continuing from row `first` of `source`."""
    for offset in range(len(words)):
        i, word = first + offset + 1, words[offset]
        low, high = band[i, LOW], band[i, HIGH]
        previous, here = band[i - 1, BASE], band[i, BASE]
        left = FAR
        if low == 0:
            table[here] = left = source[previous] + 1
            low = 1
        # Unsigned indices spare numba's test for negative ones, a third of the time here.
        for j in range(low, high):
            diagonal = source[np.uint64(previous + j - 1)] + (word != reference[np.uint64(j - 1)])
            left = min(min(diagonal, source[np.uint64(previous + j)] + 1), left + 1)
            table[np.uint64(here + j)] = left
        source = table


@kernel
def _align(words: Ids, reference: Ids, table: Ids, band: Ints) -> tuple[Ints, Ints, Ints]:
    """Trace the table back, preferring a substitution, then a surplus word, then a missing one.

    Returns where each reference prefix ends in the hypothesis, and for each position of the
    hypothesis and of the reference the first wrong word at or after it.
    """
    i, j = len(words), len(reference)
    ends = np.zeros(j + 1, np.int64)
    wrong, reference_wrong = np.full(i + 1, FAR, np.int64), np.full(j + 1, FAR, np.int64)
    while i > 0 or j > 0:
        cost = table[band[i, BASE] + j]
        above = band[max(i - 1, 0), BASE] + j
        if i > 0 and j > 0 and table[above - 1] + (words[i - 1] != reference[j - 1]) == cost:
            ends[j] = i
            i, j = i - 1, j - 1
            same = words[i] == reference[j]
            wrong[i] = wrong[i + 1] if same else i
            reference_wrong[j] = reference_wrong[j + 1] if same else j
        elif i > 0 and table[above] + 1 == cost:
            i -= 1
            wrong[i] = i
        else:
            ends[j] = i
            j -= 1
            reference_wrong[j] = j
    return ends, wrong, reference_wrong


@kernel
def _find_shifts(words: Ids, reference: Ids, table: Ids, band: Ints, found: Ints) -> int:
    """List as (start, length, target) the phrases that are wrong here and missing elsewhere."""
    ends, wrong, reference_wrong = _align(words, reference, table, band)
    n, m, count = len(words), len(reference), 0
    for start in range(n):
        if wrong[start] >= start + MAX_SHIFT_LENGTH:
            continue
        for at in range(max(0, start - MAX_SHIFT_DISTANCE), min(m, start + MAX_SHIFT_DISTANCE + 1)):
            if words[start] != reference[np.uint64(at)]:
                continue
            for length in range(1, min(MAX_SHIFT_LENGTH, n - start, m - at) + 1):
                if words[start + length - 1] != reference[at + length - 1]:
                    break
                if wrong[start] >= start + length or reference_wrong[at] >= at + length:
                    continue
                if start < ends[at + 1] <= start + length:
                    continue
                for j in range(at, at + length + 1):
                    if j == at or ends[j] != ends[j - 1]:
                        found[count, 0], found[count, 1], found[count, 2] = start, length, ends[j]
                        count += 1
                if count + MAX_SHIFT_LENGTH + 1 >= len(found):
                    return count
    return count


@kernel
def _move(words: Ids, start: int, length: int, target: int, moved: Ids) -> tuple[int, int]:
    """Write the stretch of words that the shift changes into `moved`, and return its bounds."""
    landing = target - length if target > start + length else min(target, len(words) - length)
    if landing == start:
        return start, start
    first, last = min(start, landing), max(start, landing) + length
    for i in range(length):
        moved[landing + i] = words[start + i]
    for i in range(landing, start):
        moved[i + length] = words[i]
    for i in range(start, landing):
        moved[i] = words[i + length]
    return first, last
