"""PoS tagging with spaCy and UDPipe, with no database. Each is imported only where it tags."""


def tagger_signature(name: str, digest: str) -> str:
    return f"{name}@{digest[:8]}"
