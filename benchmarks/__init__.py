"""co2cast beside its peers, on the same work. Run `python -m benchmarks --help`.

Each side runs in its own process, on Linux. With no name every benchmark runs, which takes about 30
minutes with the peers. The command exits with 1 if one could not run, disagreed with its peer or
missed its target. Work of ours that takes under 3 s is repeated for that long, and the mean is
shown. The peers' results are saved in .benchmark_cache/. To add a benchmark, append a `Benchmark`
to a module here.

- The R peers need Rscript on PATH, from the conda environment of environment.yml in this folder.
- Chronos-2 needs `pip install ".[chronos]"`, and its weights from Hugging Face.
- Real data is read from the folder that CO2CAST_TEST_DATA names, by default ../shared/data. It
  holds textbook/growth_fls.csv (`datafls` from BMS), formats/MER_T11_01.csv (EIA),
  wdi-2022-04/us_alldata.csv and us_df.csv (the 2022 deck), benchmark_panel.csv (country, year and
  co2 for 180 countries), world_panel.csv (the same with pop and gdp, for 186), and the files of the
  study `world` in gcb/, drivers/, estimates/, climate/, projections/, formats/ and map/.
- The 2022 deck's time needs CO2CAST_ORIGINAL_DECK to name a script of its R chunks ols, lag, mslag
  and ms, in that order. It must first load dplyr, tidyr, ggplot2 and MASS, define `midrange`, and
  set the seed 4444.
"""
