"""How much one import may hold. docs/formats.md lists these figures."""

from assessments.errors import InputError

MB = 1024 * 1024

UPLOAD_BYTES = 2048 * MB
UNPACKED_BYTES = 2048 * MB
# Text packs to about a quarter. Past this floor, a far higher ratio is refused without unpacking.
PACKING_RATIO = 200
PACKING_RATIO_FLOOR = 64 * MB
FILES = 10_000
COLUMNS = 500
SEGMENTS = 1_000_000
ROWS = 10_000_000
CELLS = 50_000_000
SEGMENT_CHARACTERS = 100_000
PAIRS = 200
PAIR_CHARACTERS = 71  # two codes and a dash
LANGUAGES_CHARACTERS = 20 * PAIRS
NAME_CHARACTERS = 200
JUDGMENTS_WHILE_JUDGING = 100_000  # a few seconds' writing
REPEATS = 1000
SPANS = 1000
XML_DEPTH = 64
GLOSSARY_BYTES = 200 * MB
GLOSSARY_PAGE_BYTES, GLOSSARY_PAGE_CELLS = 50 * MB, 3_000_000  # a few seconds' reading
TERMS = 500_000
TERM_CHARACTERS = 1000


class TooLarge(InputError):
    pass


def check(amount: int, limit: int, where: str, unit: str) -> None:
    if amount > limit:
        raise TooLarge(f"{where}: more than the limit of {limit:,} {unit}.")


def check_size(size: int, limit: int, where: str) -> None:
    if size > limit:
        raise TooLarge(f"{where}: larger than the limit of {limit // MB:,} MB.")


def check_upload(size: int) -> None:
    check_size(size, UPLOAD_BYTES, "The files together")


def unpacked_allowance(packed_size: int) -> int:
    return min(UNPACKED_BYTES, max(PACKING_RATIO_FLOOR, PACKING_RATIO * packed_size))
