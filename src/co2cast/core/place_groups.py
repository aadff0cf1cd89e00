"""Well-known groups of countries. Spellings are separated by bars, the usual one first.

A group's members are ISO codes, and other groups in square brackets. A minus takes one out.

Continents and their subregions are the UN's (M49), so Russia is in Europe and Türkiye in Asia.
North America includes Central America and the Caribbean; the World Bank's is `NAC`. The Middle East
has Iran, and neither Egypt nor Türkiye. Publishers draw regions differently: where that matters,
list the members under `outlook.groups`.
"""

# The UN's regions for statistical use (M49), with Taiwan and Kosovo where they lie.
_UN = {
    "Northern Africa|North Africa": "DZA EGY ESH LBY MAR SDN TUN",
    "Eastern Africa|East Africa": "ATF BDI COM DJI ERI ETH IOT KEN MDG MOZ MUS MWI MYT REU RWA SOM"
    " SSD SYC TZA UGA ZMB ZWE",
    "Middle Africa|Central Africa": "AGO CAF CMR COD COG GAB GNQ STP TCD",
    "Southern Africa": "BWA LSO NAM SWZ ZAF",
    "Western Africa|West Africa": "BEN BFA CIV CPV GHA GIN GMB GNB LBR MLI MRT NER NGA SEN SHN SLE"
    " TGO",
    "Caribbean": "ABW AIA ATG BES BHS BLM BRB CUB CUW CYM DMA DOM GLP GRD HTI JAM KNA LCA MAF MSR"
    " MTQ PRI SXM TCA TTO VCT VGB VIR",
    "Central America": "BLZ CRI GTM HND MEX NIC PAN SLV",
    "South America": "ARG BOL BRA BVT CHL COL ECU FLK GUF GUY PER PRY SGS SUR URY VEN",
    "Northern America": "BMU CAN GRL SPM USA",
    "Central Asia": "KAZ KGZ TJK TKM UZB",
    "Eastern Asia|East Asia": "CHN HKG JPN KOR MAC MNG PRK TWN",
    "South-eastern Asia|Southeast Asia": "BRN IDN KHM LAO MMR MYS PHL SGP THA TLS VNM",
    "Southern Asia": "AFG BGD BTN IND IRN LKA MDV NPL PAK",
    "Western Asia|West Asia": "ARE ARM AZE BHR CYP GEO IRQ ISR JOR KWT LBN OMN PSE QAT SAU SYR TUR"
    " YEM",
    "Eastern Europe": "BGR BLR CZE HUN MDA POL ROU RUS SVK UKR",
    "Northern Europe": "ALA DNK EST FIN FRO GBR GGY IMN IRL ISL JEY LTU LVA NOR SJM SWE",
    "Southern Europe": "ALB AND BIH ESP GIB GRC HRV ITA MKD MLT MNE PRT SMR SRB SVN VAT XKX",
    "Western Europe": "AUT BEL CHE DEU FRA LIE LUX MCO NLD",
    "Australia and New Zealand": "AUS CCK CXR HMD NFK NZL",
    "Melanesia": "FJI NCL PNG SLB VUT",
    "Micronesia (region)": "FSM GUM KIR MHL MNP NRU PLW UMI",
    "Polynesia": "ASM COK NIU PCN PYF TKL TON TUV WLF WSM",
    "Africa": "[North Africa] [East Africa] [Middle Africa] [Southern Africa] [West Africa]",
    "Latin America and the Caribbean|Latin America|LCN": "[Caribbean] [Central America]"
    " [South America]",
    "Americas": "[Latin America] [Northern America]",
    "Asia": "[Central Asia] [East Asia] [Southeast Asia] [Southern Asia] [Western Asia]",
    "Europe": "[Eastern Europe] [Northern Europe] [Southern Europe] [Western Europe]",
    "Oceania": "[Australia and New Zealand] [Melanesia] [Micronesia (region)] [Polynesia]",
}

