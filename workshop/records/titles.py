"""What stands in a personal name without being part of it: particles, degrees, ranks and orders."""

import re

from workshop.records.words import fold


def folded(words: str) -> frozenset[str]:
    return frozenset(map(fold, words.split()))


PARTICLES = folded(
    "von vom van de der den des du da di del della dei degli dos das la le ter ten zu zur und of aus in"
)
GENERATIONS = {
    "junior": re.compile(
        r"(?<=\W)(?:(?:[Jj]r|JR|[Jj]unior|jun|[Ff]ils|d\. ?J|[Dd]er Jüngere|le [Jj]eune|the [Yy]ounger)\b"
        r"|Jun\.)"
    ),
    "senior": re.compile(
        r"(?<=\W)(?:(?:[Ss]r|sen|senior|père|d\. ?Ä|[Dd]er Ältere|l'[Aa]ncien|the [Ee]lder)\b"
        r"|Sen\.|(?<=, )(?:Senior|Père)$)"
    ),
}
FACULTIES = (
    "med|dent|vet|phil|iur|jur|theol|rer|nat|pol|soc|oec|publ|sc|techn|ing|habil|pharm|mult|des|em|utr|hist"
    r"|h\. ?c|e\. ?h"
)
DEGREE = re.compile(
    r"\b(?:(?:Dipl|Univ|Priv)\.[- ]?\w+\.?|(?:Prof|Dres|Drs?|Dott|Pfr|Mgr|Msgr|Mr|Hrn|(?-i:PhD|Ph\.D))\b\.?"
    r"|(?:Mag|lic|cand|stud|Ing|Rev)\.(?= ?\w)|PD(?= Dr| Prof))"
    rf"(?:[- ]*(?:(?:{FACULTIES})\.|(?-i:{FACULTIES}|et)\b))*",
    re.IGNORECASE,
)
"""With its faculty, in lower case or with a full stop: Dr. Phil Muster is called Phil."""
ORDER = re.compile(
    r"(?<=[\w.][ ,])\s*O\.? ?(?:F\.? ?M|S\.? ?B|S\.? ?A|E\.? ?S\.? ?A|P|Cist|Carm|Cart|Praem|Cap)\b\.?"
    r"(?: ?(?:Cap|Conv)\b\.?)?|(?<=[\w.][ ,])\s*(?:OFMCap|S\.? ?J|SDB|SVD|CSsR|CRSA)\b\.?"
)
"""`S.J.` and `O.P.` may be initials too."""
WOMEN = folded(
    "frau fräulein frl mme madame mlle mademoiselle mrs miss ms signora lady gräfin comtesse contessa "
    "countess baronin baronne baroness freifrau freiin fürstin herzogin duchesse duchess prinzessin "
    "princesse princess königin reine queen kaiserin impératrice empress marquise schwester soeur "
    "äbtissin"
)
"""`Frau Stefan Zweig` is his wife."""
NEVER_NAMES = folded("frau fräulein frl mme madame mlle mrs sir monsieur professor professorin hrsg")
RANKS = {
    word: rank
    for rank, words in {
        "pope": "papst pape papa pope pontifex gegenpapst antipape",
        "emperor": "kaiser kaiserin empereur impératrice emperor empress imperatore imperator",
        "king": "könig königin roi reine king queen re",
        "": "heiliger heilige hl st sankt saint ste sainte santa sanctus sancta seliger "
        "selige "
        "kardinal cardinal cardinale erzbischof bischof évêque archevêque bishop archbishop vescovo "
        "episcopus archiepiscopus abt abbé abbot abate prior propst praepositus dekan pfarrer pastor "
        "pater père padre bruder frère fra frater magister meister rabbi herr doktor docteur signor lord "
        "graf comte conte count baron barone freiherr frhr ritter chevalier edler fürst kurfürst herzog "
        "grossherzog erzherzog markgraf landgraf duc duca duke prinz prince principe marquis marchese "
        "vicomte general generalmajor generalleutnant feldmarschall maréchal admiral oberst oberstleutnant "
        "colonel major hauptmann capitaine captain leutnant lieutenant oberleutnant korpskommandant "
        "divisionär bundesrat bundesrätin nationalrat nationalrätin ständerat ständerätin regierungsrat "
        "regierungsrätin landammann bürgermeister hofrat geheimrat präsident président direktor minister "
        + " ".join(WOMEN - folded("kaiserin impératrice empress königin reine queen")),
    }.items()
    for word in folded(words)
}
"""Many are surnames too (Graf, König), so a name is read with them and without. A pope is no king."""
SAINT = dict.fromkeys(("st", "sankt", "ste", "sainte"), "saint")
RELATIONS = folded(
    "witwe wwe witwer gattin gatte ehefrau ehemann gemahlin braut sohn söhne tochter kind kinder vater "
    "mutter eltern bruder brüder gebrüder schwester geschwister enkel enkelin neffe nichte onkel tante erbe "
    "erben nachfolger nachfolge nachahmer umkreis umfeld schule schüler werkstatt kopie zugeschrieben pseudo "
    "nicht oder veuve vve épouse femme père fille frère frères soeur héritiers entourage école "
    "atelier attribué "
    "suiveur ou widow wife husband son daughter brother sister heirs circle school workshop follower "
    "attributed not or vedova moglie figlio figlia eredi cerchia scuola bottega"
)
"""With one of these, a cell probably means someone else than the person whom it names."""
FORMS_OF_FORENAMES = """
johann johannes hans jean giovanni john juan jan joannes ioannes ivan, peter pierre pietro petrus pedro,
jakob jacob jacques giacomo james jacobus, heinrich henri enrico henry henricus,
karl carl charles carlo carolus carlos, ludwig louis luigi ludovicus lewis luis,
wilhelm guillaume guglielmo william guilelmus, friedrich fritz frederic federico frederick fridericus,
franz francois francesco francis franciscus francisco, josef joseph giuseppe jose,
georg georges giorgio george georgius jorg, niklaus nikolaus nicolas niccolo nicholas nicolaus klaus,
stefan stephan etienne stefano stephen stephanus, gottfried godefroy goffredo,
andreas andre andrew, anton antoine antonio anthony antonius, leo leon lev lew,
elisabeth elizabeth elisabetta, margarethe margrit marguerite margherita margaret,
katharina catherine caterina, johanna jeanne giovanna
"""
FORENAME_GROUPS = {
    name: group for group, names in enumerate(FORMS_OF_FORENAMES.split(",")) for name in folded(names)
}
"""One person may be Johann in one catalogue and Jean in the next."""
