"""How each language inflects, as far as telling a term's forms from other words needs."""

from dataclasses import replace
from functools import lru_cache

from assessments.formats.languages import base_language

from .inflection import Change, Grammar, Inflector

VOWEL = "[aeiouyäöüõåæøáéíóúàèìòùаеиоуыэюяіїєαεηιουωा-ौি-ৌா-ௌ்ు-ౌು-ೌു-്აეიოუ]"
# For a language that is not listed: a last vowel may change, and a few letters may follow.
GENERIC = Grammar(
    ".{0,2}",
    [("(?<=....)$", "", ".{3}"), (f"(?<=....){VOWEL}$", "", f"(?:{VOWEL}.{{0,2}})?")],
)
AGGLUTINATIVE = Grammar(".{0,3}", [("(?<=....)$", "", ".{4,12}"), ("(?<=.....).$", "", ".{1,12}")])

ENGLISH = Grammar(
    changes=[
        ("(?<!s)(?<!^new)(?<=..)$", "", "s"),
        ("(?<=[sxzo])$|(?<=[cs]h)$", "", "es|[sz]es"),
        ("(?<=[^aeiou])y$", "", "ies"),
        ("fe?$", "", "ves"),
        ("(?<=..s)is$", "", "es"),
        ("(?<=...)(?:ex|ix)$", "", "ices"),
        ("(?<=...)um$|(?<=ri|en)on$", "", "a"),
        ("man$", "men", ""),
        ("^child$", "children", ""),
        ("^person$", "people", ""),
        ("(?<=[ml])ouse$", "ice", ""),
        ("oo(?=t$|th$)", "ee", ""),
    ],
    verbs=[
        ("^(?![^aeiou]*[aeiou][^aeiouwxy]$)(.{2,}[^e])$", r"\1", "ed|ing"),
        ("(?<=..[^e])e$|(?<=^us)e$", "", "ed|ing"),
        ("(?<=[aeiou])([bdglmnprt])$", r"\1\1", "ed|ing"),
        ("(?<=[^aeiou])y$", "", "ied"),
    ],
    loose=[
        ("(?<=...)ies$", "y", ""),
        ("(?<=...[^s])(?<!^good)s$", "", ""),
        ("(?<=...)([iy])[sz](?=e$|ation$)", r"\1s", "s|d|"),
    ],
    articles="to|the|an?",
)

