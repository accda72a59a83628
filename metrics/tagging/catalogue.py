"""The publishers' models, and fetching them."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.request import Request, urlopen

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.languages import base_language
from metrics.tagging.files import LARGEST, ModelFile, parse_model

SPACY_VERSION = "3.8.0"
SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
SPACY_META = "https://raw.githubusercontent.com/explosion/spacy-models/master/meta"
LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core"
UDPIPE_FILES = f"{LINDAT}/bitstreams/handle/11234/1-3131"
UDPIPE_LIST = f"{LINDAT}/metadatabitstreams/search/byHandle?handle=11234/1-3131&fileGrpType=ORIGINAL&size=200"
UDPIPE_LICENCE = "CC BY-NC-SA 4.0"
TIMEOUT = 15

# spaCy's Chinese and Japanese pipelines need tokenizers that are not installed; UDPipe has both.
SPACY_LANGUAGES = "ca da de el en es fi fr hr it ko lt mk nb nl pl pt ro ru sl sv uk"
UDPIPE_TREEBANKS = """
    af:afrikaans-afribooms ar:arabic-padt be:belarusian-hse bg:bulgarian-btb ca:catalan-ancora
    cs:czech-pdt da:danish-ddt de:german-gsd el:greek-gdt en:english-ewt es:spanish-ancora
    et:estonian-edt eu:basque-bdt fa:persian-seraji fi:finnish-tdt fr:french-gsd ga:irish-idt
    gd:scottish_gaelic-arcosg gl:galician-treegal he:hebrew-htb hi:hindi-hdtb hr:croatian-set
    hu:hungarian-szeged hy:armenian-armtdp id:indonesian-gsd it:italian-isdt ja:japanese-gsd
    ko:korean-kaist la:latin-ittb lt:lithuanian-alksnis lv:latvian-lvtb mr:marathi-ufal mt:maltese-mudt
    nb:norwegian-bokmaal nl:dutch-alpino nn:norwegian-nynorsk pl:polish-pdb pt:portuguese-bosque
    ro:romanian-rrt ru:russian-syntagrus se:north_sami-giella sk:slovak-snk sl:slovenian-ssj
    sr:serbian-set sv:swedish-talbanken ta:tamil-ttb te:telugu-mtg tr:turkish-imst ug:uyghur-udt
    uk:ukrainian-iu ur:urdu-udtb vi:vietnamese-vtb wo:wolof-wtb zh:chinese-gsdsimp zh:chinese-gsd
"""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Offer:
    """A published model. `look_up` fills in its size and licence."""

    name: str
    kind: str
    language: str
    url: str
    licence: str = ""
    size: int | None = None


def offers(language: str = "") -> list[Offer]:
    """All models, or one language's. The recommended one comes first."""
    found = []
    for code in SPACY_LANGUAGES.split():
        name = f"{code}_core_{'web' if code == 'en' else 'news'}_sm-{SPACY_VERSION}"
        found.append(Offer(name, "spacy", code, _url(f"{SPACY_RELEASES}/{name}/{name}-py3-none-any.whl")))
    for entry in UDPIPE_TREEBANKS.split():
        code, treebank = entry.split(":")
        name = f"{treebank}-ud-2.5-191206"
        found.append(Offer(name, "udpipe", code, _url(f"{UDPIPE_FILES}/{name}.udpipe"), UDPIPE_LICENCE))
    return [offer for offer in found if not language or offer.language == base_language(language)]


def find_offer(language: str, model: str = "") -> Offer:
    """`model` is `spacy`, `udpipe` or a model's name."""
    published = offers(language)
    if not (published and language):
        raise InputError(
            f"Neither spaCy nor UDPipe has a model for “{language}” in our list. Give one that is on disk.",
            f"Or train one: evalsite train_tagger {language} TREEBANK.conllu",
        )
    for offer in published:
        if model in ("", offer.kind, offer.name):
            return offer
    raise InputError(f"The models for {language} are: {', '.join(offer.name for offer in published)}.")


def look_up(offer: Offer) -> Offer:
    """Ask the publisher for the size and licence, without downloading the model."""
    with _open(offer.url) as response:
        offer = replace(offer, size=response.length)
    if offer.kind == "spacy":
        offer = replace(offer, licence=str(_spacy_meta(offer).get("license", "")))
    return offer


def download(offer: Offer, report: Callable[[float], None]) -> ModelFile:
    data = bytearray()
    with _open(offer.url) as response:
        size = response.length
        limits.check_size(size or 0, LARGEST, offer.url)
        while chunk := response.read(limits.MB):
            data += chunk
            limits.check_size(len(data), LARGEST, offer.url)
            report(len(data) / size if size else 0)
    if size and len(data) < size:
        raise InputError(f"The download of {offer.url} broke off. Try again.")
    _verify(offer, data)
    model = parse_model(_file_name(offer.url), bytes(data))
    return replace(model, licence=model.licence or offer.licence)


def _verify(offer: Offer, data: bytearray) -> None:
    if offer.kind == "spacy":
        algorithm, published = "sha256", _spacy_meta(offer).get("checksum_whl")
    else:
        algorithm, published = "md5", _udpipe_checksums().get(_file_name(offer.url))
    if not published:
        logger.warning("No checksum was found for %s, so it was not verified.", offer.name)
    elif hashlib.new(algorithm, data, usedforsecurity=False).hexdigest() != published:
        raise InputError(f"{offer.url} does not match its publisher's checksum, so it was not installed.")


def _spacy_meta(offer: Offer) -> dict[str, Any]:
    with _open(_url(f"{SPACY_META}/{offer.name}.json")) as response:
        return dict(json.loads(response.read(limits.MB)))


def _udpipe_checksums() -> dict[str, str]:
    try:
        with _open(_url(UDPIPE_LIST, "udpipe.json")) as response:
            files = json.loads(response.read(16 * limits.MB))["_embedded"]["metadatabitstreams"]
            return {file["name"]: file["checksum"] for file in files}
    except InputError:  # A mirror need not have the list.
        return {}


def _url(published: str, name_on_mirror: str = "") -> str:
    mirror = os.environ.get("EVALSITE_TAGGER_MIRROR", "").rstrip("/")
    return f"{mirror}/{name_on_mirror or _file_name(published)}" if mirror else published


def _file_name(url: str) -> str:
    return url.rpartition("/")[2]


@contextmanager
def _open(url: str) -> Iterator[HTTPResponse]:
    try:
        with urlopen(Request(url, headers={"User-Agent": "evalsite"}), timeout=TIMEOUT) as response:
            yield response
    except (OSError, HTTPException, json.JSONDecodeError, UnicodeError, KeyError) as error:
        raise InputError(
            f"Could not fetch {url} ({getattr(error, 'reason', error)}). Without a connection, "
            "download the model elsewhere and install it from disk."
        ) from None