# The World Bank's regions until 2025, the continent of North America, and the energy statistics'.
_OTHER_REGIONS = {
    "North America": "[Northern America] [Central America] [Caribbean]",
    "Sub-Saharan Africa|SSF": "[Eastern Africa] [Middle Africa] [Southern Africa] [Western Africa]"
    " SDN -DJI",
    "NAC": "BMU CAN USA",
    "South Asia|SAS": "AFG BGD BTN IND LKA MDV NPL PAK",
    "Middle East": "ARE BHR IRN IRQ ISR JOR KWT LBN OMN PSE QAT SAU SYR YEM",
    "Middle East and North Africa|MENA|MEA": "[Middle East] DJI DZA EGY LBY MAR MLT TUN",
    "East Asia and Pacific|EAS": "[East Asia] [Southeast Asia] [Oceania]",
    "Europe and Central Asia|ECS": "[Europe] [Central Asia] ARM AZE CHI CYP GEO GRL TUR -MLT",
    "Asia Pacific": "[East Asia and Pacific] [South Asia]",
    "Central and South America|South and Central America": "[Latin America]",
}

_CLUBS = {
    "EU15": "AUT BEL DEU DNK ESP FIN FRA GBR GRC IRL ITA LUX NLD PRT SWE",
    "European Union|EU|EU27|EUU|European Union (27)|EU27_2020|OWID_EU27|European Union (EU)"
    "|European Union (EU27)|European Union - 27 countries (from 2020)|EU27 (from 2020)"
    "|EU27BX": "AUT BEL BGR CYP CZE"
    " DEU DNK ESP EST FIN FRA GRC HRV HUN IRL ITA LTU LUX LVA MLT NLD POL PRT ROU SVK SVN SWE",
    "EU28|European Union (28)|EU27+UK|EU27 & UK|European Union - 28 countries (2013-2020)": "[EU]"
    " GBR",
    "EFTA|European Free Trade Association": "CHE ISL LIE NOR",
    "European Economic Area|EEA": "[EU] ISL LIE NOR",
    "G7|Group of Seven": "CAN DEU FRA GBR ITA JPN USA",
    "G20|Group of Twenty": "[G7] [EU] ARG AUS BRA CHN IDN IND KOR MEX RUS SAU TUR ZAF",
    "OECD|OECD members|OED|OECD Total|OECD countries": "[G7] AUS AUT BEL CHE CHL COL CRI CZE DNK"
    " ESP EST FIN GRC HUN IRL ISL ISR KOR LTU LUX LVA MEX NLD NOR NZL POL PRT SVK SVN SWE TUR",
    "BRICS": "BRA CHN IND RUS ZAF",
    "ASEAN": "BRN IDN KHM LAO MMR MYS PHL SGP THA VNM",
    "Annex I|Annex I Parties|Annex 1": "[EU28] [EFTA] AUS BLR CAN JPN MCO NZL RUS TUR UKR USA",
}

# What a reader has to be told of a sum that has just these groups' members.
REMARKS = {
    "BRICS": "These are the members from before 2024, and those that joined later are left out.",
    "ASEAN": "These are the members from before 2025.",
    "G20": "These are its 19 countries and the rest of the European Union.",
    "Europe": "As the UN draws it, Europe has all of Russia, and neither Türkiye nor Cyprus.",
    "Asia": "As the UN draws it, Asia has the Middle East, Türkiye and Cyprus, and none of Russia.",
    "North America": "It includes Central America and the Caribbean.",
}

# Territories and small states that have no people, or that statistics of emissions often count with
# another country. A region is whole without them.
SELDOM_REPORTED = (
    "ALA ASM ATF BLM BVT CCK CHI CXR CYM ESH FLK GGY GIB GLP GUF GUM HMD IMN IOT JEY MAF MCO MNP"
    " MTQ MYT NFK PCN PRI REU SGS SJM SMR TKL UMI VAT VIR"
)

WHOLE_CHINA = "China, Hong Kong, Macao and Taiwan"

GROUPS = _UN | _OTHER_REGIONS | _CLUBS | {WHOLE_CHINA: "CHN HKG MAC TWN"}