PARTICLES = (
    "ab|an|auf|aus|bei|ein|fest|frei|her|herunter|hinzu|hoch|mit|nach|um|vor|weiter|zu|zurück|zusammen"
)
CONJUGATION = "e|e?s?t|e?te(?:n|s?t)?|e?(?:t|n|nd)(?:e[mnrs]?)?"
GERMAN = Grammar(
    "e[mnrs]?|ern|ens|s",
    [
        ("(?:(?<=e)|(?<=e[lr]))$", "", "ns?"),
        ("(?<=...e)$", "", "[mr]"),
        ("(?<=...)$", "", "in|innen"),
        ("(?<=in)$", "n", "en"),
        ("(?<=[iu]s)$", "s", "e[ns]?"),
        ("(?<=...)(?:um|us|a|o)$", "", "en|ien"),
        ("(?<=....)um$", "", "a"),
        ("(?<=...)e([lr])$", r"\1", "e[mnrs]?"),
        *(
            change
            for plain, umlaut in (("aa?", "ä"), ("o", "ö"), ("(?<![ae])u", "ü"))
            for change in (
                (f"{plain}(?=u?[^aeiouäöü]+$)", umlaut, "e[nr]?|ern|in|innen"),
                (f"{plain}(?=[^aeiouäöü]+e[lnr]$)", umlaut, "n?"),
            )
        ),
    ],
    verbs=[
        ("(?<=...)e?n$", "", CONJUGATION),
        ("^(.{3,}?)e?n$", r"ge\1", CONJUGATION),
        (f"^({PARTICLES})(.{{3,}}?)e?n$", r"\1ge\2", CONJUGATION),
        (f"^({PARTICLES})(?=....)", r"\1zu", ""),
    ],
    loose=[
        # Angestellter declines as an adjective, but Drucker does not.
        ("(?<=....e)[mns]$|(?<=..(?:.t|nd|en|ch|ig)e)r$", "", "[mnrs]?"),
        ("(?<=....)(?:um|us|a|o)$", "en", ""),
        ("(?<=.....)e$", "", "s"),
        ("(?<=...[^e])(?:en|e)$|(?<=...e[lr])n$", "", "e|en|in|innen"),
        ("(?<=.....)e?n$", "", ""),
    ],
    infinitive="(?:^| )[a-zäöüß]{2,}e[lr]?n$",
    compounds=True,
    word_prefixes="ver|ent|zer|miss|vor|auf|aus|ein|bei|nach",
    word_suffixes="s?(?:lich|ig|isch|bar|sam|haft|los|schaft|heit|keit|ung|ier).{0,4}",
    short_words="akt|amt|app|art|bad|bau|box|bus|ex|gut|hof|job|öl|ort|rad|rat|set|tag|tor|tür|typ|uhr|weg|zug",
    particles=PARTICLES,
    articles="der|die|das|sich",
)
DUTCH = Grammar(
    "e|e?n|s|eren|[tp]?jes?",
    [
        (r"([aeou])\1([^aeiou])$", r"\1\2", "e|en"),
        ("(?<=[aeiou])([^aeiou])$", r"\1\1", "e|en"),
        (r"(?:([aeou])\1)?f$", r"\1v", "e|en"),
        (r"(?:([aeou])\1)?s$", r"\1z", "e|en"),
        ("heid$", "heden", ""),
        ("(?<=...)um$", "a", ""),
    ],
    verbs=[
        (pattern, prefix + stem, "|[td](?:en?)?")
        for prefix in ("", "ge")
        for pattern, stem in (
            (r"^(.{2,}?)(.)\2?en$", r"\1\2"),
            ("^(.*[^aeiou])([aeou])([^aeiou])en$", r"\1\2\2\3"),
        )
    ],
    infinitive="^[a-z]{3,}en$",
    accents=False,
    compounds=True,
    word_prefixes="ver|ont|her",
    word_suffixes="(?:lijk|ig|isch|baar|schap|heid|ing).{0,2}",
    articles="de|het",
)
NORDIC_ENDINGS = "(?:[aeo]r(?:n[ae])?|e[nt]|en[ae]|[aet]|ane)?s?"
NORDIC = Grammar(
    NORDIC_ENDINGS,
    [
        ("(?<=[aeiouyåäöø])$", "", "(?:n|t|r|na|ne|rn[ae])s?"),
        ("(?<=...)[ae]$", "", "(?:[ao]r(?:n[ae])?|erna?e?|a|ade|at|ede|t|te)s?"),
        ("(?<=..e[lr])$", "", "(?:n|na)s?"),
        (r"(?<=..)(.)\1?e([lnr])$", r"\1\2", NORDIC_ENDINGS),
        ("(?<=[aeiouyæøå])([^aeiou])$", r"\1\1", NORDIC_ENDINGS),
        *((f"{old}(?=[^aeiou]+$)", new, "k?er(?:n[ae])?s?|ene") for old, new in ("aä", "aæ", "oö", "oø")),
    ],
    loose=[("(?<=...)a$", "", "(?:er|de?|da|ande)?s?"), ("man$", "män", "(?:nen)?s?")],
    compounds=True,
    word_prefixes="för|for",
    word_suffixes="(?:lig|isk|het|hed|skap|skab|n?ing).{0,4}",
    articles="att|at|å|en|ett|et",
)


def _romance(
    endings: str, changes: list[Change], infinitive: str, conjugation: str, articles: str
) -> Grammar:
    verbs = [(f"(?<=...)(?:{infinitive})$", "", conjugation)]
    loose = [
        ("(?<=.{6})o$|(?<=...or)$", "", "as?|e"),  # In a short word it makes another: puerto, puerta.
        *(
            (f"{old}([^aeiou]{{1,3}})(?:{infinitive})$", rf"{new}\1", "[aeo]|[ae][sn]")
            for old, new in (("e", "ie"), ("o", "ue"), ("e", "i"))
        ),
        (f"(?<=..[lt])(?<=e(.))(?:{infinitive})$", r"\1", conjugation),
    ]
    return Grammar(
        endings, changes, verbs, loose, f"^[^ A-Z]{{3,}}(?:{infinitive})$", accents=False, articles=articles
    )


