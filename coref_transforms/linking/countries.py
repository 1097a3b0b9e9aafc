"""Countries by their names, adjectives and capitals, and the regions that follow a town's name.

The model's table of demonyms will not do here: it takes China for Taiwan, and Russia for the
Soviet Union.
"""

from __future__ import annotations

# Names / adjectives / capital, each as a name's key. The first name stands for the country.
_TABLE = """
africa/african/; asia/asian/; europe/european/; latin america/latin american/
north america/north american/; south america/south american/
afghanistan/afghan/kabul; albania/albanian/tirana; algeria/algerian/algiers; angola/angolan/luanda
argentina/argentine,argentinian/buenos aires; armenia/armenian/yerevan; austria/austrian/vienna
australia/australian/canberra; azerbaijan/azerbaijani/baku; bahrain/bahraini/manama
bangladesh/bangladeshi/dhaka; belarus/belarusian/minsk; belgium/belgian/brussels; bhutan/bhutanese/
bolivia/bolivian/la paz; bosnia & herzegovina,bosnia,bosnia herzegovina/bosnian/sarajevo
botswana//gaborone; brazil/brazilian/brasilia; bulgaria/bulgarian/sofia; burundi/burundian/
cambodia/cambodian/phnom penh; cameroon/cameroonian/yaounde; canada/canadian/ottawa; chad/chadian/
chile/chilean/santiago; china,people s republic of china,prc/chinese/beijing; cuba/cuban/havana
colombia/colombian/bogota; costa rica/costa rican/; croatia/croatian/zagreb; cyprus/cypriot/nicosia
czech republic,czechia/czech/prague; denmark/danish/copenhagen; dominican republic/dominican/
democratic republic of the congo,democratic republic of congo,dr congo/congolese/kinshasa
east timor,timor leste/timorese/dili; ecuador/ecuadorian/quito; egypt/egyptian/cairo
el salvador/salvadoran/; england/english/; eritrea/eritrean/asmara; estonia/estonian/tallinn
ethiopia/ethiopian/addis ababa; fiji/fijian/suva; finland/finnish/helsinki
france/french/paris; germany/german/berlin; ghana/ghanaian/accra; greece/greek/athens
guatemala/guatemalan/; haiti/haitian/; honduras/honduran/; hong kong//; hungary/hungarian/budapest
iceland/icelandic/reykjavik; india/indian/new delhi; indonesia/indonesian/jakarta
iran,islamic republic of iran/iranian/tehran; iraq/iraqi/baghdad; israel/israeli/
ireland,republic of ireland/irish/dublin; italy/italian/rome; ivory coast,cote d ivoire/ivorian/
jamaica/jamaican/; japan/japanese/tokyo; jordan/jordanian/amman; kazakhstan/kazakh/astana
kenya/kenyan/nairobi; kosovo/kosovan/pristina; kuwait/kuwaiti/; kyrgyzstan/kyrgyz/bishkek
laos/laotian/vientiane; latvia/latvian/riga; lebanon/lebanese/beirut; liberia/liberian/monrovia
libya/libyan/tripoli; lithuania/lithuanian/vilnius; luxembourg//; madagascar/malagasy/
malawi/malawian/; malaysia/malaysian/kuala lumpur; mali/malian/bamako; malta/maltese/valletta
mexico/mexican/mexico city; moldova/moldovan/chisinau; mongolia/mongolian/; montenegro/montenegrin/
morocco/moroccan/rabat; mozambique/mozambican/maputo; myanmar,burma/burmese/; namibia/namibian/
nepal/nepalese,nepali/kathmandu; netherlands/dutch/amsterdam; new zealand,nz//wellington
nicaragua/nicaraguan/managua; niger//niamey; nigeria/nigerian/abuja; northern ireland//belfast
north korea,democratic people s republic of korea,dprk/north korean/pyongyang; oman/omani/muscat
north macedonia/macedonian/skopje; norway/norwegian/oslo; pakistan/pakistani/islamabad
palestine/palestinian/; panama/panamanian/; papua new guinea//; paraguay/paraguayan/asuncion
peru/peruvian/lima; philippines/philippine,filipino/manila; poland/polish/warsaw; qatar/qatari/doha
portugal/portuguese/lisbon; romania/romanian/bucharest; russia,russian federation/russian/moscow
rwanda/rwandan/kigali; saudi arabia/saudi,saudi arabian/riyadh; scotland/scottish/edinburgh
senegal/senegalese/dakar; serbia/serbian/belgrade; sierra leone//freetown; singapore/singaporean/
slovakia/slovak/bratislava; slovenia/slovenian/ljubljana; somalia/somali,somalian/mogadishu
south africa/south african/pretoria; south korea,republic of korea/south korean/seoul
south sudan/south sudanese/juba; soviet union,ussr/soviet/; spain/spanish/madrid
sri lanka/sri lankan/colombo; sudan/sudanese/khartoum; sweden/swedish/stockholm
switzerland/swiss/bern; syria/syrian/damascus; taiwan/taiwanese/taipei; tanzania/tanzanian/
thailand/thai/bangkok; trinidad & tobago/trinidadian/; tunisia/tunisian/tunis
turkey,turkiye/turkish/ankara; uganda/ugandan/kampala; ukraine/ukrainian/kyiv
united arab emirates,uae/emirati/abu dhabi; united kingdom,uk,britain,great britain/british/london
united states,us,usa,united states of america,america/american/; uruguay/uruguayan/montevideo
uzbekistan/uzbek/tashkent; venezuela/venezuelan/caracas; vietnam,viet nam/vietnamese/hanoi
wales/welsh/cardiff; yemen/yemeni/; zambia/zambian/lusaka; zimbabwe/zimbabwean/harare
"""
_REGIONS = {
    "united states": "alabama,alaska,arizona,arkansas,california,colorado,connecticut,delaware,"
    "florida,hawaii,idaho,illinois,indiana,iowa,kansas,kentucky,louisiana,maine,maryland,"
    "massachusetts,michigan,minnesota,mississippi,missouri,montana,nebraska,nevada,new hampshire,"
    "new jersey,new mexico,new york,north carolina,north dakota,ohio,oklahoma,oregon,pennsylvania,"
    "rhode island,south carolina,south dakota,tennessee,texas,utah,vermont,virginia,washington,"
    "west virginia,wisconsin,wyoming",
    "canada": "alberta,british columbia,manitoba,new brunswick,newfoundland,nova scotia,ontario,"
    "quebec,saskatchewan",
    "australia": "new south wales,queensland,south australia,tasmania,western australia",
    "united kingdom": "england,northern ireland,scotland,wales",
}

_ROWS = [
    [cell.split(",") for cell in row.split("/")]
    for row in _TABLE.strip().replace("\n", "; ").split("; ")
]
COUNTRIES = {name: names[0] for names, _, _ in _ROWS for name in names}
NATIONALITIES = {word: names[0] for names, words, _ in _ROWS for word in words if word}

HOMES = (
    COUNTRIES
    | NATIONALITIES
    | {name: f"{home}/{name}" for home, names in _REGIONS.items() for name in names.split(",")}
    | {"dc": "united states/dc"}
)
"""Where a name, an adjective or a region puts something: "canada", or "canada/ontario"."""

CAPITALS = {capital: HOMES[names[0]] for names, _, (capital,) in _ROWS if capital}
CONTINENTS = frozenset("africa,asia,europe,latin america,north america,south america".split(","))


def country_of(home: str) -> str:
    return home.partition("/")[0]


def are_same_home(one: str, other: str) -> bool:
    """A town in Ontario may be a town in Canada."""
    return one == other or one == country_of(other) or other == country_of(one)
