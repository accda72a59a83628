"""Which metric to trust over all test sets, from what each campaign's report found."""

from collections.abc import Mapping

from metrics.meta.figures import Leader

from .figures import Advice


def holding(leader: Leader) -> list[str]:
    """The metric that a campaign recommends, and those that may be as good."""
    return [leader["metric"], *leader["as_good"]] if leader["recommended"] else []


def advise(leaders: Mapping[str, Leader]) -> Advice | None:
    """The metric that holds on the most test sets, and among those the one that is least behind."""
    if not leaders:
        return None

    def trust(key: str) -> tuple[int, float, int]:
        holds = [leader for leader in leaders.values() if key in holding(leader)]
        tested = holds or [leader for leader in leaders.values() if key in leader["values"]]
        behind = sum(leader["value"] - leader["values"][key] for leader in tested) / len(tested)
        return -len(holds), round(behind, 9), -sum(leader["metric"] == key for leader in holds)

    order = sorted(sorted({key for leader in leaders.values() for key in leader["values"]}), key=trust)
    holds_on = [name for name, leader in leaders.items() if order[0] in holding(leader)]
    if 2 * len(holds_on) < len(leaders):
        holds_on = []
    return {
        "metric": order[0] if holds_on else None,
        "tested_on": list(leaders),
        "holds_on": holds_on,
        "differs": {
            name: next(iter(holding(leader)), None)
            for name, leader in leaders.items()
            if name not in holds_on
        },
        "order": order,
    }