IBERIAN = (
    "(?:[aeio]|[ae][smn]|[aei]mos|[ai]d[ao]s?|[aei]ndo|iendo|ou|[ei]u|io|[ae]i|aro[nm]|ieron|[aei]ram|a[bv]a[nms]?"
    "|ia[nms]?|[aei]r(?:[ae][nms]?|ao|emos|ia[nms]?)?)(?:se|l[aeo]s?)?"
)
SPANISH = _romance("s", [("(?<=[^aeo])$", "", "es"), ("z$", "c", "es")], "[aei]r", IBERIAN, "el|la")
PORTUGUESE = _romance(
    "s",
    [("(?<=[rsz])$", "", "es"), ("ao$", "", "oes|aes"), ("i?l$", "", "is|eis"), ("m$", "n", "s")],
    "[aei]r",
    IBERIAN,
    "o|a",
)
CATALAN = _romance(
    "s|os|ns", [("a$", "", "es"), ("ca$", "qu", "es"), ("ga$", "gu", "es")], "[aei]r|re", ".{1,5}", "el|la"
)
FRENCH = _romance(
    "[sx]",
    [
        ("(?<=.....)$|(?<=[ei])$", "", "es?"),
        ("ai?l$", "au", "x"),
        ("(?<=..[eo])([lnt])$", r"\1\1", "es?"),
        ("(?<=..i)f$", "v", "es?"),
        ("(?<=..eu)[xr]$", "s", "es?"),
        ("teur$", "tric", "es?"),
    ],
    "er|ir|re",
    "(?:iss|e|[ei]?r)?(?:e{1,2}s?|ent|ez|i?ons|iez|a|ai[st]?|aient|ant|ont|[iu]e?s?|it|s)",
    "le|la",
)
ITALIAN = _romance(
    "",
    [
        ("(?<=...)[oe]$", "", "h?i"),
        ("(?<=...)a$|(?<=..[cg])ia$", "", "h?e"),
        ("(?<=..)io$|(?:(?<=m)|(?<=st))a$", "", "i"),
    ],
    "[aei]re",
    "(?:isc|h)?(?:[aeio]|[ao]no|iamo|[aeiu]t[aeio]|[ae]ndo|[aei]v(?:a|ano)|[aei]r(?:[aeo]|anno|ebbe|si|l[aeio]))",
    "il|lo|la",
)
ROMANIAN = Grammar(
    "(?:u?l|ul?ui|lui|[aei]|ii|le|ele|[ei]?lor|ilor|uri(?:le|lor)?)",
    [("(?<=...)[aeu]$", "", "[aei]|e[ai]|i[ai]|[ei](?:le|lor)")],
    loose=[
        ("(?<=...)e?a(?=[^aeiou]+[ae]$)(.+).$", r"e\1", "[ei](?:i|le|lor)?"),
        ("(?<=....)[aei]$", "", ".{1,4}"),
        ("o(?=[^aeiou]$)", "oa", "[ae](?:le|lor)?"),
    ],
    accents=False,
)

