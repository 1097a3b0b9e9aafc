"""The common words by which a name shows what it names, and a text what someone does."""

from __future__ import annotations

from coref_transforms.features.person_names import TITLES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_field(words: dict[str, str]) -> dict[str, str]:
    return {word: field for field, listed in words.items() for word in listed.split()}


MONTHS = _words(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
NO_NAMES = _words(
    "monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays "
    "thursdays fridays saturdays sundays utc gmt est edt pst pdt cet bst am pm tv usd eur gbp "
    "ad bc bce ce isbn"
)

# Each country has one of these, so the document must tell whose it is.
NATIONAL_BODIES = _words(
    "army assembly cabinet congress court embassy force forces government guard military ministry "
    "navy parliament police senate treasury"
)
BODIES = NATIONAL_BODIES | _words(
    "academy administration agency alliance association authority bank board bureau church club "
    "college commission committee corps council department exchange federation foundation fund "
    "institute institution league office organisation organization party reserve school service "
    "society union university"
)
# A firm is often named without these: Ford, for Ford Motor.
LINES_OF_BUSINESS = _words(
    "aerospace aircraft airlines airways aviation bros brothers communications computer computers "
    "electronics enterprises fc industries international laboratories labs lines microsystems "
    "motor motors networks partners pharmaceuticals semiconductor software stores systems "
    "technologies technology worldwide"
)
# But General Motors is not General, and so not General Electronics either.
VAGUE_STEMS = _words(
    "advanced air applied central continental digital eastern first general global international "
    "national new northern pacific royal southern standard united universal western world"
)
PLACE_NOUNS = _words(
    "airport avenue bay beach bridge canal capital city coast county desert district gulf island "
    "islands lake mountains ocean peninsula province region republic river road sea square "
    "stadium state station street territory town township valley village"
)
FIRM_NOUNS = _words(
    "agency airline automaker bank band brand business carmaker carrier chain charity club company "
    "conglomerate corporation firm giant insurer lender maker manufacturer newspaper organisation "
    "organization publisher retailer startup subsidiary supplier team"
)
# Alone, these stand for something that their document names in full.
COMMON_NOUNS = (
    (BODIES - NATIONAL_BODIES - {"reserve"})
    | PLACE_NOUNS
    | LINES_OF_BUSINESS
    | _words(
        "act appendix article award battle center centre chapter code company corporation cup east "
        "empire fig figure games group hall hospital hotel house inc kingdom library museum nation "
        "national north park part program project report section south states table team war west"
    )
) | {"court"}
# And these are no names, though they are often written with a capital.
VAGUE_WORDS = _words(
    "autumn day index member members mission no opposition space spring summer terminal winter"
)
TAKES_OF = (
    BODIES
    | PLACE_NOUNS
    | _words(
        "battle book center centre chamber conference convention declaration empire faculty hall "
        "house institutes centers journal kingdom library museum order states strait treaty war "
        "federation isle coalition movement front group programme program"
    )
) - {"capital", "city", "state", "town", "village", "province", "county", "island", "region"}
TAKES_APOSTROPHE = _words("children king men o people queen women workers")

PORTFOLIOS = _words(
    "aeronautics affairs agriculture arts commerce communications culture defence defense "
    "development drug economy education energy environment exchange finance food foreign health "
    "home homeland house housing immigration industry information interior labor labour oil "
    "police press research safety science sciences securities security senate space staff state "
    "technology tourism trade transport transportation treasury"
)
OFFICES = frozenset(TITLES) - _words("old poor dear saint st") | _words(
    "adm agent analyst attorney ayatollah cfo chair chief cmdr commissioner coo cpl cto editor "
    "emperor executive founder leader manager speaker spokesperson sultan vp"
)
COURTESIES = _words("dr madam miss mr mrs ms sir")
OFFICES_AS_SURNAMES = _words("baron bishop duke earl judge king lord major pope prince queen")
ROYAL_TITLES = _words("emperor king pope prince princess queen saint st")
BEFORE_OFFICES = PORTFOLIOS | _words(
    "acting assistant associate co conservative crown democrat democratic deputy district elect ex "
    "financial first former grand lance liberal majority managing minority operating opposition "
    "prime republican senior supreme tory vice"
)

ROLES = _by_field(
    {
        "sport": "athlete batsman bowler boxer champion coach cricketer cyclist defender "
        "footballer forward goalie goalkeeper golfer gymnast jockey keeper linebacker "
        "midfielder olympian outfielder pitcher player quarterback racer referee rider runner "
        "skater skier skipper sprinter striker swimmer teammate umpire winger wrestler",
        "politics": "ambassador candidate chancellor congressman congresswoman councillor "
        "councilman councilor democrat dictator diplomat envoy gov governor lawmaker legislator "
        "mayor mep minister mp nominee parliamentarian pm politician premier rep "
        "representative republican sen senator speaker "
        "statesman",
        "business": "analyst banker billionaire businessman businesswoman ceo cfo coo cto "
        "economist entrepreneur executive industrialist investor merchant strategist trader tycoon",
        "music": "bassist cellist composer conductor drummer frontman guitarist musician pianist "
        "rapper singer songwriter soprano tenor violinist vocalist",
        "stage": "actor actress comedian dancer entertainer filmmaker screenwriter",
        "writing": "author biographer blogger columnist correspondent critic editor journalist "
        "novelist playwright poet reporter writer",
        "art": "architect cartoonist designer illustrator painter photographer sculptor",
        "science": "anthropologist archaeologist astronaut astronomer biologist botanist chemist "
        "engineer geologist historian lecturer mathematician philosopher physicist prof professor "
        "psychologist researcher scholar scientist sociologist zoologist",
        "medicine": "cardiologist dentist doctor midwife nurse paramedic pharmacist physician "
        "psychiatrist surgeon veterinarian",
        "law": "attorney barrister counsel judge lawyer magistrate prosecutor solicitor",
        "police": "constable detective inspector policeman policewoman sheriff superintendent",
        "military": "adm admiral brigadier cmdr col colonel commander corporal cpl gen lieutenant "
        "lt soldier",
        "religion": "archbishop ayatollah bishop cardinal cleric evangelist imam missionary monk "
        "nun pastor pope preacher priest rabbi rev reverend theologian vicar",
        "school": "headmaster headteacher pupil schoolteacher student teacher",
        "trades": "baker builder butcher carpenter chef electrician farmer fisherman mechanic "
        "miner plumber shopkeeper waiter waitress",
    }
)
"""The field in which the bearer of a title or description works."""

TRADES = _by_field(
    {
        "sport": "baseball basketball boxing cricket football golf hockey rugby soccer tennis",
        "politics": "opposition parliament party presidential",
        "music": "band jazz pop rap rock",
        "stage": "film hollywood movie television tv",
        "science": "biochemist geneticist laboratory neuroscientist nobel",
        "medicine": "hospital medical",
        "police": "police",
        "military": "army naval navy",
    }
)
"""The same for other words of a description, as in "pop star" and "police chief"."""

TOPICS = _by_field(
    {
        "sport": "baseball basketball championship championships coach cricket football goal goals "
        "golf hockey innings league match matches medal players playoffs rugby scored season "
        "soccer stadium team teams tennis tournament",
        "politics": "ballot bill campaign candidate candidates coalition election elections "
        "government governor legislation mayor minister opposition parliament party political "
        "senate senator vote voters votes",
        "business": "bank banks company customers earnings economy firm investors market markets "
        "merger prices profit profits quarter revenue sales shareholders shares stock",
        "music": "album albums band concert guitar music orchestra singer song songs",
        "stage": "actor actress cast comedy drama episode film films movie starred theatre",
        "science": "cells experiment gene genes laboratory orbit physics planet research "
        "researchers scientific scientists species study",
        "medicine": "cancer clinic disease doctors infection medical patient patients surgery "
        "vaccine virus",
        "law": "arrested charged charges convicted court guilty judge jury lawsuit murder police "
        "prison prosecutors sentenced trial",
        "military": "army battalion bomb combat forces militants military rebels soldiers troops "
        "war",
        "religion": "bishop church diocese faith priest religious",
    }
)
"""The field that a document is about, if it uses such words."""

COMMON_SURNAMES = _words(
    "adams ahmed ali allen anderson bailey baker bell brown campbell carter chan chen clark clarke "
    "collins cook cooper davies davis edwards evans garcia gonzalez gray green hall harris "
    "hernandez hill huang hughes jackson james johnson jones kelly khan kim king kumar lee lewis "
    "li lin liu lopez martin martinez miller mitchell mohammed moore morgan morris murphy nelson "
    "nguyen park parker patel perez phillips reed roberts robinson rodriguez rogers sanchez scott "
    "sharma silva singh smith stewart taylor thomas thompson turner walker wang ward watson white "
    "williams wilson wong wood wright wu yang young zhang"
)
"""So many bear these that two who do are seldom one."""
