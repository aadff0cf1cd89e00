# What the joint paths answer: scenarios, targets and peaks, components, ratios, gases and budgets.

from co2cast.config.breakdown import Breakdown


def joint_run(wildcards):
    model = outlook_of(wildcards).answering_model
    return rules.outlook_model.output.folder.format(study=wildcards.study, model=model, turn="last")


def pledge_files(wildcards):
    file = outlook_of(wildcards).pledges
    return [locate(file)] if file else []


def breakdown_minutes(wildcards, series, _):
    series *= 1 + len(outlook_of(wildcards).scenarios)
    return 2 + series * (3 + part_count(wildcards)) * years_ahead(wildcards) / 20_000


def breakdown_keys(wildcards):
    return outlook_of(wildcards).model_dump(include=set(Breakdown.model_fields))


def scenario_keys(wildcards):
    """The pledges only if a scenario meets them, since all the answers wait for this rule."""
    met = any(each.pledges for each in outlook_of(wildcards).scenarios.values())
    return breakdown_keys(wildcards) | ({} if met else {"pledges": None})


rule outlook_scenarios:
    input:
        **KNOWN,
        joint=joint_run,
    output:
        **outlook_tables("scenarios scenarios/differences scenarios/assumptions"),
        made=directory(f"{STAGING}/scenarios"),
        world=directory(f"{STAGING}/world"),
    log:
        "logs/{study}/outlook_scenarios.log",
    priority: 9
    resources:
        mem_mb=sized(paths_megabytes),
        runtime=sized(breakdown_minutes),
    params:
        arguments(
            "outlook/scenarios",
            "outlook.span",
            what_ifs=lambda wildcards: list(outlook_of(wildcards).scenarios.items()),
            settings=scenario_keys,
            warming=lambda wildcards: outlook_of(wildcards).warming is not None,
            watch=lambda w: pledge_files(w) if scenario_keys(w)["pledges"] else [],
            seed=CONFIG.seed,
        ),
    script:
        "../../scripts/outlook/scenarios.py"


rule outlook_targets:
    input:
        **KNOWN,
        joint=joint_run,
        scenarios=rules.outlook_scenarios.output.made,
        record=rules.outlook_scores.output.peak_scores,
    output:
        **outlook_tables("targets peaks pledge_notes scenarios/targets scenarios/peaks"),
    log:
        "logs/{study}/outlook_targets.log",
    resources:
        mem_mb=sized(lambda w, series, mb: paths_megabytes(w, 2 * series, mb)),
        runtime=sized(breakdown_minutes),
    params:
        arguments(
            "outlook/targets",
            "outlook.answering_model",
            "outlook.targets",
            "outlook.span",
            settings=breakdown_keys,
            watch=pledge_files,
            seed=CONFIG.seed,
        ),
    script:
        "../../scripts/outlook/targets.py"


rule outlook_breakdown:
    input:
        **KNOWN,
        joint=joint_run,
        scenarios=rules.outlook_scenarios.output.made,
    output:
        **outlook_tables("components component_history derived derived_history kaya"),
        **outlook_tables("gases gas_history budgets budget_paths breakdown_notes"),
        **outlook_tables("scenarios/components scenarios/derived scenarios/kaya scenarios/gases"),
        **outlook_tables("scenarios/budgets scenarios/budget_paths"),
        **outlook_tables("split split_history scenarios/split"),
    log:
        "logs/{study}/outlook_breakdown.log",
    priority: 7
    resources:
        mem_mb=sized(paths_megabytes),
        runtime=sized(breakdown_minutes),
    params:
        arguments("outlook/breakdown", "outlook.breakdown", "outlook.span", seed=CONFIG.seed),
    script:
        "../../scripts/outlook/breakdown.py"