CASES = (
    "[aeiouy]|[aeiouy]m[aiu]?|[aeiy]ch|[aeiy]h|o[uvwj]|ov[aeiu]|ovima|ow?ie?|owi|[eio]?(?:ho|go|ga|mu)|ej|emi|mi|i[aeu]"
    "|i?(?:ami|ach|om|em|ow|ego|ej|emu)|ev|j[aeiu]|je[mv]|og"
)
SLAVIC = Grammar(
    CASES,
    [
        ("(?<=...)[aeioy]$", "", f"{CASES}|"),
        ("(?<=..)i?[eoa]([^aeiouy])$|(?<=^[dps])i?e([ns])$", r"\1\2", CASES),
        ("(?<=..[^aeiouy])([^aeiouy])[ao]$", r"e\1", ""),
        ("(?<=...)um$|(?<=....)j[ai]$|(?<=...)ie$", "", f"{CASES}|"),
        *(
            (f"(?<=..){old}[ao]?$", new, "[eiy]|ich|ima")
            for old, new in (
                ("k", "c"),
                ("h", "z"),
                ("g", "z"),
                ("g", "dz"),
                ("ch", "s"),
                ("r", "rz"),
                ("ł", "l"),
            )
        ),
        *((f"(?<=..){old}[ao]?$", new, "ie|i") for old, new in (("t", "c"), ("st", "sc"), ("d", "dz"))),
    ],
    [("(?<=...)(?:o[vw])?[aeiy](?:c|t|ti)$", "", "(?:o[vw]a|uj|[aeiy])(?:[lłnmjst].{0,4}|[aeiuoc].{0,2})?")],
    loose=[
        ("(?<=.)a([^aeiouy]+)[aoy]?$", r"e\1", "i?e"),
        ("u(?=[^aeiouy]+$)", "o", CASES),
        ("(?<=..)ou(.)a$", r"u\1", ""),
    ],
    infinitive="^[^ A-Z]{3,}(?:[aeiy]ć|[aeěi]ti|ovat|[^m]at|[iě]t|[aei]ť)$",
    accents=False,
)
CYRILLIC_CASES = (
    "[аеиоуыюяьійїє]|[аяыиі]ми|[аяыиі]х|[аеиоыяіє]м|[еоіїє]в|[еоыиі]й|[еоє]ю|ь?[ео](?:го|му)|[ое]ві|ь[юяеи]|[ыио]е|[ая]я|[ую]ю|ої"
    "|[ъя]т|[аяи]та|[ео]то|и?те|ове(?:те)?|[иа]ма|ият?|т[ао]"
)
CYRILLIC = Grammar(
    CYRILLIC_CASES,
    [
        ("(?<=...)(?:[ыиоі]й|[ая]я|[оеы]е)$", "", CYRILLIC_CASES),
        ("(?<=...)[аеиоыяьйі]$", "", f"{CYRILLIC_CASES}|"),
        ("(?<=..)[еоъ]([^аеиоуыюя])ь?$|(?<=^[дср])[ео]([нт])ь?$", r"\1\2", CYRILLIC_CASES),
        ("(?<=.л)е([цк])$", r"ь\1", CYRILLIC_CASES),
        *(("(?<=.[^аеиоуыюя])ь?([кнлц])[аоя]$", rf"{vowel}\1", "ь?") for vowel in "ое"),
        ("і(?=[^аеиоуіюя]+$)(.+?)ь?$", r"о\1", CYRILLIC_CASES),
        *((f"(?<=..){old}а?$", new, "[іи]|ите") for old, new in ("кц", "гз", "хс")),
        ("(?<=...н)ня$", "", "ь"),
        ("мя$", "мен", CYRILLIC_CASES),
    ],
    [("(?<=...)(?:[оу]в)?[аеиыяі]т[ьи](?:ся)?$", "", "(?:[оу]ва|[аеиыяуюіь])(?:[лнмйтшвюяеєщ].{0,6})?")],
    loose=[("(?<=^..)[ая]$", "", CYRILLIC_CASES), ("(?<=...[ая])м$", "", "(?:[тшхн]|ме|й)?(?:[аеио])?")],
    infinitive="[аеиыяі]т[ьи](?:ся)?$",
    accents=False,
)
BALTIC = Grammar(
    "",
    [
        (f"(?<=..){old}(?:i?[aeiuy]?s|i?[aei]|uo)$", new, "[ij]?(?:[aeiouy]{1,3}(?:s|ms?|mis|j[ea]|se)?|s)")
        for old, new in (("", ""), ("t", "c"), ("t", "s"), ("d", "dz"), ("d", "z"))
    ],
    [("(?<=....)[aeiouy]?ti?$", "", "[aeiouyj].{0,5}|[sdtk].{0,4}")],
    accents=False,
)
GREEK = Grammar(
    "σ|τα|τοσ|των|δεσ|δων",
    [("(?<=...)(?:[οηαε]σ|[αηοιω])$", "", "ι?(?:[αηοεω]σ?|οι|ουσ?|ων|εισ?|εω[νσ]|ουν|ουμε|ετε|εται)")],
    [("(?<=...)[ζνα]?(?:ω|ομαι)$", "", "η?[σξθτ].{1,6}|ει.{0,3}|ε|ονται")],
    accents=False,
)
HINDI = Grammar(
    "ों|ें|एँ|एं|ओं|याँ|यां|यों",
    [("[ाी]$", "", "[ेी]|ों|िय(?:ां|ों)"), ("ू$", "ु", "ओं|एं"), ("ई$", "इ", "यों|यां")],
    [("ना$", "", "[तनय]?[ाेीो]ं?|ें?ग[ाेी]|कर|ए|ई|")],
)

