"""The commands that read samples. Each only turns its own options into a plan."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from scheffe_cli.cli.command import reads_samples
from scheffe_cli.cli.options import FLAG, Learning, Radius, Spec

if TYPE_CHECKING:
    from scheffe_cli.pipeline.plans import Plan

Extras = Annotated[
    bool,
    Option(
        "--extras/--no-extras",
        metavar=FLAG,
        help="Put outliers and spikes into a fitted winner, or leave them out of it.",
    ),
]


@reads_samples
def fit(
    families: Annotated[
        str | None,
        Option(
            metavar="NAME,NAME,...", help="Try only these; scipy.NAME is any scipy.stats family."
        ),
    ] = None,
    single: Annotated[
        bool,
        Option(
            "--single", metavar=FLAG, help="One family only: no mixture, spliced tail or table."
        ),
    ] = False,
    extras: Extras = True,
) -> "Plan":
    """Find the distribution that a column follows.

    Example: scheffe fit latency.csv -c ms --quantiles 0.5,0.99
    """
    from scheffe_cli.pipeline import plans

    return plans.fit(families, single, extras)


@reads_samples
def tournament(
    spec: Spec,
    method: Annotated[
        Literal["min-distance", "round-robin", "never-loses"],
        Option(
            metavar="NAME", help="min-distance (the tightest promise), round-robin or never-loses."
        ),
    ] = "min-distance",
    epsilon: Annotated[
        float | None,
        Option(metavar="E", help="The accuracy of never-loses. Default: what the samples support."),
    ] = None,
    extras: Extras = True,
) -> "Plan":
    """Pick the nearest of the candidates in a spec.

    Example: scheffe tournament waits.csv -c waiting --spec configs/geyser.yaml
    """
    from scheffe_cli.pipeline import plans

    return plans.tournament(spec, method, epsilon, extras)


@reads_samples
def choose(
    spec: Spec,
    epsilon: Annotated[
        float | None,
        Option(metavar="E", help="Play the match that may end in a tie, at accuracy E."),
    ] = None,
    extras: Extras = True,
) -> "Plan":
    """Pick the nearer of two candidates, by one match.

    Example: scheffe choose latency.csv -c ms --spec configs/before-after.yaml
    """
    from scheffe_cli.pipeline import plans

    return plans.choose(spec, epsilon, extras)


@reads_samples
def learn_gaussian(
    method: Learning = "refined", epsilon: Radius = None, extras: Extras = False
) -> "Plan":
    """Learn one normal distribution, undisturbed by outliers.

    Example: scheffe learn-gaussian weights.csv --bootstrap 1000
    """
    from scheffe_cli.pipeline import plans

    return plans.learn_gaussian(method, epsilon, extras)


@reads_samples
def learn_mixture(
    k: Annotated[
        int | None,
        Option("-k", metavar="K", help="How many components. Default: as few as the data support."),
    ] = None,
    family: Annotated[str, Option(metavar="NAME", help="The components' family.")] = "normal",
    method: Learning = "refined",
    epsilon: Radius = None,
    extras: Extras = False,
) -> "Plan":
    """Learn a mixture of normal distributions, or of another family.

    Example: scheffe learn-mixture waits.csv -c waiting -k 2 --plot waits.png
    """
    from scheffe_cli.pipeline import plans

    return plans.learn_mixture(k, method, epsilon, extras, family)


@reads_samples
def learn_monotone(
    increasing: Annotated[
        bool, Option("--increasing", metavar=FLAG, help="The density rises.")
    ] = False,
    low: Annotated[
        float | None, Option(metavar="X", help="Where it starts. Default: estimate.")
    ] = None,
    high: Annotated[
        float | None, Option(metavar="X", help="Where it ends. Default: estimate.")
    ] = None,
    method: Learning = "refined",
    epsilon: Radius = None,
    extras: Extras = False,
) -> "Plan":
    """Learn a distribution whose density only falls, or only rises.

    Example: scheffe learn-monotone word-counts.csv --low 1 --save counts.yaml
    """
    from scheffe_cli.pipeline import plans

    return plans.learn_monotone(increasing, low, high, method, epsilon, extras)
