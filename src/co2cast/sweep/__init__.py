"""Sweeps: the variants of a study, backtested and scored on the same cases.

The parts that the swept keys belong to are scored, and all parts if a key such as `country` is in
none. Every forecast is ex ante, and `naive` is always among the models. A value replaces the
study's own, even a whole block. Keys that enter no backtest change nothing, and the report names
them.

An unknown key, a missing file or a value that is valid in no variant stops the run before any job.
Otherwise it fails only if every variant does, if they share no case, or if a job is killed. A
variable that any variant uses must be sound for all that read the same data.

So that variants share cases, a regression takes the origins of the variant with the most rows,
unless the folds are given as periods. An outlook with `origins: auto` takes those of the first
variant. The backtests are cut into batches of one job each, at least as many as that part's
`shards`: 4 for a minute of work, and 30 for an hour. The results do not depend on the cut.
"""