FINNISH_CASES = (
    "(?:[ij]?(?:n|t|[aä]|t{1,2}[aä]|s[st][aä]|l[lt][aä]|lle|n[aä]|ksi|ne|en|den|tten|ten|h?[aeiouyäö]n|s(?:een|iin)))?"
    "(?:ni|si|ns[aä]|mme|nne|[aäe]n)?(?:kin|k[aä][aä]n|k[oö]|h[aä]n|p[aä])?"
)
GRADES = [("kk", "k"), ("pp", "p"), ("tt", "t"), ("nk", "ng"), ("nt", "nn"), ("lt", "ll"), ("rt", "rr")]
GRADES += [("mp", "mm"), ("(?<![st])t", "d"), ("(?<![mp])p", "v"), ("(?<![nks])k", "")]
FINNISH = Grammar(
    FINNISH_CASES,
    [
        *(
            change
            for strong, weak in [("", ""), *GRADES]
            for change in (
                (f"(?<=..){strong}([aeiouyäö])$", rf"{weak}\1", FINNISH_CASES),
                (f"(?<=..){strong}[aäi]$", weak, f"(?:[eoö]?i|[eoö]j|e(?=.)){FINNISH_CASES}"),
            )
        ),
        ("nen$", "s", f"[eit]{FINNISH_CASES}"),
        ("(?<=[aeiouyäö])s$", "", f"(?:ks[ei]|[dt]e|ksi|[aäei](?=.)){FINNISH_CASES}"),
        ("(?<=e)$", "", f"e{FINNISH_CASES}"),
        *(
            (f"(?<=[aeiouyäölnr]){weak}(?:e|[aä]s)$", strong, f"(?:ee|ei|aa|ää|ai|äi){FINNISH_CASES}")
            for weak, strong in (("t", "tt"), ("k", "kk"), ("p", "pp"), ("v", "p"), ("g", "k"), ("d", "t"))
        ),
        ("(?<=[uy])s$", "t", f"(?:t[aä]|e){FINNISH_CASES}"),
        ("(?<=i)n$", "m", f"[ei]{FINNISH_CASES}"),
        ("si$", "", f"(?:[dt]e|t(?=t)){FINNISH_CASES}"),
        ("(?<=[lnr])i$", "", "t[aä]|ten"),
        ("(?<=[^aeiouyäö])$", "", f"[ie]{FINNISH_CASES}"),
    ],
    loose=[
        ("(?<=...)(?:t?aa|t?ää|d[aä]|(?<=el)l[aä]|(?<=[aä])t[aä]|(?<=[uyo])[aä])$", "", "[aeiouyäö].{0,7}")
    ],
    compounds=True,
)
HUNGARIAN_CASES = (
    "(?:j?[aeo]?i?(?:[kmd]|u?nk|t[eo]k|uk)?)"
    "(?:[aeo]?t|n[ae][kl]|b[ae]n?|[brt]ol|[eo]?n|r[ae]|h[eo]z|v?[ae]l|[kmd][ae]l|ig|ert|kent|v[ae]|[su]|ul)?"
)
HUNGARIAN = Grammar(
    HUNGARIAN_CASES,
    [
        ("([^aeiou])$", r"\1\1", "[ae]l?"),
        ("(s)z$|([gnl])y$", r"\1\2\g<0>", "[ae]l?"),
        ("(?<=...)[eo]([lmrkg])$", r"\1", HUNGARIAN_CASES),
    ],
    accents=False,
    compounds=True,
)
TURKISH_CASES = (
    "(?:l[ae]r)?(?:[iuü]?[mn](?:[iuü]z)?|s?[iuü])?"
    "(?:[yn]?[aeiuü]|n?[dt][ae](?:n|ki(?:ler)?)?|n?[iuü]n|y?l[ae]|l[iuü]|s[iuü]z)?(?:[dt][iuü]r|y?[dt][iuü]|y?s[ae])?"
)
TURKISH = Grammar(
    TURKISH_CASES,
    [
        *((f"{hard}$", soft, f"(?=[aeiuü]){TURKISH_CASES}") for hard, soft in ("pb", "çc", "td", "kğ", "kg")),
        ("(?<=..)[iuü]([lmnrz])$", r"\1", f"(?=[aeiuü]){TURKISH_CASES}"),
        ("(?<=...)s?[iuü]$", "", f"l[ae]ri{TURKISH_CASES}"),
    ],
    [
        ("(?<=..)m[ae]k$", "", ".{0,14}"),
        ("(?<=..)tm[ae]k$", "d", ".{1,14}"),
        ("(?<=...)[ae]m[ae]k$", "", "[iuü]yor.*"),
    ],
    infinitive="..m[ae]k$",
)
BASQUE_CASES = (
    "(?:a|e|o)?(?:k|r?i|r?ik|r?en(?:tzat?|gan(?:a|dik)?|gatik)?|r?ekin|n|an|t?z|taz"
    "|(?:ta)?(?:[kg]o|[td]ik|ra(?:ko|ntz|ino)?|n|rik)|tzat|gatik)?(?:ko)?(?:a|ak|ek|en|aren|ari|an)?"
)
BASQUE = Grammar(
    BASQUE_CASES,
    [("r$", "rr", BASQUE_CASES), ("(?<=...)a$", "", f"(?=[eo]){BASQUE_CASES}")],
    loose=[
        ("(?<=...)(?:[td]u|i|n)$", "", f"(?:tze|te){BASQUE_CASES}|"),
        ("(?<=...[eiou])a$", "", BASQUE_CASES),
    ],
)

