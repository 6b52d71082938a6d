"""English words that stand in or beside the names of places and people."""

LAST_WORDS = frozenset(
    str.split(
        "river lake sea ocean bay gulf strait straits channel canal island islands isles "
        "peninsula mountain mountains hills hill valley desert forest coast beach falls creek "
        "basin delta plateau plains county province state district region oblast prefecture "
        "parish township territory city town village heights springs harbor harbour park square "
        "street st avenue ave road rd boulevard blvd highway bridge airport station strip "
        "museum castle palace hall cathedral temple church tower stadium hotel mall plaza "
        "gardens lane drive reef sound canyon ridge seas keys building auditorium "
        "cloister abbey monastery"
    )
)
FIRST_WORDS = frozenset(
    ["lake", "mt", "mount", "cape", "gulf", "bay", "sea", "isle", "strait", "river", "port", "fort"]
)
COMPASS = frozenset(
    str.split(
        "north south east west northern southern eastern western central northeast northwest "
        "southeast southwest northeastern northwestern southeastern southwestern upper lower "
        "greater downtown"
    )
)
DIVISIONS = frozenset(
    ["province", "state", "region", "district", "prefecture", "oblast", "county", "city"]
)
LOCATIVES = frozenset(
    ["in", "near", "from", "to", "at", "across", "outside", "around", "throughout", "into", "of"]
)
AT_A_PLACE = (" in ", " near ", "In ", " outside ")
BEFORE_A_NEW_PLACE = tuple(f" {word} {article}" for word in LOCATIVES for article in ("", "the "))
TITLES = frozenset(
    str.split(
        "mr mrs ms miss dr prof professor president senator sen rep gov governor mayor minister "
        "judge justice gen general col lt sgt capt sir lord lady king queen prince princess "
        "pope rev coach secretary chairman chief officer sheriff spokesman spokeswoman"
    )
)
SPEECH = frozenset(["said", "says", "told", "added", "wrote", "who", "asked", "explained"])
