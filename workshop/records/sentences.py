"""Whether a full stop ends a sentence, in German, French, Italian or English.

The language is never guessed: catalogues mix them, so one set of word lists serves all four.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These announce something, so the sentence goes on whatever follows: "vgl. Die Zeit", "Dr. La Roche".
LEADING = _words("""
    bspw bzw ca d.h dr evtl fr frl ggf hr hrn hrsg inkl insb prof sog u.a vgl z.b z.t zit zzgl
    cf mgr mlle mme mmes p.ex   avv cfr dott dott.ssa ing p.es prof.ssa sig sig.na sig.ra sigg
    e.g i.e messrs mr mrs viz vs
""")

# These may also close a sentence, or be a whole word in another language: "im 19. Jh. Die", "modern art."
# Those that `_SHORTENED` knows by their form are not listed.
ABBREVIATIONS = _words("""
    abb abs abt akad allg amerik amerikan anm arch art ausg bearb beil bde bern bes bez brit bürgerl dat
    demokrat dir diss dok ebd ehem eidg einw erg erw europ ev evang fam fasz fol folg franz geb gem gen ges
    gesch gest get griech habil heil hist inh internat inv ital iur jahrg jahrh jüd jun jur kant kap kath
    komm konserv korr kult landw lat lic lit mag mat max med mech milit min mio mind mitarb mod nachf nat
    naturwiss oec österr orig pag päd pharm phil pol polit prot red ref reg rer resp röm russ sen sign
    schweiz soz span spez städt stud tab taf techn tel teilw theol tit übers univ unveröff usf usw verf verh
    verl versch verw vol vorm wiss ziff zus zürch
    anc av avr boul chap coll déc dép dir éd env etc ex févr fig ibid janv juil op réf rééd sept ste suiv
    tél trad
    ecc all cap cav cit dic es fasc gent geom giu ill lett mons on ott pagg prov rag rev sec secc seg segg
    sez soc spett tav voll
    al approx assn assoc aug ave bros capt cent co col comp corp dec dept dez ed eds esp est feb figs gov
    hon inc jan mar misc no nos nov oct okt para pres pseud rep sep ser supp trans transl vols
""")

# Words that are written with a capital only at the start of a sentence.
OPENERS = _words("""
    Ab Aber Allerdings Als Am An Anschliessend Anschließend Auch Auf Aus Ausserdem Außerdem Bei Beim Bereits
    Bis Da Dabei Daher Damals Damit Danach Daneben Dann Darauf Das Dazu Dem Den Der Deshalb Die Dies Diese
    Dieser Dieses Doch Dort Durch Ein Eine Einige Er Erst Es Für Heute Hier Ich Ihr Ihre Im In Man Mit Nach
    Nachdem Neben Noch Nun Nur Obwohl Schon Sein Seine Seit Sie So Später Trotz Über Um Unter Viele Vom Vor
    Während Wegen Wenn Wie Wir Zu Zudem Zuletzt Zum Zur
    Après Au Avec Ce Cependant Ces Cet Cette Dans Depuis Dès Elle Elles En Ensuite Il Ils Je Les Mais Nous
    Par Pendant Pour Puis Sa Ses Son Sur Un Une
    Anche Con Dal Dopo Durante Egli Essa Fu Gli Lei Lui Ma Nel Nella Per Poi Questa Questo Tra Tuttavia Una
    After Also Although And As At Because Before But By During For From He Her His However If It Its Later
    Many Most On Our She Since Some That The Their Then There These They This Those We When While With You
""")

QUOTES = "\"'«»‹›„“”‚‘’*_"
_WORD_AFTER = re.compile(rf"[\s(\[{QUOTES}–—-]*(\w*)(\.?)")
_UP_TO_LAST_WORD = re.compile(r"(?s)\A.*[^\w.](?<!\d{4}[-–/])")  # a span of years, 1740-42, is one word
_LETTERS_APART = re.compile(
    r"(?<!\w)(?:z\.\s+[BT]|d\.\s+h|u\.\s+a|p\.\s+e[xs]|e\.\s+g|i\.\s+e)$", re.IGNORECASE
)
_SHORTENED = re.compile(
    r"""(?x)
      \d{1,3} | [IVXLC]+                    # an ordinal: 23. Mai, Ludwig XIV.
    | [^\W\d]                               # an initial: S. 14, A. Keller
    | (?:\w{1,4}\.)+ \w{1,3}                # stops within: U.S., 23.5., Dr.med.
    | (?i: [b-df-hj-np-tv-xz]+ )            # no vowel: St., Bd., Jh., pp.
    | \w+ (?i: [bdfgkpt][lr] | chl | olog ) # an ending that no word has: Bahnhofstr., rechtl., geolog.
    """
)
LONGEST_WORD = 24


def ends_sentence(text: str, stop: int, end: int) -> bool:
    """Whether the mark at `stop` ends a sentence. `end` lies behind it and its closing quotes."""
    after = _WORD_AFTER.match(text, end, end + 80)
    following, shortened = after.groups() if after else ("", "")
    if following[:1].islower() or (shortened and not following):  # the second is an ellipsis: ". . ."
        return False
    if text[stop] != ".":
        return True
    before = text[max(0, stop - LONGEST_WORD) : stop]
    word = _UP_TO_LAST_WORD.sub("", before)
    if word.lower() in LEADING or (len(word) < 3 and _LETTERS_APART.search(before)):
        return False
    if word.lower() in ABBREVIATIONS or _SHORTENED.fullmatch(word):
        return following in OPENERS and not shortened
    return True
