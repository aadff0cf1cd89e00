# The UK's greenhouse gases by sector, subsector and category. See docs/own-data.md.
#
# Save the data tables of DESNZ's final UK greenhouse gas emissions statistics, 1990 to 2023, as
# data/raw/final-greenhouse-gas-emissions-tables-2023.xlsx. Then:
#
#   co2cast run --configfile examples/uk-inventory.yaml
studies:
  uk-inventory:
    data:
      files: [data/raw/final-greenhouse-gas-emissions-tables-2023.xlsx]
      sheet: "1.2"
    response: ghg
    outlook:
      split: [TES sector, TES subsector, TES category]
      until: 2035
      targets:
        - {year: 2030, base_year: 1990, cut_percent: 68}
        - {component: Passenger cars, year: 2035, base_year: 2019, cut_percent: 50}
