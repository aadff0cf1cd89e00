"""Warming from the world's emissions, by the climate model FaIR.

The study must be of the whole world's fossil CO2, within 10% of the model's own, and have a model
with joint paths. Each of the 841 members of calibration 1.4.1 gets one path, the same draw for
every gas and scenario, so emissions and the climate's response are taken as independent. A year is
the mean of its start and its end, above that member's own mean of 1850-1900. `emissions.py` joins
the paths to the model's history.

A member passes a level in the middle year of its first 20 years whose mean reaches it, so 2021-2040
is dated 2030. The means after 2050 need years beyond the paths, which reach 2060. There the study's
emissions stay level and the SSPs go on, and those years are in no other table.

A budget is the CO2 that leaves a given chance of warming peaking below a level, if CO2 then falls
to net zero and other gases fall too. The year in which it is spent is a sum of emissions. The year
of passing also depends on other gases, aerosols and the climate's response, so its range is far
wider, and it may come earlier or later.

The model is told nothing of the temperatures after 2022, and a study whose data ends before then is
ex post. The equal weights of the aerosols' scenarios are an assumption. The model is global, and
has no contrails. Every path is used as it is, and a note counts those in which a gas grows over
tenfold.
"""
