"""The words in the names of bodies, places and conferences that do not name them."""

import re

from workshop.records.titles import folded

SMALL_WORDS = folded(
    "der die das des dem den ein eine einer eines und für von vom zu zur zum in im am an auf bei über "
    "the a of for and on at to le la les l un une de du d et pour en au aux sur "
    "il lo i gli di del della dei degli delle dell all nell per e ed el los las y para do da dos "
    "het van voor och og"
)
LEGAL_FORMS = folded("ag gmbh ev kg sa sarl spa srl inc ltd llc plc co cie bv nv eg mbh")
KINDS = folded(
    "firma firm firme körperschaft organization organisation verein association musikgruppe gruppe groupe "
    "group musical band ensemble veranstaltung kongress konferenz conference abkürzung ehemalige "
    "vorzugsbenennung swd gkd unveränderte form spitzenorgan verlag éditeur stadt ville city città"
)
"""A qualifier that says what a body is. Catalogues differ in whether they give one."""
FAMILY = re.compile(r"\b(?:famil(?:ie|y|le)|famiglia)\b", re.IGNORECASE)
REGIONS = {
    word: kind
    for kind, words in {
        "kanton": "kanton canton cantone kt",
        "bezirk": "bezirk district distretto amt amtsbezirk kreis landkreis",
        "region": "region regione provinz province provincia departement staat state land",
        "diozese": "diözese bistum diocese diocesi",
        "fluss": "fluss river rivière fleuve fiume",
    }.items()
    for word in folded(words)
}
"""The canton of Bern is not the town."""
TOWNS = """
genf genève geneva ginevra, basel bâle basilea, bern berne berna, zürich zurigo, luzern lucerne lucerna,
freiburg fribourg, neuenburg neuchâtel, biel bienne, sitten sion, chur coire coira, schaffhausen schaffhouse,
solothurn soleure, gallen gall, delsberg delémont, pruntrut porrentruy, wallis valais,
waadt vaud, tessin ticino, graubünden grisons grigioni, aargau argovie, thurgau thurgovie,
wien vienne vienna, münchen munich, köln cologne, aachen aix, mainz mayence, trier trèves,
regensburg ratisbonne, frankfurt francfort, nürnberg nuremberg, braunschweig brunswick,
hamburg hambourg, dresden dresde,
strassburg strasbourg, mülhausen mulhouse, nizza nice, rom rome roma, mailand milan milano,
florenz florence firenze, venedig venise venice venezia, neapel naples napoli, turin torino,
genua gênes genoa genova, padua padoue padova, bozen bolzano, trient trente trento, london londres londra,
brüssel bruxelles brussels brussel, lüttich liège, löwen louvain leuven, antwerpen anvers antwerp,
gent gand ghent, haag haye hague gravenhage, kopenhagen copenhague copenhagen københavn, prag prague praha,
brünn brno, pressburg bratislava, warschau varsovie warsaw warszawa, krakau cracovie kraków cracow,
breslau wrocław, danzig gdańsk, posen poznań, moskau moscou moscow moskva, petersburg pétersbourg peterburg,
kiew kiev kyiv, lemberg lviv, bukarest bucarest bucharest bucurești, belgrad belgrade beograd,
athen athènes athens athina, lissabon lisbonne lisbon lisboa, sevilla séville, saragossa saragosse zaragoza,
kairo caire cairo, peking pékin beijing, tokio tokyo, mexiko mexico, kalkutta calcutta kolkata
"""
EXONYMS = {name: min(folded(names)) for names in TOWNS.split(",") for name in folded(names)}
"""The GND names places in German, and other catalogues in their own languages."""