ARABIC_ENDINGS = "(?:ات|ان|ين|ون|ي|ية|و)?(?:ا|ه|ها|هم|هما|هن|ك|كم|نا|ي|ة)?"
ARABIC = Grammar(
    ARABIC_ENDINGS,
    [
        ("^ال(?=...)", "", ARABIC_ENDINGS),
        ("^(?:ال)?(.{2,})ة$", r"\1", f"(?=ت|ات)ت?{ARABIC_ENDINGS}"),
    ],
    # The commonest broken plurals, and the present tense.
    loose=[
        (f"^(?:ال)?{singular}$", plural, ARABIC_ENDINGS)
        for singular, plural in (
            ("(..)(.)ة?", r"ا\1ا\2"),
            ("(..)(.)", r"\1و\2"),
            ("(..)(.)", r"\1ا\2"),
            ("(...)ة", r"\1"),
            ("(..)ية", r"\1ايا"),
            *(("ا?(.{3,})", rf"{person}\1") for person in "يت"),
            ("(..)(..)ة?", r"\1ا\2"),
            ("(..)(.)[اوي](.)", r"\1ا\2ي\3"),
            ("(..)[اي](.)ة?", r"\1\2"),
            ("(..)[اي](.)ة", r"\1اي\2"),
            ("(..)[اي](.)", r"ا\1\2ة"),
            ("(..)ي(.)", r"\1\2اء"),
            ("(.)ا(..)ة?", r"\1وا\2"),
        )
    ],
    prefixes="[وف]?(?:[بك]?(?:ال)?|لل?)",
)
HEBREW_ENDINGS = "ים|ות|יים|י|[וי]?ת|(?:ות)?י?(?:[והך]|נו|כם|הם|ם)"
HEBREW = Grammar(
    HEBREW_ENDINGS,
    [("(?<=..)[הת]$", "", f"ת?(?:{HEBREW_ENDINGS})"), ("(?<=..)ות$", "", "ו?יות")],
    loose=[("^(.)ו(..)$", r"\1\2", HEBREW_ENDINGS), ("^ה(?=...)", "", f"{HEBREW_ENDINGS}|")],
    prefixes="ו?(?:כ?ש)?[בכלמ]?ה?",
)
PERSIAN = Grammar("(?:ها|ان|ات)?(?:ي|اي|يي|ي?[متش]|ي?[متش]ان)?", [("ه$", "", "گان")])
KOREAN = Grammar(
    "들?(?:에게서?|한테|께서?|에서?|으?로(?:서|써|부터)?|까지|부터|보다|처럼|마다|조차|밖에|[와과의만]|이?랑|이?나|하고)?"
    "(?:[이가은는을를도의만]|이?(?:다|라고|라는|란|며|고|에요|예요)|입니다|인|였다|이었다)?|[하해했합한할함되돼됐됩된될].{0,6}",
    [("[하되]다$", "", "[하해했합한할함되돼됐됩된될].{0,6}")],
    loose=[("(?<=..)다$", "", ".*")],
    infinitive="하다$",
)
KANA_ROWS = (
    "うわいえおっ くかきけこいっ ぐがぎげごい すさしせそ つたちてとっ "
    "ぬなにねのん ぶばびべぼん むまみめもん るらりれろっまたてな いくかけさ"
)
JAPANESE = Grammar(
    loose=[
        ("(?<=..)(?:する|[なだー])$|(?<=[一-鿿ぁ-ん])[うくぐすつぬぶむるい]$", "", ""),
        # One character is in too many words, so it needs the start of an ending: 開き or 開い for 開く.
        *((f"(?<=^[一-鿿]){row[0]}$", kana, "") for row in KANA_ROWS.split() for kana in row[1:]),
    ],
    infinitive="する$",
)
MALAY = Grammar(
    "(?:kan|i)?(?:nya|ku|mu|lah)?",
    loose=[("^(?:me(?:ng|[mn])?|ber|[ptks])(?=....)", "", "(?:kan|i)?(?:nya)?")],
    prefixes="di[ptks]?|ter[ptks]?|ber|me(?:n[gy]|[mn])?",
)
# A noun's class, and so its number, is in its prefix.
BANTU = replace(
    GENERIC,
    loose=[("^(?:m[wu]?|ki|ch|u(?:m|mu)?|i(?:si|li)?|ji)(?=...)", "", "(?:ni)?")],
    prefixes="wa?|mi|vi|vy|ma|a[bm]a|imi|izi[mn]?|(?:ng|n|y|w|kw|l|z|s)[aeo]",
)

