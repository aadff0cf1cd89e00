# The brief in Word. Its filter runs before any that brief.qmd names.
filters: [word.lua]
