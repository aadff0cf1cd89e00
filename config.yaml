# The shipped studies. docs/config.md lists every key; `co2cast init` writes a starter config.
seed: 4444

studies:
  # The exact replication of Wang and Kochanski (2022). The World Bank has since retired its CO2
  # series, so this needs their download of April 2022.
  wdi-2022:
    data:
      download:
        - url: https://raw.githubusercontent.com/wangmallory/551Project/851e069c6b24c54f19ceca93eee09924fe7ae2ac/us_alldata.csv
          file: data/raw/us_alldata.csv
          sha256: a60836fa6118fc67463119285f56e9d9d7bc62c7348c76fdabfa95b353bfaa83
          optional: true # without the file, a run builds the other studies
      variables:
        co2: EN.ATM.CO2E.KT
        pop: SP.POP.TOTL
        gdp: NY.GDP.MKTP.CD
        gdpg: NY.GDP.MKTP.KD.ZG
        gdi: NY.GDY.TOTL.KN
        inc: BN.GSR.FCTY.CD
        urban: EN.URB.MCTY.TL.ZS
        energy: EG.USE.PCAP.KG.OE
        eng_imp: EG.IMP.CONS.ZS
        elec: EG.USE.ELEC.KH.PC
    country: USA
    response: co2
    deck:
      years: [1970, 2014]
      covariates: [gdpg, urban, energy, eng_imp, elec]
      lag: 5
      test_years: 10
      replicates: {basic: 1000, lagged: 10000}
      forecast_year: 2025
      source_change: 1990 # from CDIAC to CAIT, by the World Bank's metadata
      masks: # the sweeps that R's random numbers gave the authors
        basic: data/published/deck_mask_basic.csv
        lagged: data/published/deck_mask_lagged.csv
    regression:
      models:
        bend: log(co2) ~ trend(knots=[2007])
        drivers: co2 ~ trend() + energy + lag(gdpg, 1) + lag(gdpg, 2)
      select: co2 ~ trend() + gdpg + urban + energy + eng_imp + elec
      horizon: 10

  # Open data that ships with co2cast, so this study works offline.
  bundled:
    data:
      files: [data/bundled/emissions.csv]
    country: USA
    response: co2
    deck:
      years: [1970, 2016]
      covariates: [gdpg, popg, energy, coal_share, gas_share]
    regression:
      models:
        bend: log(co2) ~ trend(knots=[1973, 2007])
        growth: diff(log(co2)) ~ gdpg + step(2008)
        drivers: log(co2) ~ trend() + log(energy) + log(pop)
      select: diff(log(co2)) ~ trend() + gdpg + lag(gdpg, 1) + popg + diff(coal_share) + diff(gas_share)
      scenarios: # GDP growth, and energy a head, in per cent a year
        lean: {gdpg: 1, energy: {growth: -2}}
        boom: {gdpg: 4, energy: {growth: 1}}
      horizon: 10
    outlook:
      horizon: 11
      models: [pooled, naive, auto_theta] # also drift, auto_ets and the slow auto_arima
      groups:
        European Union: [AUT, BEL, BGR, HRV, CYP, CZE, DNK, EST, FIN, FRA, DEU, GRC, HUN, IRL,
                         ITA, LVA, LTU, LUX, MLT, NLD, POL, PRT, ROU, SVK, SVN, ESP, SWE]
        G7: [CAN, FRA, DEU, ITA, JPN, GBR, USA]
      targets: # illustrations, on fossil CO2 alone: official targets cover other gases too
        - {country: European Union, year: 2030, cut_percent: 55, base_year: 1990}
        - {country: GBR, year: 2030, cut_percent: 68, base_year: 1990}
        - {country: CHN, year: 2030, level: 12000}
        - {country: World, years: [2020, 2030], budget: 400000}