GRAMMARS = {
    language: grammar
    for languages, grammar in {
        "en": ENGLISH,
        "de lb": GERMAN,
        "nl af": DUTCH,
        "sv da nb nn": NORDIC,
        "is fo et": replace(
            AGGLUTINATIVE,
            changes=[*AGGLUTINATIVE.changes, ("(?<=...)(?:ur|[aeiu])$", "", ".{0,5}")],
            compounds=True,
        ),
        "es": SPANISH,
        "pt gl": PORTUGUESE,
        "ca": CATALAN,
        "fr": FRENCH,
        "it": ITALIAN,
        "ro": ROMANIAN,
        "cs sk pl sl hr bs": SLAVIC,
        "ru uk be bg mk": CYRILLIC,
        "sr": replace(
            SLAVIC, endings=f"{CASES}|{CYRILLIC_CASES}", changes=[*SLAVIC.changes, *CYRILLIC.changes]
        ),
        "lt lv": BALTIC,
        "el": GREEK,
        "hi": HINDI,
        "fi": FINNISH,
        "hu": HUNGARIAN,
        "tr": TURKISH,
        "eu": BASQUE,
        "az kk ky uz tk tt mn ka hy ta te kn ml mr bn gu ne si am qu": AGGLUTINATIVE,
        "ar": ARABIC,
        "he": HEBREW,
        "fa": PERSIAN,
        "ko": KOREAN,
        "ja": JAPANESE,
        "id ms": MALAY,
        "sw zu xh": BANTU,
        "zh yue th lo km my bo vi": Grammar(),
    }.items()
    for language in languages.split()
}


@lru_cache(100)
def inflector_of(code: str) -> Inflector:
    return Inflector(GRAMMARS.get(base_language(code), GENERIC))
