# The R peers. Neither the product nor its tests need them.
name: co2cast-peers
channels: [conda-forge]
dependencies:
  - r-base=4.5
  - r-bms=0.3.5
  - r-leaps=3.2
  - r-fable=0.5.0
  - r-jsonlite
  # For the original deck.
  - r-dplyr
  - r-tidyr
  - r-ggplot2
  - r-mass
