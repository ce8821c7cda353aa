"""The fields of a GND record, as lobid names them, and the field of a `Record` that each one fills.

A lobid field that ends in `AsLiteral` holds plain words in place of a link, and fills the same field.
"""

# Each value is kept as text: a date, a name, or the label of a link.
TEXTS = {
    "variants": "variantName",
    "abbreviations": "abbreviatedName abbreviatedNameForTheCorporateBody "
    "abbreviatedNameForTheConferenceOrEvent abbreviatedNameForThePlaceOrGeographicName "
    "abbreviatedNameForTheWork",
    "birth": "dateOfBirth",
    "death": "dateOfDeath",
    "active": "periodOfActivity",
    "founded": "dateOfEstablishment",
    "dissolved": "dateOfTermination",
    "held": "dateOfConferenceOrEvent",
    "published": "dateOfPublication",
    "produced": "dateOfProduction",
    "other_dates": "associatedDate dateOfBirthAndDeath dateOfEstablishmentAndTermination dateOfDiscovery",
    "birthplace": "placeOfBirth",
    "deathplace": "placeOfDeath",
    "places": "placeOfActivity placeOfBusiness placeOfConferenceOrEvent",
    "exile": "placeOfExile",
    "region": "spatialAreaOfActivity",
    "other_places": "characteristicPlace relatedPlaceOrGeographicName associatedPlace otherPlace place "
    "placeOfManufacture placeOfDiscovery placeOfCustody",
    "countries": "geographicAreaCode",
    "occupations": "professionOrOccupation",
    "functions": "functionOrRole",
    "degrees": "academicDegree",
    "titles": "titleOfNobility",
    "studies": "fieldOfStudy",
    "instruments": "playedInstrument mediumOfPerformance instrument",
    "languages": "languageCode language",
    "gender": "gender",
    "description": "biographicalOrHistoricalInformation",
    "definition": "definition",
    "publications": "publication",
    "genres": "formOfWorkAndExpression",
    "opus": "opusNumericDesignationOfMusicalWork",
    "performers": "totalNumberOfPerformers",
    "topics": "topic fieldOfActivity relatedSubjectHeading relatedTerm",
    "categories": "gndSubjectCategory",
    "wikipedia": "wikipedia",
    "homepage": "homepage",
}
# Each value is another record, kept with its heading and its GND number.
LINKS = {
    "author": "firstAuthor author",
    "composer": "firstComposer composer",
    "pseudonyms": "pseudonym",
    "real_identity": "realIdentity",
    "relatives": "hasSpouse hasChild hasParent hasSibling hasGrandParent hasGrandChild hasAuntUncle "
    "hasNieceNephew hasCousin memberOfTheFamily relatedFamily familialRelationship",
    "contacts": "hasFriend hasTeacher hasStudent hasColleague acquaintanceshipOrFriendship "
    "professionalRelationship relatedPerson",
    "affiliations": "affiliation",
    "founders": "founder",
    "related_bodies": "relatedCorporateBody relatedConferenceOrEvent",
    "predecessors": "precedingCorporateBody precedingConferenceOrEvent precedingPlaceOrGeographicName "
    "precedingSubjectHeading precedingWork",
    "successors": "succeedingCorporateBody succeedingConferenceOrEvent succeedingPlaceOrGeographicName "
    "succeedingSubjectHeading succeedingWork",
    "broader": "broaderTerm broaderTermGeneral broaderTermGeneric broaderTermInstantial broaderTermPartitive "
    "hierarchicalSuperiorOfTheCorporateBody hierarchicalSuperiorOfTheConferenceOrEvent "
    "hierarchicalSuperiorOfPlaceOrGeographicName",
    "related_works": "relatedWork literarySource",
}
# What the linked record is to this one, where the lobid field says more than ours.
ROLES = {
    "hasSpouse": "spouse",
    "hasChild": "child",
    "hasParent": "parent",
    "hasSibling": "sibling",
    "hasGrandParent": "grandparent",
    "hasGrandChild": "grandchild",
    "hasAuntUncle": "aunt_or_uncle",
    "hasNieceNephew": "niece_or_nephew",
    "hasCousin": "cousin",
    "memberOfTheFamily": "family",
    "hasFriend": "friend",
    "hasTeacher": "teacher",
    "hasStudent": "student",
    "hasColleague": "colleague",
    "literarySource": "literary_source",
}
# `lobid_rows.py` reads each of these in a step of its own.
READ_APART = {
    "gndIdentifier",
    "preferredName",
    "preferredNameEntityForThePerson",
    "type",
    "sameAs",
    "deprecatedUri",
    "oldAuthorityNumber",
}
LEFT_OUT = {
    "@context": "says how to read the JSON",
    "id": "repeats the GND number",
    "describedBy": "is about the record, and not about its subject",
    "descriptionLevel": "is about the record, too",
    "depiction": "is a picture with a licence of its own",
    "variantNameEntityForThePerson": "repeats the variants in parts",
}

FIELD_OF = {
    name + ending: field
    for field, names in (TEXTS | LINKS).items()
    for name in names.split()
    for ending in ("", "AsLiteral")
}
"""Our field for each of lobid's: `FIELD_OF["dateOfBirth"]` is "birth"."""
