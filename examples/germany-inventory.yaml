# Germany's greenhouse gases by sector and gas. See docs/own-data.md.
#
# Save the data of EDGAR's 2024 report (https://edgar.jrc.ec.europa.eu/report_2024) as
# data/raw/EDGAR_2024_GHG_booklet_2024.xlsx. Its CO2 is CC BY-NC-ND, so keep the results to
# yourself. Then:
#
#   co2cast run --configfile examples/germany-inventory.yaml
studies:
  germany-inventory:
    data:
      files: [data/raw/EDGAR_2024_GHG_booklet_2024.xlsx]
      sheet: GHG_by_sector_and_country
    country: Germany # or any other. Without it, every country is forecast
    response: ghg
    outlook:
      split: [Sector, Substance]
      until: 2035
      targets:
        - {year: 2030, base_year: 1990, cut_percent: 65}
        - {component: Transport, year: 2030, base_year: 1990, cut_percent: 40}
        - {component: methane, year: 2030, base_year: 2020, cut_percent: 30}
      scenarios:
        clean_grid:
          emissions: [{component: Power Industry | CO2, year: 2035, level: 0}]
