"""From a file to labelled numbers. Each module's docstring gives its rules.

grid, workbooks      kinds of file, and encodings
table, tidy          titles, footnotes, outlines and SDMX
roles, columns       what each column is for
dates, values        periods, numbers and gaps
units, qualifiers    units, scales, estimates and projections
places, publishers   countries and aggregates; what a publisher leaves unsaid
"""
