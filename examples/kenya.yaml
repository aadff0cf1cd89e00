# A file from data.worldbank.org/country/kenya (Download, CSV). See docs/own-data.md.
studies:
  kenya:
    data:
      files: [data/raw/API_KEN_DS2_en_csv_v2_5938.csv] # or the zip, as it came
      variables:
        co2: EN.GHG.CO2.MT.CE.AR5
        gdpg: NY.GDP.MKTP.KD.ZG
        urban: SP.URB.TOTL.IN.ZS
        energy: EG.USE.PCAP.KG.OE
    deck: {years: [1990, 2023], lag: 2, test_years: 5}
    regression:
      models:
        growth: diff(log(co2)) ~ gdpg
        drivers: log(co2) ~ trend() + energy + lag(gdpg, 1)
