# Today's data, straight from the World Bank's API:
#
#   co2cast run --configfile examples/world-bank.yaml
#
# The first run saves a snapshot of each indicator in data/raw/world-bank/. Later runs need no
# network and give the same results, until you ask for new data with the target `refresh`.
studies:
  world-bank:
    data:
      world_bank:
        countries: all # or a list of ISO codes or names, such as [KEN, Uganda]
      variables: # your name: the code that ends the indicator's address on data.worldbank.org
        co2: EN.GHG.CO2.MT.CE.AR5 # Mt, from 1970. It succeeds EN.ATM.CO2E.KT, which was in kt
        pop: SP.POP.TOTL
        gdpg: NY.GDP.MKTP.KD.ZG
        urban: SP.URB.TOTL.IN.ZS
        energy: EG.USE.PCAP.KG.OE # from 1990 only
    country: Kenya # for the deck and the regression; the outlook covers every country
    deck:
      covariates: [gdpg, urban, energy] # with no `years`, those that have all of them are used
      lag: 2
      test_years: 5
    regression:
      models:
        growth: diff(log(co2)) ~ gdpg
        drivers: log(co2) ~ trend() + energy + lag(gdpg, 1)
    outlook:
      horizon: 10
