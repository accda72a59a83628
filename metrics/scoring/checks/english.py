"""English capitalises its headings and buttons like names, so only their words can tell them apart."""

# Everyday words that other languages have not borrowed, unlike "start", "download" or "menu".
COMMON = """
a about after again all an and any are as at be before by can cannot could do does for from has have here how
if in into is it more my no not now of off on only or our out since than that the there this to up us was we
what when where who why will with without yes you your
accept add allow apply ask browse buy cancel change check choose clear close confirm connect contact continue
copy create delete deny disable discard dismiss edit enable enter fail find finish follow forgot get give go
hide insert invite join keep learn leave load log manage move open paste pay print read redo refresh remove
rename reply retry run save search see select send share show sign skip submit subscribe thank try undo
unsubscribe upload use verify view wait write
access address answer cart customer day detail device error field file folder friend height help history
language month morning order overview password payment policy preference preview price privacy
result setting shipping size summary term today tomorrow tool user warning weather week width year yesterday
available back done empty first good great happy invalid known last later new next other previous ready
required unknown welcome wrong
monday tuesday wednesday thursday friday saturday sunday
"""
FORMS = frozenset(
    form
    for word in COMMON.split()
    for form in (word, f"{word}s", *(word.removesuffix("e") + ending for ending in ("ed", "ing")))
    if form == word or len(word) > 2
)
